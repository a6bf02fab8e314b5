"""Drift: what has happened to the code that a memory cites."""

import re
from collections.abc import Iterator
from datetime import date

from msgspec import Struct
from msgspec.structs import replace

from memlint.analysis.citations.check import text_of
from memlint.analysis.citations.describe import commit_and_date
from memlint.analysis.citations.mentions import present_mentions
from memlint.analysis.citations.paths import target_of
from memlint.analysis.history.timeline import Timeline
from memlint.analysis.view import StoreView
from memlint.model.document import Document
from memlint.model.evidence import Drift
from memlint.parse.definitions import definition_line, is_code
from memlint.parse.quoting import quoted
from memlint.parse.secret_lines import touches
from memlint.parse.secrets import mask
from memlint.parse.source import line_number
from memlint.system.commit_log import Change
from memlint.system.paths import parent, printable, relative, within

_LONGEST_DEFINITION = 400


class Commit(Struct, frozen=True):
    id: str
    date: date
    author: str
    subject: str
    # The cited files that it changed, from the root of the repository.
    paths: list[str]


def find_drift(view: StoreView, aged: list[tuple[Document, int | None]]) -> dict[str, list[Drift]]:
    """Take memories with their ages, and list each one's drift by its path in the store.

    What has moved or gone is always listed. What has only changed is, until the memory is verified again.
    """
    if view.code is None:
        return {}
    found = _dead_links(view, {memory.path for memory, _ in aged})
    if citing := [(memory, age) for memory, age in aged if memory.citations]:
        evidence, timeline = view.code.evidence, view.code.timeline
        with timeline.reading():
            for memory, age in citing:
                day = view.today - (age or 0)
                found.setdefault(memory.path, []).extend(
                    one.drift
                    for one in evidence.get(memory.path, ())
                    if one.drift.is_wrong or one.drift.date is None or one.drift.date.toordinal() > day
                )
                found[memory.path] += _changed_definitions(view, timeline, memory, day)
    return {path: sorted(drifts, key=lambda one: one.line) for path, drifts in found.items() if drifts}


def commits_since_verified(view: StoreView, memory: Document) -> list[Commit]:
    """List the commits to a memory's cited files, after the day that its age runs from. Newest first."""
    if view.code is None or not memory.citations:
        return []
    timeline, age = view.code.timeline, view.freshness(memory, True).age
    gone = [one.drift.path for one in view.code.evidence.get(memory.path, ())]
    paths: dict[str, list[str]] = {}
    for path in sorted({*_cited_files(view, timeline, memory), *gone}):
        for change in _changes_after(timeline, path, 0 if age is None else view.today - age):
            if commit := timeline.commit(change.position):
                paths.setdefault(commit, []).append(path)
    if not paths:
        return []
    newest_first = sorted(paths, key=lambda commit: -timeline.position_of[commit])
    options = ("-z", "--no-walk=unsorted", "--stdin", "--format=%an%x00%s")
    fields = timeline.repository.git.fields("log", *options, stdin="\n".join([*newest_first, ""]).encode())
    return [
        Commit(
            commit,
            date.fromordinal(timeline.log.days[timeline.position_of[commit]]),
            author,
            mask(subject),
            paths[commit],
        )
        for commit, author, subject in zip(newest_first, fields[::2], fields[1::2], strict=True)
    ]


def _dead_links(view: StoreView, wanted: set[str]) -> dict[str, list[Drift]]:
    """Find the links to files that have moved or gone. Other memories are not code."""
    assert view.code
    links = [
        (memory, link)
        for memory, link in view.broken_links
        if memory.path in wanted and not touches(memory.secret_lines, link.span)
    ]
    store = relative(view.store.path, view.store.root)
    found: dict[str, dict[str, Drift]] = {}
    for (memory, link), drift in zip(links, view.code.dead_links(links), strict=True):
        if drift and not (drift.path.endswith(".md") and (store == "." or within(drift.path, store))):
            line = line_number(text_of(view, view.store.path_of(memory)), link.start)
            found.setdefault(memory.path, {}).setdefault(drift.path, replace(drift, line=line))
    return {path: list(drifts.values()) for path, drifts in found.items()}


def _changed_definitions(view: StoreView, timeline: Timeline, memory: Document, day: int) -> Iterator[Drift]:
    """Find the cited symbols that were redefined after a day, in a file that the memory cites too."""
    names = memory.citations.symbols if memory.citations else []
    changed: dict[str, Change] = {}
    for path in filter(is_code, _cited_files(view, timeline, memory) if names else ()):
        if changes := _changes_after(timeline, path, day):
            stamp = f"{memory.digest.hex()} {day} {timeline.stamp(path)}"
            question = f"redefined {printable(memory.path)} {path}"
            found = timeline.memo.recall(
                question, stamp, dict[str, int], lambda: _redefined(timeline, changes, names)
            )
            changed |= {name: changes[index] for name, index in found.items()}
    if changed:
        groups = present_mentions(text_of(view, view.store.path_of(memory)), [[name] for name in changed])
        for (name, change), mentions in zip(changed.items(), groups, strict=True):
            if mentions:
                what = f"{quoted(name)} was changed in {quoted(change.path, 120)}"
                when = commit_and_date(timeline, change.position)
                yield Drift(
                    change.path,
                    "modified",
                    None,
                    "symbol",
                    name,
                    mentions[0].line,
                    what,
                    *when,
                    is_wrong=False,
                )


def _redefined(timeline: Timeline, changes: list[Change], names: list[str]) -> dict[str, int]:
    """For each name that these changes to one file redefined, give the index of the latest that did."""
    path = changes[0].path
    before, now = timeline.read(changes[-1].old), timeline.read_now(path)
    waiting = {
        name: new
        for name in names
        if (old := _definition(path, before, name)) and (new := _definition(path, now, name)) and old != new
    }
    found: dict[str, int] = {}
    for index, change in enumerate(changes):
        if len(found) == len(waiting):
            break
        data = timeline.read(change.old)
        found = {name: index for name, new in waiting.items() if _definition(path, data, name) != new} | found
    return found


def _definition(path: str, data: bytes | None, name: str) -> bytes:
    """Give a definition's first line and the more deeply indented ones after it, without spacing."""
    if not data or (start := definition_line(path, data, name)) is None:
        return b""
    first, *rest = data[start:].split(b"\n", _LONGEST_DEFINITION)[:_LONGEST_DEFINITION]
    # A bracket at the definition's own depth closes its parameters or opens its body.
    inside = re.compile(rb"\s*$|\s{%d}\s|\s*[)\]{]" % (len(first) - len(first.lstrip()))).match
    end = next((index for index, line in enumerate(rest) if not inside(line)), len(rest))
    return b"".join(b" ".join([first, *rest[:end]]).split()).rstrip(b",")


def _cited_files(view: StoreView, timeline: Timeline, memory: Document) -> list[str]:
    folder, root = parent(view.store.path_of(memory)), timeline.repository.root
    files: set[str] = set()
    for cited in memory.citations.paths if memory.citations else ():
        target = target_of(cited, folder, root)
        meanings = target.among(timeline.present)
        files.update(meanings if len(meanings) == 1 else {target.path} & set(meanings))
    return sorted(file for file in files if relative(f"{root}/{file}", view.store.path) not in view.by_path)


def _changes_after(timeline: Timeline, path: str, day: int) -> list[Change]:
    """Newest first. A change dates from its own commit, so that code and memory may share a branch."""
    days = timeline.log.days
    positions = [one for one in timeline.positions(path) if one == timeline.now or days[one] > day]
    return [timeline.changes_in(one)[path] for one in reversed(positions) if not timeline.is_cut_off(one)]

"""Whether the code that a memory cites is still there. Each rule reports only what git proves."""

import re

from memlint.analysis.view import StoreView
from memlint.model.finding import Fault
from memlint.parse.quoting import listing, quoted
from memlint.rules.examples import memory
from memlint.rules.rule import StoreFaults, store_rule

_PARSER = "import csv\n\n\ndef parse_feed(text):\n    return list(csv.reader(text))\n"
_MOST_LINES = 5
# What is plainly code, so that notes which have nothing to do with any are not told of git.
_SOURCE_FILE = r"^\w[\w-]*/.*\.(?:py|[jt]sx?|go|rs|rb|java|kt|cs|[ch](?:pp)?|swift|php|sh|sql|ya?ml|toml|tf)$"


@store_rule(
    "dead-path",
    proves="outdated",
    needs="repository",
    volatile=True,
    fix="unsafe",
    before=memory("feeds", body="Feeds are read in `src/parser.py`.") | {"src/parser.py": _PARSER},
    bad=memory("feeds", body="Feeds are read in `src/parser.py`.") | {"src/reader.py": _PARSER},
    good=memory("feeds", body="Feeds are read in `src/reader.py`.") | {"src/reader.py": _PARSER},
)
def dead_path(view: StoreView) -> StoreFaults:
    """A memory cites a file or folder that has since been moved or deleted.

    The path may be whole, the end of a path, or a bare file name. It is reported only if git shows that it
    was there when the memory cited it, and not where the memory speaks of the past. The fix writes the new
    path at every mention.
    """
    return _faults(view, "path", "say where this is now, or that it was deleted")


@store_rule(
    "dead-symbol",
    proves="outdated",
    needs="repository",
    volatile=True,
    before=memory("feeds", body="Call `parse_feed()` first.") | {"src/parser.py": _PARSER},
    bad=memory("feeds", body="Call `parse_feed()` first.")
    | {"src/parser.py": _PARSER.replace("parse_", "read_")},
    good=memory("feeds", body="Call `read_feed()` first.")
    | {"src/parser.py": _PARSER.replace("parse_", "read_")},
)
def dead_symbol(view: StoreView) -> StoreFaults:
    """A memory cites a name that the code once defined, and that now stands nowhere in it.

    That is a function, type, constant, environment variable, npm script or make target, in a code span. It
    is reported only if git shows that it was defined when the memory cited it, and not where the memory
    speaks of the past. It is a warning only until the removal is committed, while its author can tell at a
    glance. Then it is an info, since work logs name many things in ways that look current.
    """
    return _faults(view, "symbol", "name what took its place, or say that it was removed")


@store_rule(
    "moved-line",
    proves="outdated",
    needs="repository",
    volatile=True,
    fix="unsafe",
    before=memory("feeds", body="See `src/parser.py:4`.") | {"src/parser.py": _PARSER},
    bad=memory("feeds", body="See `src/parser.py:4`.") | {"src/parser.py": "#\n" * 6 + _PARSER},
    good=memory("feeds", body="See `src/parser.py:10`.") | {"src/parser.py": "#\n" * 6 + _PARSER},
)
def moved_line(view: StoreView) -> StoreFaults:
    """A memory cites a line of a file, and what stood on that line is now elsewhere or gone.

    A line that is still within five of its number is not reported. The fix writes the new number.
    """
    return _faults(view, "line", "cite the line where it is now, or a name in place of a number")


def _faults(view: StoreView, kind: str, advice: str) -> StoreFaults:
    if view.code is None:
        citing = (one.citations for one in view.store.documents if one.citations)
        if any(re.search(_SOURCE_FILE, path) for citations in citing for path in citations.paths):
            view.say("the code that memories cite was not checked, since that needs git and a repository")
        return
    for path, found in view.code.evidence.items():
        for evidence in found:
            drift, help = evidence.drift, advice
            if drift.kind != kind or not drift.is_wrong:
                continue
            if evidence.corrected:
                help = f"write {quoted(evidence.corrected, 400)}"
            if others := [str(line) for line in evidence.other_lines]:
                lines = "line" if len(others) == 1 else "lines"
                help += f", here and on {lines} {listing(others, most=_MOST_LINES)}"
            subject = drift.path if kind == "path" else drift.cited
            fault = Fault(evidence.span, drift.message, help, subject, edits=evidence.edits)
            if kind == "symbol" and drift.commit:
                fault.severity = "info"
            yield view.by_path[path], fault

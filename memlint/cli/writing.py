"""What the commands that write have in common."""

import os
import sys
from collections.abc import Iterable, Sequence

import click
from msgspec.structs import replace

from memlint.cli.options import StoreOptions
from memlint.cli.streams import emit, note
from memlint.findings import Selection
from memlint.model.errors import MemlintError
from memlint.operations.draft import Declined, Draft
from memlint.operations.recovery import interrupted, recover
from memlint.output.terminal import visible
from memlint.parse.quoting import counted, listing
from memlint.system.paths import real, shown
from memlint.system.staging import Step
from memlint.workspace.workspace import Workspace

files_argument = click.argument(
    "files", nargs=-1, required=True, metavar="FILE...", type=click.Path(readable=False)
)


def load_or_start(options: StoreOptions, path: str | None) -> Workspace:
    """Like `StoreOptions.load`, but an empty folder is a store that has yet to get its first memory."""
    if path and os.path.isdir(path) and not any(name[0] != "." for name in os.listdir(path)):
        try:
            return options.load([path], allow_empty=True)
        except MemlintError:
            options = replace(options, dialect="claude" if "/.claude/" in real(path) else "governed")
    return options.load([path] if path else [], allow_empty=True)


def resume(workspace: Workspace, *, diff: bool) -> tuple[Workspace, Sequence[Step]]:
    """Finish what a killed run left half done. Gives the workspace afterwards, and that run's steps."""
    stores = listing([shown(store) for store in interrupted(workspace)])
    if not stores:
        return workspace, ()
    if diff:
        raise MemlintError(f"a change in {stores} was interrupted: run without --diff to finish it")
    workspace, replayed = recover(workspace)
    note(f"Finished an interrupted change in {stores}.")
    report_declined(Declined(path, "it was changed after that run") for path in replayed.skipped)
    return workspace, replayed.steps


def deliver(draft: Draft, *also_within: str, diff: bool) -> None:
    """Write the draft, or with `diff` print it."""
    if not diff:
        draft.save(*also_within)
        return
    from memlint.output.diff import render

    patch = render(draft.changes)
    # A patch must be exact, and a terminal must get no control characters.
    emit(
        "\n".join(visible(line.removesuffix("\r")) for line in patch.split("\n"))
        if sys.stdout.isatty()
        else patch
    )


def did(past: str, plain: str, *, diff: bool) -> str:
    return f"Would {plain}" if diff else past


def report_declined(declined: Iterable[Declined]) -> None:
    for one in declined:
        note(f"{shown(one.path)} is left as it is: {one.reason}")


def report_stale_guides(draft: Draft) -> None:
    from memlint.operations.rename.rewrite import stale_guides

    for guide, path in stale_guides(draft):
        note(f"note: {shown(guide)} refers to {shown(path)}, and needs the new path")


def run_fixes(
    workspace: Workspace, selection: Selection, *, unsafe: bool, diff: bool
) -> tuple[Workspace, set[tuple[str, str]]]:
    """`check --fix`. Gives the workspace to report on, and the rule and shown path of each declined fix."""
    from memlint.operations.fix.plan import plan_fixes

    plan = plan_fixes(resume(workspace, diff=diff)[0], selection, unsafe=unsafe)
    deliver(plan.draft, diff=diff)
    if changes := plan.draft.changes:
        findings, files = counted(plan.mended.total(), "finding"), counted(len(changes), "file")
        note(f"{did('Fixed', 'fix', diff=diff)} {findings} in {files}:")
        for rule, count in sorted(plan.mended.items(), key=lambda item: (-item[1], item[0])):
            note(f"{count:>7,}  {rule}")
    else:
        note(f"{did('Fixed', 'fix', diff=diff)} nothing." if plan.declined else "Nothing to fix.")
    paths: dict[tuple[str, str], list[str]] = {}
    for unfixed in plan.declined:
        paths.setdefault((unfixed.rule, unfixed.reason), []).append(shown(unfixed.path))
    for (rule, reason), its_paths in paths.items():
        note(f"Not fixed: {rule} in {listing(list(dict.fromkeys(its_paths)), most=3)}: {reason}")
    report_stale_guides(plan.draft)
    declined = {(one.rule, shown(one.path)) for one in plan.declined}
    return workspace if diff else plan.draft.workspace, declined

"""`memlint check`."""

import os

import click
from msgspec.structs import replace

from memlint.api import known_findings, lint
from memlint.cli.options import StoreOptions, diff_option, format_option, paths_argument, store_options
from memlint.cli.streams import emit, in_colour, note
from memlint.findings.ratchet import identities
from memlint.findings.run_rules import check_selection, run_rules
from memlint.findings.selection import Selection
from memlint.model.errors import MemlintError
from memlint.model.finding import SEVERITIES, Severity
from memlint.model.fix import Move, Rename
from memlint.output import text
from memlint.output.findings import FORMATS, render
from memlint.parse.quoting import counted
from memlint.workspace.workspace import Workspace


@click.command("check")
@paths_argument
@format_option(*FORMATS)
@click.option(
    "--select", multiple=True, metavar="RULE", help="Run only these rules; repeat it, or use commas."
)
@click.option("--ignore", multiple=True, metavar="RULE", help="Skip these rules.")
@click.option(
    "--fail-on",
    type=click.Choice(SEVERITIES),
    default="error",
    show_default=True,
    help="Exit 1 from this severity up.",
)
@click.option("-v", "--verbose", is_flag=True, help="List every finding, infos too.")
@click.option("--statistics", is_flag=True, help="Print only the counts by rule.")
@click.option("--tracked", is_flag=True, help="Check what is staged in git, and nothing else.")
@click.option("--since", metavar="REF", help="Report only what is new since HEAD forked from REF.")
@click.option(
    "--baseline", type=click.Path(), metavar="FILE", help="Report only what this baseline does not have."
)
@click.option(
    "--write-baseline", type=click.Path(), metavar="FILE", help="Record today's findings as a baseline."
)
@click.option("--fix", is_flag=True, help="Apply the safe fixes.")
@click.option("--unsafe-fixes", is_flag=True, help="With --fix or --diff: apply the unsafe ones too.")
@diff_option
@store_options
def command(
    paths: tuple[str, ...],
    format: str,
    select: tuple[str, ...],
    ignore: tuple[str, ...],
    fail_on: Severity,
    verbose: bool,
    statistics: bool,
    tracked: bool,
    since: str | None,
    baseline: str | None,
    write_baseline: str | None,
    fix: bool,
    unsafe_fixes: bool,
    diff: bool,
    options: StoreOptions,
) -> int:
    """Lint memory, instruction files and XMD schemas.

    With no PATH, stores are found from the working folder. Given a file or folder inside a store, the whole
    store is read and that part is reported on.

    \b
    Examples:
      memlint check
      memlint check memory --since origin/main --format github
      memlint check --fix
    """
    if unsafe_fixes and not (fix or diff):
        raise click.UsageError("--unsafe-fixes needs --fix or --diff")
    if write_baseline and (since or baseline or diff):
        raise click.UsageError(
            "--write-baseline records every finding, so it takes no --since, --baseline or --diff"
        )
    if statistics and format != "text":
        raise click.UsageError("--statistics is a table of text, so it takes no --format")
    selection = Selection.of(select, ignore)
    declined: set[tuple[str, str]] = set()
    if fix or diff:
        from memlint.cli.fixing import run_fixes
        from memlint.cli.writing import editing

        with editing(lambda: options.load(paths, tracked=tracked), paths, diff=diff) as session:
            workspace, known = known_findings(session.workspace, selection, since, baseline)
            workspace, declined = run_fixes(
                workspace, selection, known, unsafe=unsafe_fixes, diff=diff, verbose=verbose
            )
            # What git has answered is of the files as they were named before.
            if not tracked and None in workspace.tree.overlay.values():
                now = [path for path in workspace.targets if os.path.lexists(path)] if paths else []
                workspace, known = known_findings(options.load(now), selection, since, baseline)
    else:
        workspace = options.load(paths, tracked=tracked)
        if not write_baseline:
            workspace, known = known_findings(workspace, selection, since, baseline)
    if write_baseline:
        return _write_baseline(workspace, selection, write_baseline)

    result = lint(workspace, selection, known)
    if declined:
        findings = [
            replace(one, fix=None) if (one.rule, one.path) in declined else one for one in result.findings
        ]
        result = replace(result, findings=findings)
    if any(one.fix and isinstance(one.edits[0], Rename | Move) for one in result.findings):
        from memlint.operations.fix.renames import without_blocked_renames

        result = replace(result, findings=without_blocked_renames(workspace, result.findings))
    if statistics:
        emit(text.statistics(result, colour=in_colour()))
    elif not diff:
        # What fails the run, or was asked for by name, is always listed.
        infos = fail_on == "info" or bool(select)
        emit(render(result, format, verbose=verbose, colour=in_colour(), infos=infos))
    for line in result.notes:
        note(f"note: {line}")
    return result.fails(fail_on)


def _write_baseline(workspace: Workspace, selection: Selection, path: str) -> int:
    from memlint.findings.baseline import baseline_text, unchecked

    check_selection(workspace, selection)
    faults = run_rules(workspace, selection)
    known = identities(workspace, faults)
    is_damaged = False
    try:
        if os.path.isfile(path):
            known |= unchecked(path, workspace, selection)
    except MemlintError:
        is_damaged = os.path.getsize(path) > 0
    emit(baseline_text(known), path)
    if is_damaged:
        note(f"note: {path} could not be read, so what it knew of other paths and rules is not kept")
    note(f"Recorded {counted(len(faults), 'finding')}. With `--baseline {path}`, only new ones count.")
    return 0

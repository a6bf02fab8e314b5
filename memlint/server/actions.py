"""Quick fixes, and the comments that silence a finding."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from lsprotocol import types as lsp

from memlint.findings.locate import locate
from memlint.findings.run_rules import StoreFault
from memlint.model.errors import MemlintError
from memlint.operations.fix.plan import plan_fix, plan_fixes
from memlint.server.diagnostics import diagnostics_of, place_of, safe
from memlint.server.editor import Editor, OpenFile
from memlint.server.lines import BOM
from memlint.server.suppressing import suppressing
from memlint.system.writing import FileChange

FIX_ALL = "source.fixAll.memlint"
# An editor asks whenever the cursor or the selection moves, and each fix is worked out in full.
_MOST_FINDINGS = 20

AsEdit = Callable[[Sequence[FileChange]], lsp.WorkspaceEdit]


def code_actions(
    editor: Editor, file: OpenFile, params: lsp.CodeActionParams, as_edit: AsEdit
) -> list[lsp.CodeAction]:
    def is_wanted(kind: str) -> bool:
        return not params.context.only or any(f"{kind}.".startswith(f"{one}.") for one in only)

    only = [getattr(kind, "value", kind) for kind in params.context.only or ()]
    faults = file.session.faults().get(file.path, [])
    actions: list[lsp.CodeAction] = []
    if is_wanted(lsp.CodeActionKind.QuickFix.value):
        lines = range(params.range.start.line, params.range.end.line + 1)
        places = ((one, place_of(one[2], file.lines)) for one in faults)
        near = [
            one for one, place in places if place.start.line < lines.stop and lines.start <= place.end.line
        ]
        for offer in (_fix, _suppressions):
            for one in near[:_MOST_FINDINGS]:
                for action, changes in offer(file, one):
                    with suppress(MemlintError):
                        action.edit = as_edit(changes)
                        action.diagnostics = diagnostics_of(editor, file.session, [one])
                        actions.append(action)
    if only and is_wanted(FIX_ALL) and any(fault.edits for _, _, fault in faults):
        with suppress(MemlintError):
            plan = plan_fixes(file.workspace.asking([file.path]), known=file.session.known)
            if changes := plan.draft.changes:
                actions.append(lsp.CodeAction("Make all safe fixes", FIX_ALL, edit=as_edit(changes)))
    # Two findings of one rule may be silenced by the same comment.
    return list({(one.title, repr(one.edit)): one for one in actions}.values())


def _fix(file: OpenFile, fault: StoreFault) -> Iterator[tuple[lsp.CodeAction, list[FileChange]]]:
    (finding,) = locate(file.workspace, [fault])
    if finding.fix and (changes := plan_fix(file.workspace, finding).changes):
        is_safe = finding.fix == "safe"
        title = f"Fix {finding.rule}{'' if is_safe else ' (unsafe)'}: {finding.help or finding.message}"
        yield lsp.CodeAction(safe(title), lsp.CodeActionKind.QuickFix, is_preferred=is_safe), changes


def _suppressions(file: OpenFile, fault: StoreFault) -> Iterator[tuple[lsp.CodeAction, list[FileChange]]]:
    for place, whole_file in (("here", False), ("in this file", True)):
        if insertion := suppressing(file.lines.text, file.document, fault[2], whole_file=whole_file):
            at, comment = insertion
            before = file.workspace.tree.read(file.path)
            text = before.decode().removeprefix(BOM)
            change = FileChange(file.path, before, f"{text[:at]}{comment}{text[at:]}".encode())
            yield lsp.CodeAction(f"Ignore {fault[2].rule} {place}", lsp.CodeActionKind.QuickFix), [change]

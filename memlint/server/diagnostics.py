"""Telling the editor of findings, for just the files whose findings have changed."""

from collections.abc import Iterator
from functools import cache

from lsprotocol import types as lsp

from memlint.findings.run_rules import StoreFault
from memlint.model.finding import Fault
from memlint.model.syntax import WHOLE_FILE
from memlint.parse.secrets import mask
from memlint.server.editor import Editor
from memlint.server.lines import Lines
from memlint.server.session import Problem, Session
from memlint.system.paths import printable, shown

SOURCE = "memlint"
_SEVERITIES = {
    "error": lsp.DiagnosticSeverity.Error,
    "warning": lsp.DiagnosticSeverity.Warning,
    "info": lsp.DiagnosticSeverity.Information,
}
# All that a file's diagnostics depend on: its version in the editor, its faults, and its problems.
_State = tuple[int | None, list[tuple[bytes, Fault]], list[Problem]]
_NOTHING: _State = (None, [], [])


class Publisher:
    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._states: dict[str, _State] = {}
        self._said: set[str] = set()
        self._noted: set[str] = set()
        # A project's findings are shown once one of its stores' files has been opened.
        self._shown: set[Session] = set()

    def changes(self) -> Iterator[lsp.PublishDiagnosticsParams]:
        """Yield what the editor has yet to hear, starting with the open files."""
        editor = self._editor
        self._shown &= set(editor.sessions.values())
        self._shown |= {owner[0] for owner in map(editor.owner, editor.buffers.values()) if owner}
        found = {
            editor.uri(path): (session, faults)
            for session in editor.sessions.values()
            if session in self._shown
            for path, faults in session.faults().items()
        }
        problems: dict[str, list[Problem]] = {}
        for problem in self._problems():
            if problem.path:
                problems.setdefault(editor.uri(problem.path), []).append(problem)
        for uri in dict.fromkeys([*editor.buffers, *problems, *found, *self._states]):
            session, faults = found.get(uri, (None, []))
            version = editor.buffers[uri].version if uri in editor.buffers else None
            state = version, [(one[1].digest, one[2]) for one in faults], problems.get(uri, [])
            is_same = self._states.pop(uri, _NOTHING) == state
            if state != _NOTHING:
                self._states[uri] = state
            if not is_same:
                diagnostics = [*map(self._of_problem, state[2])]
                diagnostics += diagnostics_of(editor, session, faults) if session else []
                yield lsp.PublishDiagnosticsParams(uri, diagnostics, version)

    def messages(self) -> Iterator[lsp.ShowMessageParams]:
        """Yield, each once, the problems that no open file shows."""
        now = {
            f"{shown(one.path)}:{one.line}: {one.message}" if one.path else one.message
            for one in self._problems()
            if not (one.path and self._editor.buffer_at(one.path))
        }
        new, self._said = now - self._said, now
        return (lsp.ShowMessageParams(lsp.MessageType.Error, safe(f"memlint: {one}")) for one in sorted(new))

    def notes(self) -> Iterator[lsp.LogMessageParams]:
        """Yield, each once, what the rules could not look at."""
        views = (view for one in self._shown if one.workspace for view in one.workspace.checked_views)
        new = {note for view in views for note in view.notes} - self._noted
        self._noted |= new
        return (lsp.LogMessageParams(lsp.MessageType.Warning, safe(note)) for note in sorted(new))

    def _problems(self) -> list[Problem]:
        return list(dict.fromkeys(one.problem for one in self._editor.sessions.values() if one.problem))

    def _of_problem(self, problem: Problem) -> lsp.Diagnostic:
        lines = self._editor.lines(str(problem.path), None)
        place = lines.range(lines.line(problem.line - 1))
        return lsp.Diagnostic(place, safe(problem.message), _SEVERITIES["error"], source=SOURCE)


def diagnostics_of(editor: Editor, session: Session, faults: list[StoreFault]) -> list[lsp.Diagnostic]:
    lines_of = cache(lambda path: editor.lines(path, session.workspace))
    diagnostics = []
    for view, document, fault in faults:
        path = view.store.path_of(document)
        diagnostic = lsp.Diagnostic(
            range=place_of(fault, lines_of(path)),
            message=safe(f"{fault.message}\nhelp: {fault.help}" if fault.help else fault.message),
            severity=_SEVERITIES[fault.severity or "error"],
            code=fault.rule,
            source=SOURCE,
        )
        if pointer := fault.related:
            other = f"{view.store.path}/{pointer.path}" if pointer.path else path
            place = lsp.Location(editor.uri(other), lines_of(other).range(pointer.span))
            diagnostic.related_information = [lsp.DiagnosticRelatedInformation(place, safe(pointer.message))]
        diagnostics.append(diagnostic)
    return diagnostics


def place_of(fault: Fault, lines: Lines) -> lsp.Range:
    """Give the range to mark for a fault. A fault of the whole file is shown on its first line."""
    return lines.range(lines.line(0) if fault.span == WHOLE_FILE else fault.span)


def safe(text: str) -> str:
    """Make text fit to show. Files are masked as they are read: this is for what an escape or a name hid."""
    return mask(printable(text))

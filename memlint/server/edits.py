"""From a draft's changes to the protocol's edits. The editor makes them, and nothing is saved here."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate

from lsprotocol import types as lsp
from rapidfuzz.distance import Postfix, Prefix

from memlint.model.errors import MemlintError
from memlint.server.editor import Editor
from memlint.server.lines import LINE, Lines
from memlint.server.session import on_disk
from memlint.system.paths import shown
from memlint.system.writing import FileChange


def workspace_edit(
    editor: Editor, changes: Sequence[FileChange], able: lsp.WorkspaceEditClientCapabilities | None
) -> lsp.WorkspaceEdit:
    """Turn changes into one edit for the editor.

    Raises `MemlintError` if the editor cannot make the changes, or they no longer fit a file.
    """
    able = able or lsp.WorkspaceEditClientCapabilities()
    edits: dict[str, list[lsp.TextEdit]] = {}
    moves = []
    for change in changes:
        buffer, uri = editor.buffer_at(change.path), editor.uri(change.path)
        if change.before is None or change.after is None:
            raise MemlintError(f"{shown(change.path)} would be made or deleted: use the command line")
        if change.before != (buffer.data if buffer else on_disk(change.path)):
            raise MemlintError(f"{shown(change.path)} has just changed: try again")
        if change.after != change.before:
            lines = Lines(buffer.text if buffer else change.before.decode("utf-8-sig"), editor.codec)
            before, after = change.before.decode("utf-8-sig"), change.after.decode("utf-8-sig")
            edits[uri] = [lsp.TextEdit(lines.range(span), new) for span, new in _differences(before, after)]
        if change.destination:
            moves.append(lsp.RenameFile(old_uri=uri, new_uri=editor.uri(change.destination)))
    if moves and lsp.ResourceOperationKind.Rename not in (able.resource_operations or ()):
        raise MemlintError("this editor cannot rename a file: use `memlint mv`")
    if not (moves or able.document_changes):
        return lsp.WorkspaceEdit(changes=edits)
    versions = {uri: buffer.version for uri, buffer in editor.buffers.items()}
    texts = [
        lsp.TextDocumentEdit(lsp.OptionalVersionedTextDocumentIdentifier(uri, versions.get(uri)), own)
        for uri, own in edits.items()
    ]
    return lsp.WorkspaceEdit(document_changes=[*texts, *moves])


def _differences(before: str, after: str) -> Iterator[tuple[tuple[int, int], str]]:
    """Yield small replacements, so that the editor keeps its cursor and marks."""
    old, new = LINE.findall(before), LINE.findall(after)
    starts = list(accumulate(map(len, old), initial=0))
    for kind, first, last, new_first, new_last in SequenceMatcher(None, old, new).get_opcodes():
        if kind == "equal":
            continue
        gone, come = "".join(old[first:last]), "".join(new[new_first:new_last])
        # No position lies inside a CRLF.
        head = len(gone[: Prefix.similarity(gone, come)].rstrip("\r"))
        tail = Postfix.similarity(gone[head:], come[head:])
        if tail and gone.endswith("\r\n", 0, len(gone) - tail + 1):
            tail -= 1
        yield (starts[first] + head, starts[last] - tail), come[head : len(come) - tail]

"""What the editor can ask. Each answer's code is imported on first use, so that diagnostics come sooner."""

import logging
import os
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from memlint.model.errors import MemlintError
from memlint.parse.quoting import listing
from memlint.server.connection import Connection
from memlint.server.diagnostics import safe
from memlint.server.editor import OpenFile
from memlint.workspace.options import LoadOptions

_ACTION_KINDS = [lsp.CodeActionKind.QuickFix, lsp.CodeActionKind.SourceFixAll]


def serve(options: Callable[[], LoadOptions]) -> bool:
    """Talk to an editor on standard input and output. Tell whether it asked to shut down before it left."""
    # pygls logs whole messages, which may hold secrets.
    if not os.environ.get("MEMLINT_DEBUG"):
        logging.disable()
    server = Connection(options)
    asked = []

    def initialize(params: lsp.InitializeParams) -> None:
        if not params.workspace_folders and (uri := server.workspace.root_uri):
            server.workspace.add_folder(lsp.WorkspaceFolder(uri, ""))
        server.follow_folders()

    server.feature(lsp.INITIALIZE)(initialize)
    server.feature(lsp.SHUTDOWN)(lambda _: asked.append(True))
    server.feature(lsp.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)(lambda _: server.follow_folders())
    for method in (lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES, lsp.TEXT_DOCUMENT_DID_SAVE):
        server.feature(method)(lambda _: server.check_soon(look=True))
    for method, answer, announced in (
        (lsp.TEXT_DOCUMENT_HOVER, _hover, None),
        (lsp.TEXT_DOCUMENT_DEFINITION, _definition, None),
        (lsp.TEXT_DOCUMENT_REFERENCES, _references, None),
        (lsp.TEXT_DOCUMENT_COMPLETION, _completion, lsp.CompletionOptions(trigger_characters=["[", " "])),
        (lsp.TEXT_DOCUMENT_CODE_ACTION, _code_action, lsp.CodeActionOptions(code_action_kinds=_ACTION_KINDS)),
        (lsp.TEXT_DOCUMENT_PREPARE_RENAME, _prepare_rename, None),
        (lsp.TEXT_DOCUMENT_RENAME, _rename, None),
    ):
        server.feature(method, announced)(_handler(server, answer))
    # pygls closes the stream that it is given.
    server.start_io(stdout=open(sys.stdout.fileno(), "wb", closefd=False))  # noqa: SIM115
    return bool(asked)


def _handler(server: Connection, answer: Callable[[Connection, OpenFile, Any], Any]) -> Callable[[Any], Any]:
    def handle(params: Any) -> Any:
        # A reference that was written a moment ago must be renamed too.
        if answer is _rename or server.must_look:
            server.look_at_disk()
        try:
            file = server.editor.open_file(params.text_document.uri)
            return answer(server, file, params) if file else None
        except MemlintError as error:
            message = safe(str(error)).replace("--name", "the name")
            raise JsonRpcException(message, lsp.LSPErrorCodes.RequestFailed.value) from None

    return handle


def _hover(_server: Connection, file: OpenFile, params: lsp.HoverParams) -> lsp.Hover | None:
    from memlint.server.navigation import hover

    return hover(file, file.lines.offset(params.position))


def _definition(server: Connection, file: OpenFile, params: lsp.DefinitionParams) -> list[lsp.Location]:
    from memlint.server.navigation import definitions

    return definitions(server.editor, file, file.lines.offset(params.position))


def _references(server: Connection, file: OpenFile, params: lsp.ReferenceParams) -> list[lsp.Location]:
    from memlint.server.navigation import references

    offset = file.lines.offset(params.position)
    return references(server.editor, file, offset, with_own_name=params.context.include_declaration)


def _completion(
    _server: Connection, file: OpenFile, params: lsp.CompletionParams
) -> lsp.CompletionList | None:
    from memlint.server.completion import complete

    return complete(file, file.lines.offset(params.position))


def _code_action(server: Connection, file: OpenFile, params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
    from memlint.server.actions import code_actions

    return code_actions(server.editor, file, params, _as_edit(server))


def _prepare_rename(
    _server: Connection, file: OpenFile, params: lsp.PrepareRenameParams
) -> lsp.PrepareRenamePlaceholder:
    from memlint.server.navigation import old_name

    return old_name(file, file.lines.offset(params.position))


def _rename(server: Connection, file: OpenFile, params: lsp.RenameParams) -> lsp.WorkspaceEdit:
    from memlint.server.navigation import rename

    done = rename(file, file.lines.offset(params.position), params.new_name)
    edit = _as_edit(server)(done.draft.changes)
    if places := list(dict.fromkeys(map(str, done.mentions))):
        message = f"memlint cannot rewrite the old name at {listing(places)}"
        server.window_show_message(lsp.ShowMessageParams(lsp.MessageType.Warning, safe(message)))
    return edit


def _as_edit(server: Connection) -> Callable[..., lsp.WorkspaceEdit]:
    from memlint.server.edits import workspace_edit

    able = server.client_capabilities.workspace
    return partial(workspace_edit, server.editor, able=able.workspace_edit if able else None)

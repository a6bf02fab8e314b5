"""The conversation with the editor: its notifications, and when to check and to look at the disk."""

import asyncio
import gc
import time
from collections.abc import Callable
from typing import Any

from lsprotocol import types as lsp
from pygls.exceptions import FeatureRequestError
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, lsp_method

from memlint.model.version import VERSION
from memlint.server.diagnostics import Publisher
from memlint.server.editor import Editor
from memlint.workspace.options import LoadOptions

# In seconds. Edits that came during a check are all read within the first, and so are checked once.
_GATHERING = 0.003
_QUIET = 0.5
# The pause between two looks at the disk is this many times as long as a look takes.
_IDLE_FACTOR = 30
_LONGEST_PAUSE = 10


class Connection(LanguageServer):
    def __init__(self, options: Callable[[], LoadOptions]) -> None:
        # Memories are small, and pygls would apply a partial change at the wrong line after a form feed.
        super().__init__("memlint", VERSION, lsp.TextDocumentSyncKind.Full, protocol_cls=_Protocol)
        self.editor = Editor(options)
        self._publisher = Publisher(self.editor)
        self._timer: asyncio.TimerHandle | None = None
        self._pause = _QUIET
        self.must_look = False
        self._has_failed = False
        self._loads: list[int] = []

    def follow_folders(self) -> None:
        workspace = self.workspace
        self.editor.codec = workspace.position_codec
        self.editor.set_folders(folder.uri for folder in workspace.folders.values())
        self.check_soon()

    def check_soon(self, *, look: bool = False) -> None:
        self.must_look |= look
        self._schedule(_GATHERING, False)

    def look_at_disk(self) -> None:
        self.must_look = False
        self.editor.update()
        start = time.monotonic()
        for session in self.editor.sessions.values():
            session.look_at_disk()
        self._pause = min(max(_QUIET, (time.monotonic() - start) * _IDLE_FACTOR), _LONGEST_PAUSE)

    def report_server_error(self, error: Exception, source: Any) -> None:
        if source is not FeatureRequestError:
            message = f"memlint could not handle a message from the editor ({type(error).__name__})"
            self.window_log_message(lsp.LogMessageParams(lsp.MessageType.Error, message))

    def _schedule(self, delay: float, look: bool) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(delay, self._check, look)

    def _check(self, look: bool) -> None:
        """Check and tell the editor. The next look at the disk waits for a pause in the typing."""
        try:
            if look or self.must_look:
                self.look_at_disk()
            self.editor.update()
            for diagnostics in self._publisher.changes():
                self.text_document_publish_diagnostics(diagnostics)
            for message in self._publisher.messages():
                self.window_show_message(message)
            for note in self._publisher.notes():
                self.window_log_message(note)
        except Exception as error:
            bug = f"a bug in memlint ({type(error).__name__}): `MEMLINT_DEBUG=1 memlint server` logs where"
            if not self._has_failed:
                self.window_show_message(lsp.ShowMessageParams(lsp.MessageType.Error, bug))
            self._has_failed = True
            raise
        else:
            self._has_failed = False
        finally:
            self._free_memory()
            self._schedule(self._pause if look else _QUIET, True)

    def _free_memory(self) -> None:
        """Collect garbage once the editor has its answer, passing over what has lived since the last load."""
        loads, self._loads = self._loads, [session.loads for session in self.editor.sessions.values()]
        if loads != self._loads:
            gc.unfreeze()
        gc.collect()
        if loads != self._loads:
            gc.freeze()


class _Protocol(LanguageServerProtocol):
    """pygls's own handlers for these keep a future for each message, for as long as the server runs."""

    _server: Connection

    @lsp_method(lsp.TEXT_DOCUMENT_DID_OPEN)
    def lsp_text_document__did_open(self, params: lsp.DidOpenTextDocumentParams) -> None:
        document = params.text_document
        self._server.editor.put(document.uri, document.text, document.version)
        self._server.check_soon()

    @lsp_method(lsp.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: lsp.DidChangeTextDocumentParams) -> None:
        for change in params.content_changes:
            self._server.editor.put(params.text_document.uri, change.text, params.text_document.version)
        self._server.check_soon()

    @lsp_method(lsp.TEXT_DOCUMENT_DID_CLOSE)
    def lsp_text_document__did_close(self, params: lsp.DidCloseTextDocumentParams) -> None:
        self._server.editor.buffers.pop(params.text_document.uri, None)
        self._server.check_soon()

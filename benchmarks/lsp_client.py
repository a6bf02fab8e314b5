"""An editor's side of the Language Server Protocol, for the benchmark and the tests."""

import json
import subprocess
import threading
from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path
from queue import Queue
from typing import Any, Self

Message = dict[str, Any]
CAPABILITIES: Message = {
    "textDocument": {"publishDiagnostics": {"versionSupport": True}},
    "workspace": {"workspaceEdit": {"documentChanges": True, "resourceOperations": ["rename"]}},
}
_PATIENCE = 30


class Client:
    def __init__(self, command: Sequence[str], root: Path, **initial: Any) -> None:
        """`initial` replaces parameters of `initialize`."""
        self.root = root
        # The latest diagnostics by URI, and all that the server has asked to show.
        self.published: dict[str, list[Message]] = {}
        self.shown: list[str] = []
        self.process = subprocess.Popen(command, cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._numbers = count(1)
        self._inbox: Queue[Message | None] = Queue()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        defaults = {
            "processId": None,
            "rootUri": root.as_uri(),
            "workspaceFolders": [{"uri": root.as_uri(), "name": root.name}],
            "capabilities": CAPABILITIES,
        }
        self.capabilities = self.ask("initialize", **defaults | initial)["result"]["capabilities"]
        self.tell("initialized")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self.process:
            self.process.kill()
            self._reader.join(_PATIENCE)

    def uri(self, name: str | Path) -> str:
        return (self.root / name).as_uri()

    def open(self, name: str | Path, text: str) -> None:
        document = {"uri": self.uri(name), "languageId": "markdown", "version": next(self._numbers)}
        self.tell("textDocument/didOpen", textDocument=document | {"text": text})

    def change(self, name: str | Path, text: str) -> None:
        document = {"uri": self.uri(name), "version": next(self._numbers)}
        self.tell("textDocument/didChange", textDocument=document, contentChanges=[{"text": text}])

    def diagnostics(self, name: str | Path, wanted: Callable[[list[Message]], object]) -> list[Message]:
        """Wait for the next diagnostics of a file that `wanted` accepts."""
        uri = self.uri(name)
        self.wait(
            lambda message: (
                message.get("method") == "textDocument/publishDiagnostics"
                and message["params"]["uri"] == uri
                and wanted(self.published[uri])
            )
        )
        return self.published[uri]

    def tell(self, method: str, **params: Any) -> None:
        self._send({"method": method, "params": params})

    def ask(self, method: str, **params: Any) -> Message:
        number = next(self._numbers)
        self._send({"id": number, "method": method} | ({"params": params} if params else {}))
        return self.wait(lambda message: message.get("id") == number and "method" not in message)

    def wait(self, wanted: Callable[[Message], object]) -> Message:
        while message := self._inbox.get(timeout=_PATIENCE):
            method, params = message.get("method"), message.get("params", {})
            if method == "textDocument/publishDiagnostics":
                self.published[params["uri"]] = params["diagnostics"]
            elif method == "window/showMessage":
                self.shown.append(params["message"])
            elif method and "id" in message:
                self._send({"id": message["id"], "result": [None] * len(params.get("items", ())) or None})
            if wanted(message):
                return message
        raise EOFError("the server has ended")

    def _send(self, message: Message) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0"} | message).encode()
        self.process.stdin.write(f"Content-Length: {len(body)}\r\n\r\n".encode() + body)
        self.process.stdin.flush()

    def _read(self) -> None:
        assert self.process.stdout
        size = 0
        for line in self.process.stdout:
            if line.lower().startswith(b"content-length:"):
                size = int(line.partition(b":")[2])
            elif not line.strip() and len(body := self.process.stdout.read(size)) == size:
                self._inbox.put(json.loads(body))
        self._inbox.put(None)

import re
from contextlib import ExitStack
from urllib.parse import unquote

import pytest

from benchmarks.lsp_client import Client

from kit import MEMLINT, TODAY


class Editor(Client):
    """A client that knows its files' texts, points at words, and makes the server's edits."""

    def __init__(self, root, *options, **initial):
        self.texts = {}
        super().__init__([*MEMLINT, "server", "--today", str(TODAY), *options], root, **initial)

    def type(self, name, text=None):
        """Open a file, with the text on disk or another, or change it."""
        text = (self.root / name).read_bytes().decode() if text is None else text
        (self.change if name in self.texts else self.open)(name, text)
        self.texts[name] = text

    def close(self, name):
        del self.texts[name]
        self.tell("textDocument/didClose", textDocument={"uri": self.uri(name)})

    def shows(self, name, *rules):
        """Wait until a file has just these findings, and give them."""

        def has_them(_=None):
            found = self.published.get(self.uri(name))
            return found is not None and [one.get("code") for one in found] == list(rules)

        if not has_them():
            self.wait(has_them)
        return self.published[self.uri(name)]

    def at(self, request, name, words, **more):
        """Ask with the cursor at the `|` in `words`."""
        before, after = words.split("|")
        lines = self.texts[name][: self.texts[name].index(before + after) + len(before)].split("\n")
        position = {"line": len(lines) - 1, "character": len(lines[-1].encode("utf-16-le")) // 2}
        answer = self.ask(
            f"textDocument/{request}", textDocument={"uri": self.uri(name)}, position=position, **more
        )
        return answer["error"]["message"] if "error" in answer else answer["result"]

    def actions(self, name, only=None):
        whole = {"start": {"line": 0, "character": 0}, "end": {"line": 9999, "character": 0}}
        context = {"diagnostics": []} | ({"only": only} if only else {})
        answer = self.ask(
            "textDocument/codeAction", textDocument={"uri": self.uri(name)}, range=whole, context=context
        )
        return answer["result"]

    def name(self, uri):
        return unquote(uri.removeprefix(f"{self.root.as_uri()}/"))

    def after(self, edit):
        """Give the texts that an edit leaves, by name. A file that it moves away is None."""
        texts = {}

        def text_of(name):
            known = self.texts | texts
            return known[name] if name in known else (self.root / name).read_bytes().decode("utf-8-sig")

        plain = [{"textDocument": {"uri": uri}, "edits": own} for uri, own in edit.get("changes", {}).items()]
        for step in edit.get("documentChanges", plain):
            if step.get("kind") == "rename":
                old, new = self.name(step["oldUri"]), self.name(step["newUri"])
                texts[new], texts[old] = text_of(old), None
            else:
                name = self.name(step["textDocument"]["uri"])
                texts[name] = self.edited(text_of(name), step["edits"])
        return texts

    @staticmethod
    def edited(text, edits):
        lines = [line.encode("utf-16-le") for line in re.split(r"(?<=\n)|(?<=\r)(?!\n)", text)]
        units = b"".join(lines)

        def offset(position):
            line = lines[position["line"]]
            assert position["character"] * 2 <= len(
                line.decode("utf-16-le").rstrip("\r\n").encode("utf-16-le")
            )
            return sum(map(len, lines[: position["line"]])) + position["character"] * 2

        for edit in reversed(edits):
            start, end = offset(edit["range"]["start"]), offset(edit["range"]["end"])
            units = units[:start] + edit["newText"].encode("utf-16-le") + units[end:]
        return units.decode("utf-16-le")


@pytest.fixture
def start(repo):
    """Start a server in the repository, or in another folder."""
    with ExitStack() as stack:
        yield lambda *options, root=repo.root, **initial: stack.enter_context(
            Editor(root, *options, **initial)
        )

"""Changes as a unified diff, which `git apply` and `patch -p1` take."""

import os
import re
from collections.abc import Iterable, Iterator
from difflib import unified_diff
from operator import attrgetter

from memlint.parse.secret_lines import WITHHELD, SecretLines
from memlint.parse.secrets import find_secrets, mask
from memlint.system.paths import absolute, shown
from memlint.system.reading import read_text
from memlint.system.writing import FileChange


def render(changes: Iterable[FileChange]) -> str:
    return "".join(line for change in sorted(changes, key=attrgetter("path")) for line in _file_diff(change))


def render_replacement(path: str, text: str) -> str:
    """What writing `text` to the file would change."""
    before = read_text(path).encode() if os.path.lexists(path) else None
    return "" if before == text.encode() else render([FileChange(absolute(path), before, text.encode())])


def _file_diff(change: FileChange) -> Iterator[str]:
    old, new = shown(change.path), shown(change.destination or change.path)
    old_label, new_label = _label(f"a/{old}"), _label(f"b/{new}")
    yield f"diff --git {old_label} {new_label}\n"
    if change.before is None:
        old_label = "/dev/null"
        yield "new file mode 100644\n"
    if change.after is None:
        new_label = "/dev/null"
        yield "deleted file mode 100644\n"
    if change.destination:
        yield f"rename from {_label(old)}\nrename to {_label(new)}\n"
    before, after = (change.before or b"").decode(), (change.after or b"").decode()
    secret = {
        line.strip() for text in (before, after) for line in SecretLines(text, find_secrets(text)).lines
    }
    lines = unified_diff(_lines(before), _lines(after), _ended(old_label), _ended(new_label))
    for line in lines:
        written = line[1:].strip()
        # A fix may break a line up, or copy a part of it.
        if written and (written in secret or (line[0] == "+" and any(written in one for one in secret))):
            yield f"{line[0]}{WITHHELD}\n"
        else:
            yield line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"


def _lines(text: str) -> list[str]:
    # `splitlines` would also break at form feeds and Unicode separators, where a patch does not.
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def _label(path: str) -> str:
    escaped = re.sub(r'["\\\x00-\x1f\x7f]', lambda char: f"\\{ord(char[0]):03o}", mask(path))
    return f'"{escaped}"' if "\\" in escaped else escaped


def _ended(label: str) -> str:
    """End a file's name in a diff's header. A tab tells `patch` where a name with spaces ends."""
    return f"{label}\t" if " " in label else label

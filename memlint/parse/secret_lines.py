"""The lines that hold a secret. None of them is shown, since the rest of a credential is often beside it.

Such a line must still be parsed, for its links and fields. So it is masked as far as that allows, and
whatever shows text from a file first asks whether that text `touches` one.
"""

import re
from bisect import bisect_right

from msgspec.structs import replace

from memlint.model.document import Document
from memlint.model.finding import Fault
from memlint.model.syntax import WHOLE_FILE, Span
from memlint.parse.placeholders import looks_random
from memlint.parse.secrets import MASK, Secret, masked

# In place of a line, or of a value from one.
WITHHELD = MASK * 6
_WORD = r"[A-Za-z0-9][A-Za-z0-9+/=_~!@$%^&.-]{6,}[A-Za-z0-9+/=]"
_DATE_OR_FILE = r"^\d{4}-\d\d-\d\d|\.[a-z]{1,4}$"
_QUOTED = "`(?:(memlint [a-z -]+)|[^`]*)`"
# A key of 16,384 bits is shorter than this.
_LONGEST_KEY = 16_000


class SecretLines:
    def __init__(self, text: str, secrets: list[Secret]) -> None:
        self._text = text
        self._secrets = secrets
        # In order, without the last line end.
        self.spans: list[Span] = []
        for secret in secrets:
            start, end = secret.span[0], _end_of_key(text, secret.span)
            if self.spans and end <= self.spans[-1][1]:
                continue
            start = text.rfind("\n", 0, start) + 1
            if self.spans and start <= self.spans[-1][1]:
                start = self.spans.pop()[0]
            self.spans.append((start, found if (found := text.find("\n", end)) >= 0 else len(text)))

    @property
    def lines(self) -> list[str]:
        return [line for start, end in self.spans for line in self._text[start:end].split("\n")]

    def masked(self) -> str:
        """The text without its secrets, and without any other word on their lines that looks generated."""
        text = masked(self._text, self._secrets)
        pieces: list[str] = []
        done = 0
        for start, end in self.spans:
            pieces += text[done:start], re.sub(_WORD, _unless_plain, text[start:end])
            done = end
        return "".join([*pieces, text[done:]])


def touches(lines: list[Span], span: Span) -> bool:
    """Whether any of `span` is on one of `lines`, which are a `SecretLines.spans`."""
    before = bisect_right(lines, max(span[0], span[1] - 1), key=lambda line: line[0])
    return before > 0 and span[0] <= lines[before - 1][1]


def without_secret_lines(document: Document) -> Document:
    """Give the document for a view that lists its fields, observations or links."""
    if not (lines := document.secret_lines):
        return document
    fields = (document.fields or {}).items()
    return replace(
        document,
        fields={key: node for key, node in fields if not touches(lines, (node.key_start, node.span[1]))},
        observations=[one for one in document.observations if not touches(lines, one.span)],
        links=[one for one in document.links if not touches(lines, one.span)],
        depends_on=[one for one in document.depends_on if not touches(lines, one.span)],
        supersedes=[one for one in document.supersedes if not touches(lines, one.span)],
    )


def unquoted(fault: Fault, lines: list[Span]) -> Fault:
    """Give a fault that is on one of `lines` without what it quotes, in its texts or in a baseline."""
    if not lines or fault.span == WHOLE_FILE or not touches(lines, fault.span):
        return fault
    if "`" not in f"{fault.message}{fault.help}":
        return fault
    message, help = (re.sub(_QUOTED, _unless_a_command, text) for text in (fault.message, fault.help or ""))
    # A baseline keeps a fault's parts in place of its subject, and an older one still knows the subject.
    return replace(fault, message=message, help=help or None, parts=fault.parts or (WITHHELD,))


def withhold(value: str) -> str:
    """Mask all of a value that had a secret in it."""
    return MASK * len(value) if WITHHELD in value else value


def _unless_a_command(quoted: re.Match[str]) -> str:
    return f"`{quoted[1] or WITHHELD}`"


def _unless_plain(word: re.Match[str]) -> str:
    return MASK * len(word[0]) if looks_random(word[0]) and not re.search(_DATE_OR_FILE, word[0]) else word[0]


def _end_of_key(text: str, span: Span) -> int:
    """Find where a private key ends.

    A private key goes on to its last line, even where quotes or a blank line ended the match.
    """
    start, end = span
    closing = text.find("-----", end, end + _LONGEST_KEY) if text.startswith("-----BEGIN", start) else -1
    return closing if closing >= 0 and text.startswith("-----END", closing) else end

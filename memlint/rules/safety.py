"""What should not be in a memory at all: credentials, text that only a model sees, and copies."""

from __future__ import annotations

import re
import unicodedata
from typing import TYPE_CHECKING

from memlint.model.document import Document
from memlint.model.finding import Fault, Pointer
from memlint.model.syntax import WHOLE_FILE
from memlint.parse.secrets import find_secrets
from memlint.rules.examples import memory
from memlint.rules.rule import Faults, StoreFaults, file_rule, store_rule

if TYPE_CHECKING:
    from memlint.analysis.view import StoreView
    from memlint.dialects.file import MemoryFile

_OVERRIDES = "\u202d\u202e"
_OPENERS = "\u202b\u2067"
# These move nothing in left-to-right text, and Windows and chat programs put them around what is copied.
_HARMLESS = "\u202a\u2066\u2068\u202c\u2069"
_DIRECTION = _OVERRIDES + _OPENERS + _HARMLESS
_TAGS = "\U000e0000-\U000e007f"
# A region's flag is a black flag, its code in tag characters, and a cancel tag.
_FLAG = "\U0001f3f4[\U000e0061-\U000e007a]{2}[\U000e0030-\U000e0039\U000e0061-\U000e007a]{1,4}\U000e007f"
_RUNBOOK = (
    "To restore the feed, stop the importer, copy last night's snapshot over the working table, "
    "replay the queue from the snapshot's offset, and start the importer again once the lag reads zero."
)


@file_rule(
    "secret",
    scope="text",
    # In two parts, so that scanners leave this file alone.
    bad=memory("database", body="Connect to postgres://app:" + "Vq7mK2x9Lw4T@db.internal/app."),
    good=memory("database", body="Connect to postgres://app:${DB_PASSWORD}@db.internal/app."),
)
def secret(file: MemoryFile) -> Faults:
    """A file, or its name, holds a token, a private key or a password.

    A memory is read into prompts and kept in git, so a credential in one is as good as published. Revoke it,
    and write down where the new one is kept instead.

    Tokens are known by their shape, and passwords and other keys by a random value after a name such as
    `password=`, or in a URL. Placeholders, variables and hashes are not secrets. Every text file below a
    store is searched. memlint shows nothing of a line that holds a secret, even with this rule off.
    """
    help = "revoke it, and say where the new one is kept instead"
    for found in file.secrets:
        yield Fault(
            found.span, f"{found.kind} is written out in plain text", help, f"{found.kind} {found.mark}"
        )
    for found in find_secrets(file.path):
        message = f"{found.kind} is written out in the file's name"
        yield Fault(WHOLE_FILE, message, "revoke it, and rename the file", f"{found.kind} {found.mark}")


@file_rule(
    "hidden-text",
    scope="markdown",
    bad=memory("deploys", body="Deploy on weekdays.\U000e0068\U000e0069"),
    good=memory("deploys", body="Deploy on weekdays."),
)
def hidden_text(file: MemoryFile) -> Faults:
    """A file has characters that make a model read something other than what a reviewer sees.

    Unicode tag characters are invisible, yet spell out text that a model follows. Bidirectional controls
    show a line in another order than it is stored in. Either can smuggle an instruction past review.

    Flag emoji are made of tag characters, and are fine. So are left-to-right embeddings and isolates, and
    right-to-left ones on a line that has such letters. An override never is.
    """
    text = file.text
    if text.isascii():
        return
    if any(control in text for control in _DIRECTION):
        yield from _reordered_lines(text)
    # Every tag character has this as its first half in UTF-16, which is quicker to look for than a range.
    if b"\xdb\x40" in text.encode("utf-16-be", "replace"):
        yield from _tag_runs(text)


def _tag_runs(text: str) -> Faults:
    # The hidden text is never decoded: an agent reads these messages.
    for match in re.finditer(f"{_FLAG}|(?P<run>[{_TAGS}]+)", text):
        if run := match["run"]:
            what = "tag character hides" if len(run) == 1 else "tag characters hide"
            yield Fault(
                match.span(),
                f"{len(run):,} invisible {what} text that a model reads and a reviewer does not",
                "delete what is hidden, and find out who wrote it",
                subject="tags",
            )


def _reordered_lines(text: str) -> Faults:
    start = 0
    for line in text.split("\n"):
        if not line.isascii() and (first := _first_misleading_control(line)):
            control = line[first.start()]
            end = max(map(line.rfind, _DIRECTION)) + 1
            yield Fault(
                (start + first.start(), start + end),
                f"U+{ord(control):04X} ({unicodedata.name(control).lower()}) "
                "can show this line in another order than a model reads it",
                "delete the bidirectional controls, and read the line again",
                subject=f"U+{ord(control):04X}",
            )
        start += len(line) + 1


def _first_misleading_control(line: str) -> re.Match[str] | None:
    """Find the first control character that hides or reorders text.

    Right-to-left text has a use for the openers.
    """
    if override := re.search(f"[{_OVERRIDES}]", line):
        return override
    opener = re.search(f"[{_OPENERS}]", line)
    if opener and not any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in set(line)):
        return opener
    return None


@store_rule(
    "duplicate-content",
    mutual=True,
    bad=memory("feed-restore", body=_RUNBOOK) | memory("restore-steps", body=_RUNBOOK),
    good=memory("feed-restore", body=_RUNBOOK) | memory("restore-steps", body="See [[feed-restore]]."),
)
def duplicate_content(view: StoreView) -> StoreFaults:
    """Two memories have the same body.

    Sooner or later one copy is corrected and the other is not, and the agent recalls whichever it finds
    first. Keep one, and link to it.

    Bodies of 30 words or more are compared, spacing and letter case aside. `memlint report` also lists
    memories that are nearly the same.
    """
    firsts: dict[bytes, Document] = {}
    for document in view.memories:
        if (
            document.substantial
            and (first := firsts.setdefault(document.body_digest, document)) is not document
        ):
            fault = Fault(
                WHOLE_FILE,
                f"the body is the same as that of {first.path}",
                "keep one of the two, and link to it",
                related=Pointer(first.path, WHOLE_FILE, "the first copy"),
                parts=(first.label, document.label),
            )
            yield document, fault

"""Finding credentials in text, and masking them so that nothing downstream ever holds one.

Every file passes through here, so the patterns in `secret_kinds` run only where a cheap look finds a cue.
"""

import re
from collections.abc import Iterator
from hashlib import sha256
from itertools import islice

from msgspec import Struct

from memlint.model.syntax import Span
from memlint.parse.secret_kinds import PRIVATE_KEY, TOKENS, URL_BASE64_PASSWORD, URL_PASSWORD, Kind

MASK = "•"

_WORD = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-+/"
_SHAPE = bytes(ord("w") if byte in _WORD else ord(" ") for byte in range(256))
# No token is shorter than this.
_LONG_WORD = b"w" * 20
# How far before a token its cue may stand.
_REACH = 40
# Each is a search through the whole text, and a short one might be part of an ordinary word.
_MOST_REPEATED = 100
_SHORTEST_REPEATED = 8
# Masking leaves a key's layout alone: its line breaks, real or escaped, and the marks of quotes and comments.
_NOT_LAYOUT = r"(?<!\\)(?!#+\s)[^\s>\\]+"


class Secret(Struct, array_like=True, gc=False):
    span: Span
    # Such as "GitHub token".
    kind: str
    # Four hex digits of a hash: enough to tell two secrets apart in a baseline.
    mark: str
    # How many of its first characters are no secret, as with `ghp_`.
    public: int = 0


def find_secrets(text: str) -> list[Secret]:
    """In order, and none inside another."""
    kinds = _cued_kinds(text)
    if not kinds:
        return []
    found = [secret for kind in kinds for secret in _matches(kind, text)]
    found += _repeats(text, found)
    found.sort(key=lambda secret: (secret.span[0], -secret.span[1]))
    apart: list[Secret] = []
    for secret in found:
        if not apart or secret.span[0] >= apart[-1].span[1]:
            apart.append(secret)
        elif secret.span[1] > apart[-1].span[1]:
            apart[-1].span = apart[-1].span[0], secret.span[1]
    return apart


def masked(text: str, secrets: list[Secret]) -> str:
    """`text` without its secrets. Every offset and line number stays as it was."""
    pieces: list[str] = []
    done = 0
    for secret in secrets:
        start, end = secret.span[0] + secret.public, secret.span[1]
        pieces += text[done:start], re.sub(_NOT_LAYOUT, lambda run: MASK * len(run[0]), text[start:end])
        done = end
    return "".join([*pieces, text[done:]])


def mask(text: str) -> str:
    return masked(text, find_secrets(text))


def _cued_kinds(text: str) -> list[Kind]:
    kinds = []
    if odd := _odd_words(text):
        kinds = [kind for cue, kind in _BY_CUE if cue in odd]
    if "@" in text and "://" in text:
        kinds += URL_PASSWORD, URL_BASE64_PASSWORD
    if "K" in text and "PRIVATE KEY" in text:
        kinds.append(PRIVATE_KEY)
    return kinds and list(dict.fromkeys(kinds))


def _odd_words(text: str) -> str:
    """The long words that are not plainly names or paths, each with what leads up to it, in lower case."""
    data = text.encode("ascii", "replace")
    find = data.translate(_SHAPE).find
    odd = []
    start = find(_LONG_WORD)
    while start >= 0:
        end = find(32, start)
        if end < 0:
            end = len(data)
        word = data[start:end]
        # A token has capitals, or else ends in a long unbroken run, give or take a mark of emphasis.
        if not word.islower() or word[-22:-2].isalnum():
            odd.append(data[max(start - _REACH, 0) : end])
        start = find(_LONG_WORD, end)
    return b" ".join(odd).lower().decode() if odd else ""


def _repeats(text: str, secrets: list[Secret]) -> list[Secret]:
    """A password that is known by its place, as in a URL, is as secret wherever else it stands."""
    bare = {text[slice(*secret.span)]: secret for secret in secrets if not secret.public}
    repeats = []
    for value, secret in islice(bare.items(), _MOST_REPEATED):
        at = text.find(value) if len(value) >= _SHORTEST_REPEATED else -1
        while at >= 0:
            repeats.append(Secret((at, at + len(value)), secret.kind, secret.mark))
            at = text.find(value, at + len(value))
    return repeats


def _matches(kind: Kind, text: str) -> Iterator[Secret]:
    for match in re.finditer(kind.pattern, text, re.ASCII):
        if not kind.is_placeholder(match):
            start, end = match.span("whole" if "whole" in match.re.groupindex else 0)
            mark = sha256(match["secret"].encode(errors="replace")).hexdigest()[:4]
            yield Secret((start, end), kind.name, mark, match.start("secret") - start)


_BY_CUE = [(cue, kind) for kind in TOKENS for cue in kind.cues]

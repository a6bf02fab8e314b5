"""Finding credentials in text, and masking them so that nothing downstream ever holds one.

Every file passes through here, so the patterns in `secret_kinds` run only where a cheap look finds a cue.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from hashlib import sha256
from itertools import accumulate, islice

from msgspec import Struct

from memlint.model.syntax import Span
from memlint.parse.named_secrets import KEYS, PASSWORDS, mentions_a_password, named_values
from memlint.parse.secret_kinds import PRIVATE_KEY, TOKENS, URL_PASSWORDS, Kind

MASK = "•"

# A text's shape has `a` for a small letter, `A` for a capital or a digit, and spaces between words.
_IN_WORDS = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+/"
_SHAPES = dict(zip(_IN_WORDS, b"a" * 26 + b"A" * 36 + b"____", strict=True))
_SHAPE = bytes(_SHAPES.get(byte, 32) for byte in range(256))
# Every token has one of these shapes in it, and few other words do.
_GENERATED = (b"aA", b"A" * 16)
_SHORTEST_TOKEN = 20
_HYPHEN, _BACKSLASH, _AT = b"-\\@"
_NAMES_OF_KEYS = (b"key", b"token", b"secret", b"bearer")
_MARKDOWN_ESCAPE = re.compile(r"\\(?=[_-])")
# A value's name says less about it than any `Kind` does.
_NAMED_RANK = 3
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
    # See `Kind.rank`.
    rank: int = 0


def find_secrets(text: str) -> list[Secret]:
    """The credentials in `text`, in order, and none inside another."""
    data = _ascii(text)
    found = _search(text, data)
    if _BACKSLASH in data:
        found += _search_unescaped(text)
    return _merged(found + _repeats(text, found)) if found else found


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
    """Mask the secrets in `text`, and nothing beside them. For a file's text, see `source_text`."""
    return masked(text, find_secrets(text))


def _ascii(text: str) -> bytes:
    """Bytes are quicker to search. Offsets stay the same."""
    return text.encode("ascii", "replace")


def _search(text: str, data: bytes) -> list[Secret]:
    kinds: list[Kind] = []
    names = [*PASSWORDS] if mentions_a_password(data) else []
    if odd := _odd_words(data):
        kinds += dict.fromkeys([kind for cue, kind in _BY_CUE if cue in odd])
        names += [name for name in KEYS if name.cue in odd]
        if b"PRIVATE KEY" in data:
            kinds.append(PRIVATE_KEY)
    if _AT in data:
        kinds += [kind for kind in URL_PASSWORDS if kind.cues[0].encode() in data]
    if not kinds and not names:
        return []
    found = [secret for kind in kinds for secret in _matches(kind, text)]
    for kind_name, (start, end) in named_values(text, names) if names else ():
        found.append(Secret((start, end), kind_name, _mark(text[start:end]), rank=_NAMED_RANK))
    return found


def _search_unescaped(text: str) -> Iterator[Secret]:
    """Editors write `ghp\\_…` to keep Markdown from seeing emphasis."""
    line_end = 0
    while escape := _MARKDOWN_ESCAPE.search(text, line_end):
        offset = text.rfind("\n", 0, escape.start()) + 1
        line_end = text.find("\n", offset) + 1 or len(text)
        pieces = _MARKDOWN_ESCAPE.split(text[offset:line_end])
        plain = "".join(pieces)
        # Where each backslash was taken out.
        gaps = list(accumulate(map(len, pieces[:-1])))
        for found in _search(plain, _ascii(plain)):
            start, hidden, end = (
                offset + at + bisect_left(gaps, at)
                for at in (found.span[0], found.span[0] + found.public, found.span[1])
            )
            yield Secret((start, end), found.kind, found.mark, hidden - start, found.rank + 1)


def _merged(found: list[Secret]) -> list[Secret]:
    """One secret for each run of those that overlap."""
    found.sort(key=lambda secret: (secret.span[0], -secret.span[1], secret.rank))
    apart = found[:1]
    for secret in found[1:]:
        last = apart[-1]
        if secret.span[0] >= last.span[1]:
            apart.append(secret)
            continue
        last.span = last.span[0], max(last.span[1], secret.span[1])
        if secret.rank < last.rank:
            last.kind, last.mark, last.rank = secret.kind, secret.mark, secret.rank
    return apart


def _odd_words(data: bytes) -> str:
    """The long words that may be generated, each with what leads up to it, in lower case."""
    shape = data.translate(_SHAPE)
    odd = set()
    for sign in _GENERATED:
        end = 0
        while (at := shape.find(sign, end)) >= 0:
            start = shape.rfind(32, 0, at) + 1
            if (end := shape.find(32, at)) < 0:
                end = len(data)
            if end - start >= _SHORTEST_TOKEN and not _is_name(data, start, end):
                odd.add(data[max(start - _REACH, 0) : end])
    return b" ".join(odd).lower().decode() if odd else ""


def _is_name(data: bytes, start: int, end: int) -> bool:
    """Tell a long name from a token.

    A token has capitals, or ends in a long unbroken run (emphasis aside), or is a UUID with a name.
    """
    word = data[start:end]
    if not word.islower() or word[-22:-2].isalnum():
        return False
    if word[-13] != _HYPHEN or word[-18] != _HYPHEN:
        return True
    lead = data[max(start - 16, 0) : start].lower()
    return not any(name in lead for name in _NAMES_OF_KEYS)


def _repeats(text: str, secrets: list[Secret]) -> list[Secret]:
    """Find the other places that have a known password.

    A password that is known by its place, as in a URL, is as secret wherever else it stands.
    """
    bare = {text[slice(*secret.span)]: secret for secret in secrets if not secret.public}
    repeats = []
    for value, secret in islice(bare.items(), _MOST_REPEATED):
        at = text.find(value) if len(value) >= _SHORTEST_REPEATED else -1
        while at >= 0:
            repeats.append(Secret((at, at + len(value)), secret.kind, secret.mark, 0, secret.rank))
            at = text.find(value, at + len(value))
    return repeats


def _matches(kind: Kind, text: str) -> Iterator[Secret]:
    for match in re.finditer(kind.pattern, text, re.ASCII):
        if not kind.is_placeholder(match):
            start, end = match.span("whole" if "whole" in match.re.groupindex else 0)
            yield Secret(
                (start, end), kind.name, _mark(match["secret"]), match.start("secret") - start, kind.rank
            )


def _mark(value: str) -> str:
    return sha256(value.encode(errors="replace")).hexdigest()[:4]


_BY_CUE = [(cue, kind) for kind in TOKENS for cue in kind.cues]

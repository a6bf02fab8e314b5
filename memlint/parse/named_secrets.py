"""Credentials that have no shape of their own, and are known by the name in front: `password=…`."""

import re
from collections.abc import Iterator

from msgspec import Struct

from memlint.model.syntax import Span
from memlint.parse.placeholders import is_random_value


class Name(Struct, frozen=True):
    kind: str
    # In lower case, as the text is searched. The pattern opens with it, and a literal is quick to find.
    cue: str
    # What follows the cue, with the group `value`.
    rest: str
    # What must come before the cue, as it is written.
    before: str = ""


# `=`, `:`, `=>`, a table's bar or "is", among quotes and emphasis.
_IS = r"""[ \t"'`*\]\\]{0,6}+(?:=>|:=|[:=|](?!=| ?"{2}| ?'')|(?<= )is:? )[ \t"'`*\\]{0,8}+"""
# A password ends where a connection string's value does, or a quotation.
_PASSWORD = r"(?P<value>[!#-&(-:=?-\[\]-_a-{}~]{8,128}+)"
_KEY = r"(?P<value>[\w+/~.-]{20,2000}+={0,2})(?![(\[])"
_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
# Only these make a credential of a `key`, or of a `token` that is a UUID. The last is as in `MAILER_KEY`.
_QUALIFIED = (
    r"(?i:api|access|secret|private|app|application|auth|account|admin|master|role|signing|encryption)"
    r"[ _.-]?$|(?<![a-z])[A-Z]{2}_$"
)
# Keys and tokens that open nothing.
_HARMLESS = (
    r"(?i)(?:pub|public|publishable|anon|site|page|next|continuation|cursor|[cx]srf|cache|gpg|idempotency)"
    r"(?:[ _.-]?[a-z]{1,8})?[ _.-]?$"
)
_PASS = re.compile(rb"pass(?:w|ph|(?<=_pass))").search
# From the rarer letter, which is quicker to look for.
_PWD = re.compile(rb"wd(?<=pwd)").search
_USER_OPTION = re.compile(rb"-u(?:ser)?[ =]").search

PASSWORDS = (
    Name("password", "pass", rf"(?:word|wd|phrase)(?:{_IS}| `|(?<=--password) [\"']?){_PASSWORD}"),
    Name("password", "pass", _IS + _PASSWORD, "[A-Z]_$"),
    Name("password", "pwd", _IS + _PASSWORD),
    # As in `curl -u user:password`.
    Name("password", "-u", rf"(?:ser)?[ =][\"']?[\w.@-]{{1,64}}+:{_PASSWORD}", r"\s-?$"),
)
KEYS = (
    Name("API key", "key", _IS + _KEY, _QUALIFIED),
    Name("access token", "token", f"{_IS}(?!{_UUID}){_KEY}"),
    Name("access token", "token", f"{_IS}(?={_UUID}){_KEY}", _QUALIFIED),
    Name("access token", "bearer", f" {_KEY}"),
    Name("access token", "authorization", f"{_IS}(?:basic|token|bot) {_KEY}"),
    Name("secret key", "secret", _IS + _KEY),
)


def mentions_a_password(data: bytes) -> bool:
    """Whether one of `PASSWORDS` might match: a quick look, since every file gets it."""
    lower = data.lower()
    return bool(_PASS(lower) or _PWD(lower) or _USER_OPTION(lower))


def named_values(text: str, names: list[Name]) -> Iterator[tuple[str, Span]]:
    """The kind and the place of each random value that one of `names` is given."""
    lower = text.encode("ascii", "replace").lower()
    for name in names:
        for match in re.finditer((name.cue + name.rest).encode(), lower):
            lead = text[max(match.start() - 24, 0) : match.start()]
            start, end = match.span("value")
            # Without a URL's next parameter, a sentence's punctuation, or prose that runs on in Chinese.
            value = re.split(r"&\w+=|[^!-~]", text[start:end], maxsplit=1)[0]
            value = value if value.endswith("...") else value.rstrip(".,:)]}*")
            is_named = re.search(name.before, lead) and not re.search(_HARMLESS, lead)
            if is_named and len(value) >= 8 and is_random_value(value):
                yield name.kind, (start, start + len(value))

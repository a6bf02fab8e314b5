"""The Lark grammars in `grammar/`.

A grammar with productions is used through its LALR parser, so Lark is imported when there is first something
to parse. Names and section labels are single tokens, which every memory has. Importing Lark takes longer than
checking a hundred memories, so they are matched with the regular expressions that Lark compiles them to.
Those are stored in `grammar/terminals.json`, under the digest of the grammar they came from.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any

import msgspec

from memlint.model.syntax import Span
from memlint.system.reading import digest
from memlint.system.resources import read_resource

if TYPE_CHECKING:
    from lark import Lark, Token

# From a text and the name of a production to its value, or to None if the text is no such thing.
Parse = Callable[[str, str], Any]


@cache
def parser(grammar: str, *starts: str, **options: Any) -> Lark:
    from lark import Lark

    return Lark(_source(grammar), parser="lalr", start=list(starts) or "start", **options)


def parser_of(grammar: str, values: object, *starts: str) -> Parse:
    """A parser that builds no tree: `values` has a method for each production, which gets its parts."""
    from lark import UnexpectedInput

    lark = parser(grammar, *starts, transformer=values)

    def parse(text: str, start: str) -> Any:
        try:
            return lark.parse(text, start)
        except UnexpectedInput:
            return None

    return parse


def span_of(token: Token, offset: int = 0) -> Span:
    """Where a token stands, given where the parsed text starts."""
    start = offset + (token.start_pos or 0)
    return start, start + len(token)


@cache
def terminal(grammar: str, name: str) -> re.Pattern[str]:
    return re.compile(_terminals(grammar)[name])


def compile_terminals(grammar: str) -> dict[str, str]:
    return {definition.name: definition.pattern.to_regexp() for definition in parser(grammar).terminals}


def grammar_digest(grammar: str) -> str:
    return digest(_source(grammar).encode()).hex()


@cache
def _terminals(grammar: str) -> dict[str, str]:
    stored = msgspec.json.decode(read_resource("grammar", "terminals.json"), type=dict[str, dict[str, str]])
    return stored.get(grammar_digest(grammar)) or compile_terminals(grammar)


def _source(grammar: str) -> str:
    return read_resource("grammar", f"{grammar}.lark")

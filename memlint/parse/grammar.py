"""The Lark grammars in `grammar/`.

A grammar that nests is used through its LALR `parser`. One that only lists terminals is used through the
regular expressions that Lark compiles them to. Importing Lark takes longer than checking a hundred
memories, so those are stored in `grammar/terminals.json`, under the digest of the grammar they came from.
"""

from __future__ import annotations

import re
from functools import cache
from typing import TYPE_CHECKING, Any

import msgspec

from memlint.system.reading import digest
from memlint.system.resources import read_resource

if TYPE_CHECKING:
    from lark import Lark


@cache
def parser(grammar: str, *starts: str, **options: Any) -> Lark:
    from lark import Lark

    return Lark(_source(grammar), parser="lalr", start=list(starts) or "start", **options)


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

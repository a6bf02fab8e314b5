"""Find names and their definitions in source code, by the shapes that most languages share."""

import re
from collections.abc import Callable
from functools import lru_cache
from string import ascii_letters, digits

_NOT_CODE = frozenset(
    "md mdx markdown rst txt adoc log lock sum csv tsv jsonl ndjson map snap svg patch diff"  # noqa: SIM905
    " ipynb po pdf png jpg jpeg gif webp ico mp3 mp4 mov wav zip gz tar jar whl woff woff2 ttf bin exe dll"
    " so onnx pt npy parquet".split()
)
_KEEP = f"{ascii_letters}{digits}_".encode()
_WORDS = bytes(byte if byte in _KEEP or byte > 127 else 32 for byte in range(256))
_KEYWORDS = (
    "def|defp|defn|defun|defmacro|defmodule|fn|fun|func|function|sub|proc|procedure|class|struct|enum|union|trait"
    "|interface|protocol|record|object|module|type|typealias|newtype|data|macro|macro_rules!|member|theorem|lemma"
)
_NO_TYPE = (
    "return|await|new|throw|yield|else|if|elif|while|for|with|assert|raise|case|match|not|and|or|in|import|do"
)


def is_code(path: str) -> bool:
    """Tell whether a file holds the project's code. No other file defines a name or keeps it alive."""
    name = path.rpartition("/")[2].lower()
    is_source = name.rpartition(".")[2] not in _NOT_CODE or name == "cmakelists.txt"
    return is_source and "/node_modules/" not in f"/{path}"


def names_in(path: str, data: bytes) -> set[bytes]:
    """List every word of a file, and its npm scripts and make targets as they are cited."""
    if b"\0" in data[:8000]:
        return set()
    names = set(data.translate(_WORDS).split())
    if runner := _runner(path):
        pattern = rb'"([\w:.-]+)"\s*:' if runner == "npm run" else rb"[\w.-]+"
        names.update(b"%b %b" % (runner.encode(), task) for task in re.findall(pattern, data))
    return names


def definition_line(path: str, data: bytes, name: str) -> int | None:
    """Find where the line starts on which a file defines `name`."""
    runner, _, word = name.rpartition(" ")
    if runner and runner != _runner(path):
        return None
    wanted, at = word.encode(), 0
    while (at := data.find(wanted, at)) >= 0:
        start = data.rfind(b"\n", max(at - 200, 0), at) + 1
        end = at + len(wanted)
        if start or at <= 200:
            # With a mark in the name's place, one compiled pattern serves every name.
            line = b"%b\0%b" % (data[start:at], data[end : end + 200].partition(b"\n")[0].rstrip())
            if _definition(runner, word.isupper())(line.removeprefix(b"\xef\xbb\xbf")):
                return start
        at = end
    return None


def _runner(path: str) -> str | None:
    name = path.rpartition("/")[2]
    if name == "package.json":
        return "npm run"
    return "make" if name.lower() in ("makefile", "gnumakefile") or name.endswith(".mk") else None


@lru_cache
def _definition(runner: str, is_constant: bool) -> Callable[[bytes], object]:
    if runner:
        return re.compile(rb'.*"\0"\s*:' if runner == "npm run" else rb"(?:[\w.-]+ )*\0[\w .-]*:(?!=)").match
    shapes = [
        rf"\s*\(?(?:[\w@()]+ )*?(?:{_KEYWORDS})\*? (?:\([^)]*\) |\w+[.:]|(?:rec|inline|private) )?\0(?!\w)",
        # A variable counts at the top level only: inside a function it is nobody's business.
        r"(?:[\w()]+ )*?(?:const|let|var|val|static|readonly|export|local) (?:mut |rec |inline )?\0(?!\w)",
        r"\0\s*(?::[^=]+)?(?:[:?]?=(?!=)|<-|::)",
        r"\s*#\s*define \0(?!\w)|typedef .*\W\0;|} \0;",
        # C, Java and their kin: types, the name, and parameters that no semicolon follows.
        rf"\s*(?!(?:{_NO_TYPE})\b)(?:[A-Za-z_][\w:<>,\[\]?*&]*+ )+[*&]*(?:\w+::)?\0(?:<.*>)?\([^;]*$",
        # A shell function, or a method without a keyword.
        r"\s*\0 ?\([^;()]*\)(?::[^;=]+)? ?\{$",
        r"(?i:\s*create (?:or replace )?(?:table|view|function|procedure|type) (?:if not exists )?)"
        r"[\w.\"]*?\0(?!\w)",
        r'(?:variable|output|module|resource "\w+") "\0"',
    ]
    if is_constant:
        shapes += [
            r"\s*(?:- )?(?:[A-Za-z][\w<>\[\]]* )*\0\s*(?:[:?]?=(?!=)|:(?!:))",
            r"\s*(?:ENV|ARG|- name:) \0(?!\w)",
            r"(?i:.*env(?:iron)?(?:\.get|::var|ironmentVariable)?)(?:\.|[(\[]\s*[\"'])\0(?!\w)",
        ]
    return re.compile("|".join(shapes).encode()).match

"""Where a text names a memory in a way that memlint cannot rewrite: in code, in prose or by a pattern."""

import posixpath
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from unicodedata import normalize

from msgspec import Struct

from memlint.operations.rename.search import KEY_LENGTH
from memlint.parse.links import is_markdown
from memlint.parse.quoting import link_destination
from memlint.system.paths import join, parent
from memlint.system.tree import Tree

_PATTERN_KEY = "*.md"
_FOLDER = re.compile(r"[/\\][\w.~@%${}/\\-]*").match  # in reversed text
_SUFFIX = re.compile(r"(?i:\.md)(?![_.]?[^\W_])").match
_GOES_ON = re.compile(r"[^\W_]|[_./-]+[\w*]").match
# `feedback_deploy_*`, `feedback_deploy_….md`, or a name that is wrapped over two lines.
_CUT_SHORT = re.compile(r"([\w-]+?)(?:[_-]?(?:…|\.\.\.)|[_-]\*|\*\.md|_[ \t]*\r?\n)").match


class Departure(Struct, frozen=True):
    """A memory that loses its path, its name or both."""

    path: str
    # None if it is retired.
    destination: str | None
    # Of its name and its file's stem, those by which it will no longer be known.
    names: frozenset[str]
    root: str


class MentionFinder:
    def __init__(self, departures: Iterable[Departure], tree: Tree) -> None:
        self._tree = tree
        self._moving: list[tuple[str, Departure]] = []
        # By key and the key's place in them: the spellings to look for, and whose each is.
        self._spellings: dict[str, dict[int, dict[str, list[tuple[Departure, str]]]]] = {}
        self._matching: dict[str, list[Departure]] = {}
        for one in departures:
            moves = one.destination != one.path
            if moves:
                self._moving.append((_stem(one.path), one))
            for name in {*filter(_is_distinctive, one.names), *([_stem(one.path)] if moves else [])}:
                for spelled in _spellings(name):
                    word = max(re.findall(r"[A-Za-z0-9][\w-]*", spelled, re.ASCII), key=len, default=spelled)
                    places = self._spellings.setdefault(word[:KEY_LENGTH], {})
                    places.setdefault(spelled.index(word), {}).setdefault(spelled, []).append((one, name))

    @property
    def keys(self) -> list[str]:
        """A text that mentions any of the memories has one of these."""
        return [*self._spellings, _PATTERN_KEY] if self._moving else list(self._spellings)

    def find(self, path: str, text: str, keys: Iterable[str]) -> Iterator[tuple[int, Departure]]:
        """Yield the offset of each mention in the file at `path`, which holds `keys`."""
        # Markdown may write `_` as `\_`. These are their offsets once the backslashes are gone.
        escapes = [found.start() - number for number, found in enumerate(re.finditer(r"\\_", text))]
        for start, one in self._find(path, text.replace("\\_", "_"), keys):
            yield start + bisect_left(escapes, start), one

    def _find(self, path: str, text: str, keys: Iterable[str]) -> Iterator[tuple[int, Departure]]:
        for key in keys:
            if key == _PATTERN_KEY:
                yield from self._patterns(path, text)
            for shift, spellings in self._spellings.get(key, {}).items():
                any_of = tuple(spellings)
                for start in _word_starts(text, key, shift):
                    for spelled in any_of if text.startswith(any_of, start) else ():
                        for one, name in spellings[spelled] if text.startswith(spelled, start) else ():
                            if self._means(one, name, path, text, start, start + len(spelled)):
                                yield start, one
                    if (cut := _CUT_SHORT(text, start)) and len(cut[1]) >= KEY_LENGTH:
                        yield from ((start, one) for one in self._matches(f"{cut[1]}?*"))

    def _means(self, one: Departure, name: str, path: str, text: str, start: int, end: int) -> bool:
        has_suffix = _SUFFIX(text, end) is not None
        if not has_suffix and _GOES_ON(text, end):
            return False
        folder = _folder_before(text, start)
        if name == _stem(one.path) and one.destination != one.path and (has_suffix or folder):
            file = folder + posixpath.basename(one.path)
            for base in (parent(path), one.root):
                if (meant := posixpath.normpath(join(base, file))) == one.path:
                    return True
                if self._tree.is_file(meant):
                    return False
            if folder and _may_be_in(folder, one.path):
                return has_suffix or _is_distinctive(name)
            # Even with a wrong folder, a distinctive name lets a reader find the file.
            is_renamed = _stem(one.destination or "") != name
            return is_renamed and has_suffix and (not folder or _is_distinctive(name))
        if has_suffix or name not in one.names or not _is_distinctive(name):
            return False
        # Two words with a hyphen are English, unless they stand in quotes.
        return "_" in name or name.count("-") > 1 or text[start - 1 : start] in ("`", '"', "'")

    def _patterns(self, path: str, text: str) -> Iterator[tuple[int, Departure]]:
        """Find the files that code reaches by a short pattern. In prose, one means no file in particular."""
        for star in re.finditer(re.escape(_PATTERN_KEY), "" if is_markdown(path) else text):
            before = re.match(r"[\w*-]*", text[max(star.start() - 255, 0) : star.start()][::-1])
            assert before
            start = star.start() - before.end()
            folder = _folder_before(text, start)
            for one in self._matches(before[0][::-1] + "*"):
                if folder.rstrip("/").rpartition("/")[2] == posixpath.basename(parent(one.path)) or (
                    not folder and parent(path) == parent(one.path)
                ):
                    yield start, one

    def _matches(self, pattern: str) -> list[Departure]:
        """List the files that match a pattern for stems, and will not."""
        if pattern not in self._matching:
            prefix = pattern.partition("*")[0].rstrip("?")
            self._matching[pattern] = [
                one
                for stem, one in self._moving
                if stem.startswith(prefix)
                and fnmatchcase(stem, pattern)
                # Once a file is retired, a pattern for its whole folder or type is still right.
                and not (
                    fnmatchcase(_stem(one.destination), pattern)
                    if one.destination
                    else len(prefix) < KEY_LENGTH
                )
            ]
        return self._matching[pattern]


def _word_starts(text: str, key: str, shift: int) -> Iterator[int]:
    """Yield each place, `shift` characters before the key, that is not within a longer name."""
    at = shift - 1
    while (at := text.find(key, at + 1)) >= 0:
        start = at - shift
        if not text[max(start - 2, 0) : start].removesuffix("_").removesuffix("-")[-1:].isalnum():
            yield start


def _stem(path: str) -> str:
    return path[path.rfind("/") + 1 : -3]


def _spellings(name: str) -> set[str]:
    from urllib.parse import quote

    escaped = (
        link_destination(name),
        quote(name, errors="surrogateescape"),
        name.replace(" ", "\\ "),
    )
    return {name, normalize("NFC", name), normalize("NFD", name), *escaped}


def _is_distinctive(name: str) -> bool:
    """Tell whether the name is no ordinary word or phrase."""
    return " " not in name and re.search(r"\w[_/-]\w", name) is not None


def _folder_before(text: str, start: int) -> str:
    found = _FOLDER(text[max(start - 255, 0) : start][::-1])
    return found[0][::-1].replace("\\", "/").lstrip("@") if found else ""


def _may_be_in(folder: str, path: str) -> bool:
    """Tell whether a folder as written may be the file's. Of `$ROOT/` or `../` that cannot be ruled out."""
    last = folder.rstrip("/").rpartition("/")[2]
    return last == posixpath.basename(parent(path)) or not re.fullmatch(r"\.?[\w-]+", last)

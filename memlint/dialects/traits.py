"""The signs by which dialects are told apart: mostly the keys that their files use."""

from collections import Counter
from functools import lru_cache

from msgspec import Struct

from memlint.parse.fences import find_fences, key_lines

# A file's traits are these bits.
FRONTMATTER, TYPED, IDENTIFIED, CARD, NOTE, LIFECYCLE, SAVED_BY_CLAUDE = (1 << bit for bit in range(7))


@lru_cache(maxsize=1024)
def traits_of(top: tuple[str, ...], under_metadata: tuple[str, ...] = ()) -> int:
    keys = {*top, *under_metadata}
    decays = bool(keys & {"tier", "relevance", "last_accessed"}) or keys >= {"description", "tags", "status"}
    signs = {
        TYPED: "type" in keys,
        IDENTIFIED: keys & {"name", "permalink", "tags"} or keys >= {"entity", "schema"},
        CARD: decays and not keys & {"name", "permalink"},
        NOTE: keys & {"permalink", "title"} and "name" not in keys,
        LIFECYCLE: keys & {"last-verified", "staleness-days", "max-lines", "depends-on"},
        SAVED_BY_CLAUDE: "originSessionId" in keys or "type" in under_metadata,
    }
    return FRONTMATTER + sum(trait for trait, shown in signs.items() if shown)


def guess_traits(text: str) -> int:
    """Guess a file's traits from the look of its frontmatter, without parsing it."""
    fences = find_fences(text)
    if fences is None:
        return 0
    lines = key_lines(text, fences)
    # A key whose line is indented is taken to be under `metadata`, if that is there.
    nested = {key for key, value in lines.items() if text[text.rfind("\n", 0, value.start) + 1] in " \t"}
    top = tuple(key for key in lines if key not in nested)
    return traits_of(top, tuple(sorted(nested)) if "metadata" in lines else ())


class Signs(Struct, frozen=True):
    """What a folder shows of its dialect."""

    # How many files have each set of traits.
    traits: Counter[int]
    has_registry: bool
    # The path passes through Claude Code's own folder.
    under_claude: bool

    def count(self, trait: int) -> int:
        return sum(count for bits, count in self.traits.items() if bits & trait)

    def share(self, trait: int) -> float:
        """Among the files that have frontmatter."""
        return self.count(trait) / max(self.count(FRONTMATTER), 1)

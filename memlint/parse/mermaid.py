"""What Mermaid takes, in any kind of diagram."""

import re

# Its own limits, which a diagram cannot raise.
_MAX_EDGES = 500
_MAX_CHARACTERS = 50_000


def too_large(diagram: str, edges: int) -> str | None:
    if edges > _MAX_EDGES:
        return f"{edges:,} edges, and Mermaid draws at most {_MAX_EDGES}"
    if len(diagram) > _MAX_CHARACTERS:
        return f"{len(diagram):,} characters, and Mermaid takes at most {_MAX_CHARACTERS:,}"
    return None


def label(text: str, keep: str = "") -> str:
    """`text` for use between quotes. `keep` is more punctuation that is harmless where it will stand.

    There is no backslash escape: what Mermaid could take for syntax or markup becomes a decimal entity.
    """
    risky = rf"[^\w ,./{re.escape(keep)}-]|(?<![^\W_])_|_(?![^\W_])|(?<=direction) "
    return re.sub(risky, _entity, " ".join(text.split()), flags=re.IGNORECASE) or "#32;"


def _entity(match: re.Match[str]) -> str:
    char = match[0]
    return char if char.isprintable() and not char.isascii() else f"#{ord(char)};"

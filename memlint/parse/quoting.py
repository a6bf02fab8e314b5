"""Writing text into YAML, Markdown and messages so that it stays text."""

import re

# What a YAML 1.1 or 1.2 reader would take for something other than text.
_TYPED = (
    r"(?i:~|null|true|false|yes|no|on|off|y|n|=|<<|[-+]?\.(?:inf|nan))|[-+.]?[0-9][0-9a-fA-FxXoTtZ_.:+ -]*"
)


def yaml_scalar(text: str, *, in_flow: bool = False) -> str:
    """`text` as a one-line scalar: plain where every reader takes it as typed, else quoted."""
    special = r": |:$| #|[,\[\]{}:?]" if in_flow else r": |:$| #"
    plain = (
        text[:1].isalnum()
        and text.isprintable()
        and not text.endswith(" ")
        and not re.search(special, text)
        and not re.fullmatch(_TYPED, text)
    )
    return text if plain else yaml_quoted(text)


def yaml_quoted(text: str) -> str:
    if text.isprintable() and "'" not in text and ('"' in text or "\\" in text):
        return f"'{text}'"
    return '"' + "".join(map(_yaml_escape, text)) + '"'


def _yaml_escape(char: str) -> str:
    if char in '"\\':
        return f"\\{char}"
    if char.isprintable():
        return char
    if char in "\n\t":
        return "\\n" if char == "\n" else "\\t"
    return f"\\u{ord(char):04X}" if ord(char) <= 0xFFFF else f"\\U{ord(char):08X}"


def markdown_text(text: str) -> str:
    """One line of Markdown that opens no link, HTML or code block. Whole code spans are kept."""
    return re.sub(
        r"(?<!`)(`[^`]+`)(?!`)|[\\\[\]<`]", lambda mark: mark[1] or f"\\{mark[0]}", " ".join(text.split())
    )


def link_destination(path: str) -> str:
    """A path as a Markdown link's destination. Letters of any script stay readable."""
    return re.sub(
        r"""[\s()<>\[\]\\%#?&:"'`|\x00-\x1f\x7f]""",
        lambda char: "".join(f"%{byte:02X}" for byte in char[0].encode()),
        path,
    )


def quoted(value: object, limit: int = 60) -> str:
    """A value from a file, for a message: in backticks, on one line, and cut if it is long."""
    text = str(value)
    if len(text) > limit:
        text = text[: limit - 1] + "…"
    return f"`{text}`" if text.isprintable() else f"`{' '.join(text.split())}`"


def listing(items: list[str], last: str = "and", most: int = 8) -> str:
    """`a, b and c`, or `a, b and 7 more`."""
    if len(items) > most:
        return f"{', '.join(items[:most])} {last} {len(items) - most:,} more"
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"

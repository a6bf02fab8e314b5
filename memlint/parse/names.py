"""The spellings that a name can be folded to."""

import re
from functools import lru_cache
from unicodedata import normalize

from memlint.parse.grammar import terminal

CJK = "\u3000-\u303f\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\uff00-\uffef"


def nfc(text: str) -> str:
    return text if text.isascii() else normalize("NFC", text)


def fold(name: str) -> str:
    """Without letter case and separators: `MeetingNote` and `meeting_note` are one."""
    return nfc(name).casefold().replace("-", "").replace("_", "").replace(" ", "")


def anchor_key(text: str) -> str:
    """Reduce a heading or a link's fragment to its letters and digits.

    GitHub's slugs and Obsidian's headings differ only in what they do with the rest.
    """
    return re.sub(r"[\W_]+", "", nfc(text).casefold())


def words(text: str) -> list[str]:
    """The lower-case ASCII words of a name in any script or style."""
    return re.findall(r"[a-z0-9]+", _split_camel_case(_ascii(text)).lower().replace("'", ""))


def kebab_case(text: str) -> str:
    """Join the words with `-`. `DeploySteps` is two words, while `GitHub` and `GraphQL` stay whole."""
    is_camel_case = re.fullmatch(r"[A-Za-z][a-z]{3,}(?:[A-Z][a-z]{3,})+", text)
    return "-".join(words(text if is_camel_case else text.lower()))


def keeps_its_words(text: str) -> bool:
    """Tell whether `kebab_case` only changes the spelling. It would lose another script, `C++` or a path."""
    plain = re.sub("[\u0300-\u036f]", "", normalize("NFD", text))
    return re.fullmatch(r"[A-Za-z0-9ßæøœłđÆØŒŁĐ\s_'’\"“”`.,:;!?()–—-]+", plain) is not None


def snake_case(text: str) -> str:
    return "_".join(words(text))


def tag_case(text: str) -> str:
    """Like `kebab_case`, but every script stays as it is, and so does `/`."""
    parts = map(terminal("names", "TAG_WORD").findall, _split_camel_case(text).lower().split("/"))
    return "/".join("-".join(part) for part in parts if part)


@lru_cache(maxsize=1024)
def slug(path: str) -> str:
    """A permalink: ASCII but for CJK, lower case, with `/` and `.` kept and other punctuation as `-`."""
    text, kept = path, ""
    if not text.isascii():
        kept = CJK
        text = re.sub(f"[^{CJK}]+", lambda run: _ascii(run[0]), nfc(text))
        text = re.sub("[\uff00-\uffef]", "", text)
        text = re.sub(f"(?<=[{CJK}])(?=[A-Za-z0-9])|(?<=[A-Za-z0-9])(?=[{CJK}])", "-", text)
    text = re.sub(f"[^a-z0-9/.{kept}]+", "-", _split_camel_case(text).lower().replace("'", ""))
    *folders, name = (part.strip("-") for part in text.split("/"))
    # Names of emoji alone would all come to the same nothing.
    return "/".join([*folders, name or path.rpartition("/")[2]])


def _split_camel_case(text: str) -> str:
    return text if text.islower() else re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "-", text)


def _ascii(text: str) -> str:
    if text.isascii():
        return text
    from anyascii import anyascii

    # anyascii would spell an emoji out, as `:rocket:`.
    return re.sub(r"[^\x00-\x7f]", lambda char: _unless_emoji(anyascii(char[0])), text)


def _unless_emoji(spelled: str) -> str:
    return "" if len(spelled) > 2 and spelled[0] == spelled[-1] == ":" else spelled

"""What memories and their files are called."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from memlint.analysis.view import StoreView
from memlint.dialects.file import MemoryFile
from memlint.model.document import Document
from memlint.model.finding import Fault, Pointer, SameCause
from memlint.model.fix import Move, Rename, SetValue
from memlint.model.syntax import WHOLE_FILE, Text
from memlint.parse.grammar import terminal
from memlint.parse.names import fold, kebab_case, keeps_its_words, nfc, snake_case, tag_case
from memlint.parse.quoting import quoted
from memlint.parse.secrets import MASK, find_secrets
from memlint.rules.examples import card, memory, page
from memlint.rules.rule import Faults, StoreFaults, file_rule, store_rule

_MOST_WORDS = 12
_FIELDS = ("description: How to ship", "type: reference")


@file_rule(
    "name-format",
    fix="unsafe",
    bad=page("reference_deploys.md", "name: Deploy Steps", *_FIELDS),
    good=page("reference_deploys.md", "name: deploy-steps", *_FIELDS),
)
def name_format(file: MemoryFile) -> Faults:
    """A name is not kebab-case.

    Other memories refer to this one by its exact name, and one spelling is easier to get right. The fix
    changes those references too. It is not offered for a sentence, nor where the fix would lose a word.
    """
    name = file.document.name
    if name and not terminal("names", "NAME").fullmatch(name.text):
        wanted = "" if MASK in name.text else kebab_case(name.text)
        is_sentence = len(name.text.split()) > _MOST_WORDS
        if is_sentence:
            help = "give it a short name, and move the rest to the description"
        else:
            help = f"rename it to {quoted(wanted, 100)}" if wanted else "use a to z and digits, joined by `-`"
        is_exact = (
            keeps_its_words(name.text) and not is_sentence and not re.search(r"\w\.[A-Za-z]", name.text)
        )
        edits = (Rename(wanted),) if wanted and is_exact else ()
        yield Fault(name.span, f"the name {quoted(name.text)} is not kebab-case", help, edits=edits)


@file_rule(
    "filename-format",
    fix="unsafe",
    bad=page("Deploy Steps.md", "name: deploy-steps", *_FIELDS),
    good=memory("deploy-steps"),
)
def filename_format(file: MemoryFile) -> Faults:
    """A file is not named `{type}_{topic}.md`, or is named for another type.

    A topic is lower-case letters and digits, joined by `_` or `-`. The fix is a `memlint mv`, so links and
    the index follow.
    """
    kind = file.valid("type")
    if kind is None:
        return
    name, prefix = file.document.file_name, _prefix(kind)
    if name.startswith(prefix) and terminal("names", "TOPIC_FILE").fullmatch(name, len(prefix)):
        return
    stem = kebab_case(file.document.stem).replace("-", "_")
    named_for = next((other for other in [kind, *file.schema.types] if stem.startswith(_prefix(other))), None)
    topic = stem.removeprefix(_prefix(named_for)) if named_for else stem
    wanted = f"{prefix}{topic or kebab_case(file.document.label).replace('-', '_')}.md"
    if named_for in (None, kind):
        message = f"the file's name is not `{prefix}{{topic}}.md`"
    else:
        message = f"the file is named for the type {quoted(named_for)}, and its `type` is {quoted(kind)}"
    # In another spelling, a token in the file's name would no longer be masked.
    if terminal("names", "TOPIC_FILE").fullmatch(wanted, len(prefix)) and not find_secrets(name):
        edits = (
            (Move(wanted),) if keeps_its_words(file.document.stem if topic else file.document.label) else ()
        )
        yield Fault(WHOLE_FILE, message, f"rename it to {quoted(wanted, 100)}", edits=edits)
    else:
        yield Fault(WHOLE_FILE, message)


@lru_cache(maxsize=256)
def _prefix(kind: str) -> str:
    return f"{snake_case(kind)}_"


@store_rule(
    "duplicate-name",
    mutual=True,
    minor_if=lambda view, _document, fault: fold(fault.subject) not in view.referred_to,
    bad=memory("deploys") | page("reference_shipping.md", "name: deploys", *_FIELDS),
    good=memory("deploys") | memory("shipping"),
)
def duplicate_name(view: StoreView) -> StoreFaults:
    """Two memories have the same name, or two notes the same permalink.

    A reference could mean either. It is taken to mean the first in path order, and each later file is
    reported. In `claude` it is an info while nothing refers to the name.
    """
    by_name = view.resolver.lookups.by_name
    if len(by_name) < len(view.memories):
        yield from _repeats(view, view.store.policy.name_field, lambda document: document.name)


@store_rule(
    "duplicate-title",
    mutual=True,
    bad=page("ada.md", "title: Ada") | page("people/ada-l.md", "title: Ada"),
    good=page("ada.md", "title: Ada (language)") | page("people/ada-l.md", "title: Ada Lovelace"),
)
def duplicate_title(view: StoreView) -> StoreFaults:
    """Two notes have the same title.

    Notes link to each other by title. A note without one is titled by its file's name, and counts only if
    the other note's title is written out.
    """
    for document, fault in _repeats(view, "title", lambda document: document.title):
        assert fault.related
        # A title that `#` cuts short is not the one that its author meant.
        pair = (None, fault.related.path)
        fault.yields_to = tuple(SameCause("truncated-value", "title", path) for path in pair)
        if fault.span != WHOLE_FILE or fault.related.span != WHOLE_FILE:
            yield document, fault


def _repeats(
    view: StoreView, field: str, text_of: Callable[[Document], Text | None]
) -> Iterator[tuple[Document, Fault]]:
    firsts: dict[str, tuple[Document, Text]] = {}
    for document in view.memories:
        if text := text_of(document):
            first, first_text = firsts.setdefault(nfc(text.text), (document, text))
            if first is not document:
                message = f"the {field} {quoted(text.text)} is also that of {first.path}"
                related = Pointer(first.path, first_text.span, "first used here")
                help = f"merge the two, or give this one another {field}"
                yield (
                    document,
                    Fault(text.span, message, help, text.text, related=related, parts=(text.text,)),
                )


@file_rule(
    "tag-format",
    fix="unsafe",
    bad=card("acme", tags="Hot Lead, renewal"),
    good=card("acme", tags="hot-lead, renewal"),
)
def tag_format(file: MemoryFile) -> Faults:
    """A tag is not in lower case with hyphens.

    Cards are found by searching for a tag, and a search finds one spelling.
    """
    tags = file.texts_of("tags")
    taken = {tag.text for tag in tags}
    for tag in tags:
        if tag.text != tag.text.lower() or not terminal("names", "TAG").fullmatch(tag.text):
            # Without its signs `C++` would mean something else.
            wanted = tag_case(tag.text) if re.fullmatch(r"#?[\w\s/.,&'-]+", tag.text) else ""
            message = f"the tag {quoted(tag.text)} is not in lower case with hyphens"
            fault = Fault(tag.span, message, subject=tag.text)
            if wanted in taken:
                fault.help = f"delete it: the card has {quoted(wanted)}"
            elif wanted:
                fault.help, fault.edits = f"write {quoted(wanted)}", (SetValue(tag.span, wanted),)
                taken.add(wanted)
            yield fault

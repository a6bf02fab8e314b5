"""Whether the fields are those of the dialect's JSON Schema."""

from functools import lru_cache

from memlint.dialects.file import MemoryFile
from memlint.model.finding import Fault, SameCause
from memlint.model.fix import Replace, SetValue
from memlint.model.syntax import WHOLE_FILE
from memlint.parse.fences import PROSE_KEYS
from memlint.parse.names import fold
from memlint.parse.quoting import quoted
from memlint.rules.examples import memory, page
from memlint.rules.rule import Faults, file_rule

_A = "reference_deploys.md"


@file_rule(
    "missing-field",
    bad=page(_A, "name: deploys", "type: reference"),
    good=memory("deploys"),
)
def missing_field(file: MemoryFile) -> Faults:
    """A required field is absent or empty.

    A memory needs `name`, `description` and `type`. A card needs `type`, `description`, `tags` and, unless it
    is a daily one, `status`.
    """
    for key in _missing(file):
        node = file.fields.get(key)
        typos = [
            SameCause("misspelled-field", typed) for typed, meant in _misspelled(file).items() if meant == key
        ]
        help = file.schema.advice_on(key, file.values)
        yield Fault(
            node.key_span if node else WHOLE_FILE,
            f"`{key}` is {'empty' if node else 'missing'}",
            f"{help}{file.dialect.how_to_exempt}" if help and key == "description" else help,
            key,
            yields_to=(*typos, SameCause("truncated-value", key)),
            cause=file.path,
        )


def _missing(file: MemoryFile) -> list[str]:
    if not file.violations:
        return []
    return [key for key, violation in file.violations.items() if violation.keyword == "required"]


@file_rule(
    "invalid-field",
    minor_if=lambda _view, _document, fault: fault.subject not in PROSE_KEYS,
    fix="safe",
    bad=page(_A, "name: deploys", "description: How to ship", "type: Reference", "created: 05/06/2026"),
    good=memory("deploys", "created: 2026-05-06"),
)
def invalid_field(file: MemoryFile) -> Faults:
    """A field has the wrong kind of value, or one that is not allowed.

    A value in the wrong letter case has a fix, and the other rules read it as meant. A date may be spelled in
    any way that has one reading: `05/06/2026` has two. In `claude` and `cards`, only a name or a description
    that cannot be read is an error.
    """
    for key in file.recased:
        if key not in file.violations and (node := file.fields.get(key)):
            meant = file.values[key]
            message = f"`{key}` must be written {quoted(meant)}, found {quoted(node.value)}"
            yield Fault(node.span, message, subject=key, edits=(SetValue(node.span, meant),))
    for key, violation in file.violations.items():
        if violation.keyword != "required":
            from memlint.validation.messages import describe

            message, help = describe(violation)
            node = file.fields.get(key)
            span = node.find(violation.path[1:]).span if node else WHOLE_FILE
            if isinstance(violation.found, dict | list) and violation.expected == "string":
                help = "if it is meant as text, put it in quotes"
            if key == "type" and violation.keyword == "enum":
                own = "add it to `types` in this store's `[[store]]` table of memlint.toml"
                help = f"{help} If it is a type of your own, {own}" if help else f"use one of those, or {own}"
            yield Fault(span, message, help, key, cause=message if violation.keyword == "enum" else "")


@file_rule(
    "misspelled-field",
    fix="unsafe",
    bad=memory("deploys", "last_verified: 2026-05-30"),
    good=memory("deploys", "last-verified: 2026-05-30"),
)
def misspelled_field(file: MemoryFile) -> Faults:
    """An unknown key nearly spells a known one that is absent.

    Unknown keys are allowed, so the field would be ignored without a word. Where the known field is required,
    this stands in for its `missing-field`, at that rule's level.
    """
    for typed, meant in _misspelled(file).items():
        span = file.fields[typed].key_span
        message = f"{quoted(typed)} is not a known field, so it is ignored"
        yield Fault(span, message, f"did you mean `{meant}`?", typed, (Replace(span, meant, adds=meant),))


def _misspelled(file: MemoryFile) -> dict[str, str]:
    return _near_misses(
        tuple(file.fields), file.schema.keys, file.dialect.other_keys, file.dialect.mistaken_keys
    )


@lru_cache(maxsize=1024)
def _near_misses(
    present: tuple[str, ...],
    known: tuple[str, ...],
    others: frozenset[str],
    mistaken: tuple[tuple[str, str], ...],
) -> dict[str, str]:
    absent = [key for key in known if key not in present]
    found = {}
    for typed in present:
        if typed not in known and typed not in others:
            meant = next(
                (key for key in absent if (typed, key) in mistaken or _nearly(fold(typed), fold(key))), None
            )
            if meant:
                absent.remove(meant)
                found[typed] = meant
    return found


def _nearly(typed: str, known: str) -> bool:
    edits = 1 if len(known) < 9 else 2
    if abs(len(typed) - len(known)) > edits or len(set(typed) ^ set(known)) > 2 * edits:
        return False
    # One letter changed makes another word of a short one: `name` and `game`, `tier` and `tree`.
    if len(known) <= 5 and len(typed) == len(known):
        return sorted(typed) == sorted(known) and sum(a != b for a, b in zip(typed, known, strict=True)) <= 2
    from rapidfuzz.distance import OSA

    return OSA.distance(typed, known) <= edits

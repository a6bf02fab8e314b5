"""Reading `memlint.toml` and `.memory-config.json`."""

import os
import re
from collections.abc import Iterable
from typing import Any, get_args

import msgspec
from msgspec import Struct
from msgspec.structs import fields, replace

from memlint.analysis.suggest import did_you_mean, unknown
from memlint.dialects import FOLDER_DIALECTS
from memlint.model.errors import MemlintError
from memlint.model.finding import SEVERITIES
from memlint.model.settings import NEVER, CardsConfig, Config, HouseRule, IndexLimits, Level, StoreConfig
from memlint.parse.names import fold
from memlint.parse.quoting import quoted
from memlint.parse.source import line_number
from memlint.rules.rule import BadRuleError
from memlint.rules.rule_set import RuleSet
from memlint.system.paths import absolute, join, parent, real, shown, upward
from memlint.system.tree import Tree

CONFIG_NAME = "memlint.toml"
CARDS_CONFIG_NAME = ".memory-config.json"


class ConfigFile(Struct, frozen=True):
    config: Config = Config()
    # None where there is no file, and the defaults apply.
    path: str | None = None
    text: str = ""
    rules: RuleSet = msgspec.field(default_factory=RuleSet)


def find_config(folder: str, top: str | None, tree: Tree | None = None) -> ConfigFile:
    """Read the nearest configuration, from `folder` up to `top`."""
    tree = tree or Tree()
    for above in upward(folder, top):
        if tree.exists(path := join(above, CONFIG_NAME)):
            return read_config(path, tree)
        if tree.exists(path := join(above, "pyproject.toml")) and "tool.memlint" in tree.text(path):
            found = read_config(path, tree, optional=True)
            if found.path:
                return found
    return ConfigFile()


def read_config(path: str, tree: Tree | None = None, *, optional: bool = False) -> ConfigFile:
    import tomllib

    path = absolute(path)
    text = (tree or Tree()).text(path)
    try:
        table: Any = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError, ValueError) as error:
        place = re.search(r" \(at line (\d+), column (\d+)\)$", str(error))
        where = f"{shown(path)}:{place[1]}:{place[2]}" if place else shown(path)
        raise MemlintError(
            f"{where}: not valid TOML: {str(error).removesuffix(place[0] if place else '')}"
        ) from None
    if os.path.basename(path) == "pyproject.toml" or "tool" in table:
        table = table["tool"].get("memlint") if isinstance(table.get("tool"), dict) else None
        if table is None and optional:
            return ConfigFile()
        if table is None:
            raise MemlintError(f"{shown(path)} has no [tool.memlint] table")
    try:
        _check_names(table)
        config = msgspec.convert(table, Config)
        rules = _rule_set(config)
        stores = tuple(_placed(store, parent(path)) for store in config.store)
    except _WrongWordError as error:
        raise MemlintError(f"{_place(path, text, error.word, error.rule)}: {error}") from None
    except msgspec.ValidationError as error:
        raise _wrong_value(path, text, error) from None
    baseline = config.baseline and absolute(os.path.join(parent(path), config.baseline))
    return ConfigFile(replace(config, store=stores, baseline=baseline), path, text, rules)


def read_cards_config(path: str, text: str) -> CardsConfig:
    try:
        config = msgspec.json.decode(text, type=CardsConfig, strict=False)
    except msgspec.ValidationError as error:
        raise _wrong_value(path, text, error) from None
    except (msgspec.DecodeError, RecursionError) as error:
        byte = re.search(r" \(byte (\d+)\)", str(error))
        line = text.encode()[: int(byte[1]) if byte else None].count(b"\n") + 1
        raise MemlintError(
            f"{shown(path)}:{line}: {str(error).removesuffix(byte[0] if byte else '')}"
        ) from None
    if not config.tiers.active <= config.tiers.warm <= config.tiers.cold:
        raise MemlintError(
            f"{_place(path, text, 'tiers')}: `tiers` must rise from active through warm to cold"
        )
    return config


def check_types(found: ConfigFile, types: set[str]) -> None:
    """Refuse a misspelled key in `[staleness-days]`. One that is like no type may be another store's."""
    known = {fold(kind) for kind in types}
    for key in found.config.staleness_days:
        if found.path and fold(key) not in known and did_you_mean(key, types):
            raise MemlintError(f"{_place(found.path, found.text, key)}: {unknown('type', key, types)}")


class _WrongWordError(Exception):
    def __init__(self, word: str, message: str, rule: int | None = None) -> None:
        """`rule` is the number of the `[[rule]]` table that has the word."""
        super().__init__(message)
        self.word = word
        self.rule = rule


def _rule_set(config: Config) -> RuleSet:
    try:
        rules = RuleSet(config.rule)
    except BadRuleError as error:
        raise _WrongWordError(error.key, str(error), error.number) from None
    for rule in config.rules:
        _check("rule", rule, rules)
    return rules


def _check_names(table: Any) -> None:
    """Refuse unknown keys and words.

    msgspec would refuse these too, but could not name the key or suggest what was meant.
    """
    if not isinstance(table, dict):
        return
    _check_keys(table, Config)
    _check_keys(table.get("index"), IndexLimits)
    for key in ("store", "rule"):
        if isinstance(table.get(key), dict):
            raise _WrongWordError(key, f"write `[[{key}]]`, with double brackets")
    for number, rule in enumerate(table["rule"] if isinstance(table.get("rule"), list) else ()):
        try:
            _check_keys(rule, HouseRule)
            if isinstance(rule, dict) and "severity" in rule:
                _check("severity", rule["severity"], SEVERITIES)
        except _WrongWordError as error:
            raise _WrongWordError(error.word, str(error), number) from None
    for store in table["store"] if isinstance(table.get("store"), list) else ():
        _check_keys(store, StoreConfig)
        if isinstance(store, dict) and "dialect" in store:
            _check("dialect", store["dialect"], FOLDER_DIALECTS)
    for rule, level in table["rules"].items() if isinstance(table.get("rules"), dict) else ():
        _check("level", level, get_args(Level), rule)
    for kind, days in (
        table["staleness-days"].items() if isinstance(table.get("staleness-days"), dict) else ()
    ):
        if type(days) is not int or days < NEVER:
            message = f"`staleness-days` for {quoted(kind)} must be a whole number of days, or -1 for never"
            raise _WrongWordError(kind, message)


def _check_keys(table: Any, struct: type[Struct]) -> None:
    for key in table if isinstance(table, dict) else ():
        _check("key", key, [field.encode_name for field in fields(struct)])


def _check(kind: str, word: Any, known: Iterable[str], at: str | None = None) -> None:
    if not isinstance(word, str) or word not in known:
        raise _WrongWordError(at or str(word), unknown(kind, str(word), known))


def _placed(store: StoreConfig, folder: str) -> StoreConfig:
    def place(path: str, exists: Any, kind: str) -> str:
        full = os.path.join(folder, os.path.expanduser(path))
        if not exists(full):
            raise _WrongWordError(path, f"there is no {kind} {quoted(path, 200)}")
        return real(full)

    return replace(
        store,
        path=place(store.path, os.path.isdir, "folder"),
        registries=store.registries and place(store.registries, os.path.isdir, "folder"),
        schema=store.schema and place(store.schema, os.path.isfile, "file"),
    )


def _wrong_value(path: str, text: str, error: msgspec.ValidationError) -> MemlintError:
    problem, _, at = str(error).partition(" - at `$.")
    key = re.sub(r"\[.*?\]|`", "", at)
    subject = f"{quoted(key)}: " if key else ""
    rule = int(number[1]) if (number := re.match(r"rule\[(\d+)\]", at)) else None
    return MemlintError(
        f"{_place(path, text, key.rpartition('.')[2], rule)}: {subject}{problem[0].lower()}{problem[1:]}"
    )


def _place(path: str, text: str, word: str, rule: int | None = None) -> str:
    """Find the first line that has the word outside a comment, since neither parser keeps positions."""
    tables = [
        found.start() for found in re.finditer(r"(?m)^[ \t]*\[\[ *(?:tool\.memlint\.)?rule *\]\]", text)
    ]
    start, end, place = max(text.find("tool.memlint"), 0), len(text), shown(path)
    if rule is not None and rule < len(tables):
        start, end = [*tables, end][rule : rule + 2]
    first = line_number(text, start)
    lines = list(enumerate(text[text.rfind("\n", 0, start) + 1 : end].split("\n"), first))
    # A line that sets the word comes before one that only has it in a value.
    for before in (r"\s*[\"']?", r"[^#\n]*?(?<![\w-])"):
        found = re.compile(rf"{before}{re.escape(word)}(?![\w-])")
        if number := next((number for number, line in lines if word and found.match(line)), None):
            return f"{place}:{number}"
    return place if rule is None else f"{place}:{first}"

"""A fault that stands: its rule is on, and nothing silences it."""

from collections.abc import Iterable

from msgspec import Struct

from memlint.analysis.view import StoreView
from memlint.config.files import unknown
from memlint.model.document import Document
from memlint.model.errors import MemlintError
from memlint.model.finding import Fault, Severity
from memlint.model.settings import Config
from memlint.rules import RULES
from memlint.system.paths import relative

# A finding's path from the root, its rule and its subject: what stays when lines move and days pass.
Identity = tuple[str, str, str]


class Report(Struct, gc=False):
    # Absolute paths: of the file, of the folder that a fault's pointer starts from, and of the root.
    path: str
    folder: str
    root: str
    fault: Fault
    severity: Severity

    @property
    def identity(self) -> Identity:
        place = self.folder if RULES[self.fault.rule].once_a_store else self.path
        return relative(place, self.root), self.fault.rule, self.fault.subject


class Verdict(Report, gc=False):
    """A report on a document of a store."""

    view: StoreView
    document: Document


class Selection(Struct, frozen=True):
    """The rules that the user asked for. With none selected, the configuration decides."""

    select: frozenset[str] = frozenset()
    ignore: frozenset[str] = frozenset()

    @classmethod
    def of(cls, select: Iterable[str] = (), ignore: Iterable[str] = ()) -> "Selection":
        """Each entry may list several rules, with commas."""
        return cls(_rules(select), _rules(ignore))

    def levels(self, dialect: str, config: Config) -> "Levels":
        defaults: dict[str, Severity] = {}
        configured: dict[str, Severity] = {}
        for rule in RULES.values():
            level = config.rules.get(rule.id)
            wanted = rule.id in self.select if self.select else level != "off"
            if wanted and dialect in rule.severities and rule.id not in self.ignore:
                defaults[rule.id] = rule.severities[dialect]
                if level is not None and level != "off":
                    configured[rule.id] = level
        return Levels(defaults, configured)


class Levels(Struct, frozen=True):
    # Of the rules that are on.
    defaults: dict[str, Severity]
    configured: dict[str, Severity]

    def reports(self, fault: Fault) -> bool:
        return fault.rule in self.defaults and fault.yields_to not in self.defaults

    def severity(self, fault: Fault) -> Severity:
        return self.configured.get(fault.rule) or fault.severity or self.defaults[fault.rule]


def _rules(entries: Iterable[str]) -> frozenset[str]:
    listed = [entries] if isinstance(entries, str) else entries
    names = [name.strip() for entry in listed for name in entry.split(",") if name.strip()]
    for name in names:
        if name not in RULES:
            raise MemlintError(unknown("rule", name, RULES))
    return frozenset(names)

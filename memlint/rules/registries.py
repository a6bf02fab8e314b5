"""Whether domains and owners are ones that the team has registered."""

from collections.abc import Callable

from memlint.analysis.suggest import Suggester
from memlint.analysis.view import StoreView
from memlint.model.document import Document
from memlint.model.finding import Fault
from memlint.model.fix import SetValue
from memlint.model.store import REGISTRY_FILES
from memlint.model.syntax import Text
from memlint.parse.names import nfc
from memlint.parse.quoting import quoted
from memlint.parse.secrets import MASK
from memlint.rules.examples import memory
from memlint.rules.rule import StoreFaults, store_rule

_VALUES: dict[str, Callable[[Document], list[Text]]] = {
    "domain": lambda document: document.domains,
    "owner": lambda document: [document.owner] if document.owner else [],
}
_DOMAINS = {"registries/domains.md": "- billing: invoices and refunds\n"}
_OWNERS = {"registries/owners.md": "- platform: the platform team\n"}


@store_rule(
    "unregistered-domain",
    fix="safe",
    bad=_DOMAINS | memory("refunds", "domain: [Billing]"),
    good=_DOMAINS | memory("refunds", "domain: [billing]"),
)
def unregistered_domain(view: StoreView) -> StoreFaults:
    """A domain is not in the registry `domains.md`.

    A value that differs only in letter case has a fix.
    """
    return _unregistered(view, "domain")


@store_rule(
    "unregistered-owner",
    fix="safe",
    bad=_OWNERS | memory("deploys", "owner: Platform"),
    good=_OWNERS | memory("deploys", "owner: platform"),
)
def unregistered_owner(view: StoreView) -> StoreFaults:
    """An owner is not in the registry `owners.md`.

    `memlint stale` groups by owner, so a stray one is a list that nobody reads. A value that differs only in
    letter case has a fix.
    """
    return _unregistered(view, "owner")


def _unregistered(view: StoreView, field: str) -> StoreFaults:
    registry = view.store.registries.get(field)
    if registry is None:
        return
    known, suggester, values = set(registry.values), Suggester(registry.values), _VALUES[field]
    for document in view.memories:
        for value in values(document):
            if value.text in known or nfc(value.text) in known or MASK in value.text:
                continue
            meant = registry.spelling(value.text)
            if meant != value.text:
                message = f"the {field} {quoted(value.text)} is registered as {quoted(meant)}"
                yield document, Fault(value.span, message, None, value.text, (SetValue(value.span, meant),))
            else:
                message = f"the {field} {quoted(value.text)} is not in {REGISTRY_FILES[field]}"
                help = suggester.hint(value.text) or "use a registered one, or add it there"
                yield document, Fault(value.span, message, help, value.text)


@store_rule(
    "missing-registry",
    once_a_store=True,
    bad=memory("deploys", "owner: platform"),
    good=_OWNERS | memory("deploys", "owner: platform"),
)
def missing_registry(view: StoreView) -> StoreFaults:
    """`domain` or `owner` is in use, and its registry is absent.

    Without one the values go unchecked. It is reported once a registry, on the first memory that uses the
    field.
    """
    for field, name in REGISTRY_FILES.items():
        if field not in view.store.registries:
            message = f"`{field}` is in use, and there is no registries/{name} to check it against"
            help = "`memlint init` writes one from the values in use"
            for document in view.memories:
                for value in _VALUES[field](document)[:1]:
                    yield document, Fault(value.span, message, help, field)

"""Leaving out the findings that a baseline file, or an earlier commit, already has."""

from collections import Counter
from collections.abc import Iterable, Mapping

from memlint.findings.identity import Identity, identity_of
from memlint.findings.run_rules import StoreFault, rules_of
from memlint.parse.names import nfc
from memlint.parse.secret_lines import withhold
from memlint.parse.secrets import mask
from memlint.system.paths import printable
from memlint.workspace.workspace import Workspace

Known = Counter[Identity]


def identities(
    workspace: Workspace,
    faults: Iterable[StoreFault],
    moved: Mapping[str, str] | None = None,
    renamed: Mapping[str, str] | None = None,
) -> Known:
    """Count what a ratchet remembers of these faults, under the paths and names that they have now."""
    known: Known = Counter()
    for one in faults:
        whole, parts = _identities(workspace, one, moved or {}, renamed or {})
        known.update(parts or [whole])
    return known


def without_known(workspace: Workspace, faults: Iterable[StoreFault], known: Known) -> list[StoreFault]:
    """Leave out the faults that are known.

    Of several faults with one identity, the later ones count as new.
    """
    left = known.copy()
    new = []
    for one in faults:
        whole, parts = _identities(workspace, one, {}, {})
        # A baseline may know a fault that has parts as a whole, and then covers it whatever they are.
        needed = Counter([whole] if left[whole] > 0 or not parts else parts)
        if any(left[identity] < count for identity, count in needed.items()):
            new.append(one)
        left.subtract(needed)
    return new


def _identities(
    workspace: Workspace, one: StoreFault, moved: Mapping[str, str], renamed: Mapping[str, str]
) -> tuple[Identity, list[Identity]]:
    """Give the fault's own identity, and that of each part, which belongs to the store."""
    view, document, fault = one
    store = view.store
    folder, path = (moved.get(place, place) for place in (store.path, store.path_of(document)))
    is_the_stores = rules_of(workspace, view)[fault.rule].once_a_store
    whole = identity_of(folder if is_the_stores else path, store.root, fault)
    place = identity_of(folder, store.root, fault)[0] if fault.parts else ""
    return _stored(*whole), [_stored(place, fault.rule, renamed.get(part, part)) for part in fault.parts]


def _stored(path: str, rule: str, subject: str) -> Identity:
    return mask(nfc(printable(path))), rule, withhold(mask(nfc(printable(subject))))

"""Whether `depends-on` and `supersedes` hold together."""

from collections import Counter

from memlint.analysis.dependencies import Cycle, Reference
from memlint.analysis.view import StoreView
from memlint.model.document import Document
from memlint.model.finding import Fault, Pointer, SameCause
from memlint.model.fix import SetValue
from memlint.model.syntax import WHOLE_FILE
from memlint.parse.names import nfc
from memlint.parse.quoting import quoted
from memlint.rules.examples import memory
from memlint.rules.rule import StoreFaults, store_rule

_LOOP_SHOWN = 8


@store_rule(
    "missing-dependency",
    bad=memory("deploys", "depends-on: [hsots]") | memory("hosts"),
    good=memory("deploys", "depends-on: [hosts]") | memory("hosts"),
)
def missing_dependency(view: StoreView) -> StoreFaults:
    """`depends-on` names a memory that does not exist.

    Either the name is misspelled, or the memory was deleted or renamed and what depended on it was not looked
    at again.
    """
    for reference in view.dependencies.depends_on:
        if reference.target is None:
            name = reference.written.text
            message = f"{quoted(reference.source.label)} depends on {quoted(name)}, which does not exist"
            help = view.names.hint(name) or "write that memory, or drop the dependency"
            superseded = SameCause("superseded-dependency", name)
            yield (
                reference.source,
                Fault(reference.written.span, message, help, name, yields_to=(superseded,)),
            )


@store_rule(
    "dependency-by-filename",
    fix="safe",
    bad=memory("deploys", "depends-on: [reference_hosts.md]") | memory("hosts"),
    good=memory("deploys", "depends-on: [hosts]") | memory("hosts"),
)
def dependency_by_filename(view: StoreView) -> StoreFaults:
    """`depends-on` or `supersedes` gives a file's name, not the memory's `name`.

    memlint follows it, but other tools do not, and it breaks when the file moves.
    """
    holders: Counter[str] = Counter()
    for reference in view.dependencies.depends_on + view.dependencies.supersedes:
        target, written = reference.target, reference.written
        if (
            target
            and target.name
            and target.name.text != written.text
            and reference.name != nfc(written.text)
        ):
            name = target.name.text
            holders = holders or Counter(nfc(one.name.text) for one in view.memories if one.name)
            # A shared name could mean the other file.
            edits = (SetValue(written.span, name),) if holders[nfc(name)] == 1 else ()
            message = f"{quoted(written.text)} is a file's name; that memory is named {quoted(name)}"
            yield reference.source, Fault(written.span, message, f"write {quoted(name)}", written.text, edits)


@store_rule(
    "dependency-cycle",
    bad=memory("deploys", "depends-on: [hosts]") | memory("hosts", "depends-on: [deploys]"),
    good=memory("deploys", "depends-on: [hosts]") | memory("hosts", body="See [[deploys]]."),
)
def dependency_cycle(view: StoreView) -> StoreFaults:
    """Memories depend on each other in a circle.

    None can be verified before the others. Each cycle is reported once, on its first file, with a
    shortest loop.
    """
    for cycle in view.dependencies.cycles:
        source = view.by_path[cycle.loop[0]]
        following = view.by_path[cycle.loop[1 % len(cycle.loop)]]
        written = next(name for name in source.depends_on if view.resolver.dependency(name.text) is following)
        message = (
            f"{quoted(source.label)} depends on itself"
            if following is source
            else f"dependencies form a cycle: {_shown(view, cycle)}"
        )
        if len(cycle.members) > len(cycle.loop):
            message += f" ({len(cycle.members):,} memories are involved)"
        members = tuple(sorted(view.by_path[path].label for path in cycle.members))
        yield (
            source,
            Fault(written.span, message, "drop one dependency, or make it a plain link", parts=members),
        )


def _shown(view: StoreView, cycle: Cycle) -> str:
    names = [view.by_path[path].label for path in cycle.loop[:_LOOP_SHOWN]]
    rest = [f"{len(cycle.loop) - _LOOP_SHOWN:,} more"] if len(cycle.loop) > _LOOP_SHOWN else []
    return " → ".join([*names, *rest, names[0]])


@store_rule(
    "superseded-exists",
    minor_if=lambda view, _document, fault: _is_put_away(view, fault),
    bad=memory("hosts-v2", "supersedes: hosts") | memory("hosts"),
    good=memory("hosts-v2", "supersedes: hosts"),
)
def superseded_exists(view: StoreView) -> StoreFaults:
    """A memory that another supersedes still exists.

    The agent can recall either. No fix deletes a memory: move over what still holds, then delete it. In
    `claude` it is an info if the index no longer leads to the old one.
    """
    cycles = view.dependencies.succession_cycles
    cycle_of = {member: cycle for cycle in cycles for member in cycle.members}
    for reference in view.dependencies.supersedes:
        source, target = reference.source, reference.target
        if target is None or target is source:
            continue
        rivals = view.dependencies.successors[reference.name][1:]
        conflicts = [SameCause("supersedes-conflict", reference.name, one.source.path) for one in rivals[:1]]
        if (cycle := cycle_of.get(source.path)) and target.path in cycle.members:
            conflicts.append(SameCause("supersedes-conflict", "loop", cycle.loop[0]))
        fault = Fault(
            reference.written.span,
            f"{quoted(source.label)} supersedes {quoted(target.label)}, which still exists",
            f"delete {target.path} once nothing in it is needed",
            reference.name,
            related=Pointer(
                target.path, target.name.span if target.name else WHOLE_FILE, "the superseded memory"
            ),
            yields_to=tuple(conflicts),
        )
        yield source, fault


def _is_put_away(view: StoreView, fault: Fault) -> bool:
    old = view.by_path.get(fault.related.path or "") if fault.related else None
    return old is not None and view.index is not None and not view.is_indexed(old)


@store_rule(
    "supersedes-conflict",
    bad=memory("hosts-eu", "supersedes: hosts") | memory("hosts-us", "supersedes: hosts"),
    good=memory("hosts-eu", "supersedes: hosts") | memory("hosts-us"),
)
def supersedes_conflict(view: StoreView) -> StoreFaults:
    """It is unclear which memory is the current one.

    A memory supersedes itself, two supersede the same name, or several supersede each other in a loop.
    """
    dependencies = view.dependencies
    for reference in dependencies.supersedes:
        if reference.target is reference.source:
            help = "name the memory that it replaces, or leave the field empty"
            yield (
                reference.source,
                Fault(
                    reference.written.span,
                    f"{quoted(reference.name)} supersedes itself",
                    help,
                    reference.name,
                ),
            )
    for name, (first, *later) in dependencies.successors.items():
        for reference in later:
            message = f"{quoted(name)} is also superseded by {quoted(first.source.label)}"
            related = Pointer(first.source.path, first.written.span, "the other successor")
            fault = Fault(reference.written.span, message, "keep one successor", name, related=related)
            yield reference.source, fault
    for cycle in dependencies.succession_cycles:
        source, following = view.by_path[cycle.loop[0]], view.by_path[cycle.loop[1]]
        written = next(name for name in source.supersedes if view.resolver.dependency(name.text) is following)
        message = f"memories supersede each other in a loop: {_shown(view, cycle)}"
        yield (
            source,
            Fault(
                written.span,
                message,
                "keep `supersedes` on the current one only",
                "loop",
                parts=tuple(sorted(view.by_path[path].label for path in cycle.members)),
            ),
        )


@store_rule(
    "superseded-dependency",
    fix="unsafe",
    bad=memory("deploys", "depends-on: [hosts]") | memory("hosts-v2", "supersedes: hosts"),
    good=memory("deploys", "depends-on: [hosts-v2]") | memory("hosts-v2", "supersedes: hosts"),
)
def superseded_dependency(view: StoreView) -> StoreFaults:
    """`depends-on` names a memory that another has replaced.

    The fix names the successor instead. It is unsafe, since what depended on the old memory may not follow
    from the new one.
    """
    successors = view.dependencies.successors
    if not successors:
        return
    edges = {(one.source.path, one.target.path) for one in view.dependencies.depends_on if one.target}
    looped = {member for cycle in view.dependencies.succession_cycles for member in cycle.members}
    for reference in view.dependencies.depends_on:
        if (claims := successors.get(reference.name)) and claims[0].source.path not in looped:
            fault = _superseded(reference, claims, edges)
            if fault.edits and not _can_depend(view, reference.source, claims[0].source):
                fault.edits = ()
            yield reference.source, fault


def _can_depend(view: StoreView, source: Document, successor: Document) -> bool:
    """Tell whether the successor's name leads to it, and closes no cycle."""
    cycles = view.dependencies.cycles_through_successors
    closes_cycle = any({source.path, successor.path} <= cycle.members for cycle in cycles)
    return view.resolver.dependency(successor.label) is successor and not closes_cycle


def _superseded(reference: Reference, claims: list[Reference], edges: set[tuple[str, str]]) -> Fault:
    source, written, successor = reference.source, reference.written, claims[0].source
    related = Pointer(successor.path, claims[0].written.span, "superseded here")
    dependency = f"{quoted(source.label)} depends on {quoted(written.text)}"
    message = f"{dependency}, which {quoted(successor.label)} supersedes"
    fault = Fault(written.span, message, "drop the dependency", written.text, related=related)
    if successor is not source and (source.path, successor.path) not in edges:
        fault.help = f"depend on {quoted(successor.label)} instead"
        fault.edits = (SetValue(written.span, successor.label),) if len(claims) == 1 else ()
    return fault

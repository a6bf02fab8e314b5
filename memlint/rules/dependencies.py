"""Whether `depends-on` and `supersedes` hold together."""

from memlint.analysis.dependencies import Cycle, Reference
from memlint.analysis.view import StoreView
from memlint.model.finding import Fault, Pointer
from memlint.model.fix import SetValue
from memlint.model.syntax import WHOLE_FILE
from memlint.parse.names import nfc
from memlint.parse.quoting import quoted
from memlint.rules.examples import memory
from memlint.rules.rule import ERROR, WARNING, Severities, StoreFaults, store_rule

_ERRORS: Severities = {"governed": ERROR, "claude": ERROR}
_LOOP_SHOWN = 8


@store_rule(
    "missing-dependency",
    severities=_ERRORS,
    bad=memory("deploys", "depends-on: [hsots]") | memory("hosts"),
    good=memory("deploys", "depends-on: [hosts]") | memory("hosts"),
)
def missing_dependency(view: StoreView) -> StoreFaults:
    """`depends-on` names a memory that does not exist.

    Either the name is misspelled, or the memory was deleted or renamed and what rested on it was not looked
    at again.
    """
    for reference in view.dependencies.depends_on:
        if reference.target is None:
            name = reference.written.text
            message = f"it depends on {quoted(name)}, and no memory has that name"
            yields_to = "superseded-dependency" if reference.name in view.dependencies.successors else None
            help = view.names.hint(name)
            yield reference.source, Fault(reference.written.span, message, help, name, yields_to=yields_to)


@store_rule(
    "dependency-by-filename",
    severities={"governed": WARNING, "claude": WARNING},
    fix="safe",
    bad=memory("deploys", "depends-on: [reference_hosts.md]") | memory("hosts"),
    good=memory("deploys", "depends-on: [hosts]") | memory("hosts"),
)
def dependency_by_filename(view: StoreView) -> StoreFaults:
    """`depends-on` or `supersedes` gives a file's name, not the memory's `name`.

    memlint follows it, but other tools do not, and it breaks when the file moves.
    """
    for reference in view.dependencies.depends_on + view.dependencies.supersedes:
        target, written = reference.target, reference.written
        if (
            target
            and target.name
            and target.name.text != written.text
            and reference.name != nfc(written.text)
        ):
            name = target.name.text
            # With the name shared, writing it would lead to the other file.
            fix = SetValue(written.span, name) if view.resolver.dependency(name) is target else None
            message = f"{quoted(written.text)} is a file's name; that memory is named {quoted(name)}"
            yield reference.source, Fault(written.span, message, f"write {quoted(name)}", written.text, fix)


@store_rule(
    "dependency-cycle",
    severities=_ERRORS,
    bad=memory("deploys", "depends-on: [hosts]") | memory("hosts", "depends-on: [deploys]"),
    good=memory("deploys", "depends-on: [hosts]") | memory("hosts", body="See [[deploys]]."),
)
def dependency_cycle(view: StoreView) -> StoreFaults:
    """Memories depend on each other in a circle.

    None can be verified before the others. A knot of them is reported once, on its first file, with a
    shortest loop.
    """
    for knot in view.dependencies.cycles:
        source = view.by_path[knot.loop[0]]
        following = view.by_path[knot.loop[1 % len(knot.loop)]]
        written = next(name for name in source.depends_on if view.resolver.dependency(name.text) is following)
        message = (
            "it depends on itself"
            if following is source
            else f"dependencies form a cycle: {_shown(view, knot)}"
        )
        if len(knot.members) > len(knot.loop):
            message += f" (in a knot of {len(knot.members):,} memories)"
        yield source, Fault(written.span, message, "drop one dependency, or make it a plain link")


def _shown(view: StoreView, knot: Cycle) -> str:
    names = [view.by_path[path].label for path in knot.loop[:_LOOP_SHOWN]]
    rest = [f"{len(knot.loop) - _LOOP_SHOWN:,} more"] if len(knot.loop) > _LOOP_SHOWN else []
    return " → ".join([*names, *rest, names[0]])


@store_rule(
    "superseded-exists",
    severities=_ERRORS,
    bad=memory("hosts-v2", "supersedes: hosts") | memory("hosts"),
    good=memory("hosts-v2", "supersedes: hosts"),
)
def superseded_exists(view: StoreView) -> StoreFaults:
    """A memory that another supersedes still exists.

    The agent can recall either. No fix deletes a memory: move over what still holds, then delete it.
    """
    knots = view.dependencies.succession_cycles
    knot_of = {member: knot for knot in knots for member in knot.members}
    for reference in view.dependencies.supersedes:
        source, target = reference.source, reference.target
        if target is None or target is source:
            continue
        looped = source.path in knot_of and target.path in knot_of[source.path].members
        contested = len(view.dependencies.successors[reference.name]) > 1
        fault = Fault(
            reference.written.span,
            f"it supersedes {quoted(target.label)}, which still exists",
            f"delete {target.path} once nothing in it is needed",
            reference.name,
            related=Pointer(
                target.path, target.name.span if target.name else WHOLE_FILE, "the superseded memory"
            ),
            yields_to="supersedes-conflict" if looped or contested else None,
        )
        yield source, fault


@store_rule(
    "supersedes-conflict",
    severities=_ERRORS,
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
                Fault(reference.written.span, "it supersedes itself", help, reference.name),
            )
    for name, (first, *later) in dependencies.successors.items():
        for reference in later:
            message = f"{quoted(name)} is also superseded by {quoted(first.source.label)}"
            related = Pointer(first.source.path, first.written.span, "the other successor")
            fault = Fault(reference.written.span, message, "keep one successor", name, related=related)
            yield reference.source, fault
    for knot in dependencies.succession_cycles:
        source, following = view.by_path[knot.loop[0]], view.by_path[knot.loop[1]]
        written = next(name for name in source.supersedes if view.resolver.dependency(name.text) is following)
        message = f"memories supersede each other in a loop: {_shown(view, knot)}"
        yield source, Fault(written.span, message, "keep `supersedes` on the current one only", "loop")


@store_rule(
    "superseded-dependency",
    severities=_ERRORS,
    fix="unsafe",
    bad=memory("deploys", "depends-on: [hosts]") | memory("hosts-v2", "supersedes: hosts"),
    good=memory("deploys", "depends-on: [hosts-v2]") | memory("hosts-v2", "supersedes: hosts"),
)
def superseded_dependency(view: StoreView) -> StoreFaults:
    """`depends-on` names a memory that another has replaced.

    The fix names the successor instead. It is unsafe, since what rested on the old memory may not follow
    from the new one.
    """
    successors = view.dependencies.successors
    if not successors:
        return
    edges = {(one.source.path, one.target.path) for one in view.dependencies.depends_on if one.target}
    looped = {member for knot in view.dependencies.succession_cycles for member in knot.members}
    for reference in view.dependencies.depends_on:
        if (claims := successors.get(reference.name)) and claims[0].source.path not in looped:
            yield reference.source, _superseded(reference, claims, edges)


def _superseded(reference: Reference, claims: list[Reference], edges: set[tuple[str, str]]) -> Fault:
    source, written, successor = reference.source, reference.written, claims[0].source
    related = Pointer(successor.path, claims[0].written.span, "superseded here")
    message = f"it depends on {quoted(written.text)}, which {quoted(successor.label)} supersedes"
    fault = Fault(written.span, message, "drop the dependency", written.text, related=related)
    if successor is not source and (source.path, successor.path) not in edges:
        fault.help = f"depend on {quoted(successor.label)} instead"
        fault.fix = SetValue(written.span, successor.label) if len(claims) == 1 else None
    return fault

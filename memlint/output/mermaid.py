"""The memory graph as a Mermaid flowchart."""

from memlint.model.document import LINKS_TO
from memlint.output.marks import COLOURS, caption, marks_of
from memlint.output.terminal import visible
from memlint.parse import mermaid
from memlint.queries.graph import DEPENDS_ON, Graph


def render(graph: Graph) -> str:
    # Generated ids, since `end`, `graph` and `style` are keywords.
    ids = {node.id: f"n{number}" for number, node in enumerate(graph.nodes)}
    lines = ["flowchart LR"]
    used = set()
    for node in graph.nodes:
        marks = marks_of(node)
        used.update(marks[:1])
        label = "<br>".join(map(_text, caption(node)))
        lines.append(f'  {ids[node.id]}["{label}"]' + (f":::{marks[0]}" if marks else ""))
    for edge in graph.edges:
        arrow = {DEPENDS_ON: "-->", LINKS_TO: "-.->"}.get(edge.kind) or f'-->|"{_text(edge.kind)}"|'
        lines.append(f"  {ids[edge.source]} {arrow} {ids[edge.target]}")
    for mark, (fill, stroke) in COLOURS.items():
        if mark in used:
            dashes = ",stroke-dasharray:4 3" if mark == "missing" else ""
            lines.append(f"  classDef {mark} fill:{fill},stroke:{stroke},color:#1f2328{dashes}")
    if cyclic := [str(number) for number, edge in enumerate(graph.edges) if edge.cyclic]:
        lines.append(f"  linkStyle {','.join(cyclic)} stroke:{COLOURS['cyclic'][1]},stroke-width:2px")
    return "\n".join(lines) + "\n"


def _text(text: str) -> str:
    return mermaid.label(visible(text))

"""The memory graph in Graphviz's DOT."""

from memlint.model.document import LINKS_TO
from memlint.output.marks import COLOURS, caption, marks_of
from memlint.output.terminal import visible
from memlint.queries.graph import DEPENDS_ON, Graph, GraphEdge, GraphNode

_HEAD = """\
digraph "memory" {
  rankdir="LR"
  node [shape="box" style="rounded,filled" fillcolor="white" color="#57606a" fontname="Helvetica"]
  edge [color="#57606a" arrowsize="0.7" fontname="Helvetica" fontsize="11" fontcolor="#57606a"]"""


def render(graph: Graph) -> str:
    nodes = [f'  "{_text(node.id)}" [{_attributes(_node(node))}]' for node in graph.nodes]
    edges = [
        f'  "{_text(edge.source)}" -> "{_text(edge.target)}" [{_attributes(_edge(edge))}]'
        for edge in graph.edges
    ]
    return "\n".join([_HEAD, *nodes, *edges, "}"]).replace(" []\n", "\n") + "\n"


def _node(node: GraphNode) -> dict[str, str]:
    attributes = {"label": "\\n".join(map(_label, caption(node)))}
    if marks := marks_of(node):
        attributes["fillcolor"], attributes["color"] = COLOURS[marks[0]]
    return attributes | ({"style": "rounded,filled,dashed"} if node.missing else {})


def _edge(edge: GraphEdge) -> dict[str, str]:
    attributes = {"color": COLOURS["cyclic"][1], "penwidth": "2"} if edge.cyclic else {}
    if edge.kind == LINKS_TO:
        return {"style": "dashed", "color": "#afb8c1"}
    return attributes if edge.kind == DEPENDS_ON else {"label": _label(edge.kind[:80]), **attributes}


def _attributes(attributes: dict[str, str]) -> str:
    return " ".join(f'{key}="{value}"' for key, value in attributes.items())


def _label(text: str) -> str:
    """Graphviz decodes entities in a label."""
    return _text(text.replace("&", "&amp;"))


def _text(text: str) -> str:
    # Graphviz refuses a string of more than 16,384 bytes.
    return visible(text[:2000]).replace("\\", "\\\\").replace('"', '\\"')

"""How a drawing of the graph marks a node: in words as well as in colour."""

from memlint.queries.graph import GraphNode

# Fill and outline.
COLOURS = {
    "missing": ("#f6f8fa", "#6e7781"),
    "cyclic": ("#ffebe9", "#cf222e"),
    "stale": ("#fff1c2", "#9a6700"),
}


def marks_of(node: GraphNode) -> list[str]:
    """The first decides the colour."""
    applies = {"missing": node.missing, "cyclic": node.cyclic, "stale": node.status == "stale"}
    return [mark for mark in COLOURS if applies[mark]]


def caption(node: GraphNode) -> list[str]:
    """The lines of a node's label."""
    name = node.name if len(node.name) <= 80 else node.name[:79] + "…"
    return [name, ", ".join(marks)] if (marks := marks_of(node)) else [name]

"""The memory graph as GraphML."""

import re

import networkx

from memlint.output.terminal import UNSAFE
from memlint.queries.graph import Graph


def render(graph: Graph) -> str:
    body = "\n".join(networkx.generate_graphml(graph.to_networkx(), named_key_ids=True))
    # XML cannot hold most control characters, even as references.
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + re.sub(f"[{UNSAFE}\ufffe\uffff]", "�", body) + "\n"

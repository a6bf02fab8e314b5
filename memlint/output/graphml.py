"""The memory graph as GraphML."""

import re
from typing import Any
from xml.etree import ElementTree

import networkx
from networkx.readwrite.graphml import GraphMLWriter

from memlint.output.terminal import UNSAFE
from memlint.queries.graph import Graph


def render(graph: Graph) -> str:
    # GraphML allows no `/` or space in an id, so the nodes are numbered.
    by_path: Any = graph.to_networkx()
    numbered = networkx.convert_node_labels_to_integers(by_path, label_attribute="path")
    root = GraphMLWriter(numbered, named_key_ids=True).xml
    _correct(root)
    ElementTree.indent(root)
    body = ElementTree.tostring(root, encoding="unicode")
    # A line that starts with `::` is a command to a CI runner, so a value stays on one line.
    body = re.sub("<data [^<]*", lambda data: data[0].replace("\n", "&#10;"), body)
    # XML cannot hold most control characters, even as references.
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + re.sub(f"[{UNSAFE}\ufffe\uffff]", "�", body) + "\n"


def _correct(root: ElementTree.Element) -> None:
    """Make networkx's output valid GraphML.

    networkx gives a node's and an edge's key of one name the same id, and writes Python's `True`.
    """
    booleans = {key.get("id") for key in root.iterfind("key[@attr.type='boolean']")}
    for data in root.iter("data"):
        if data.get("key") in booleans:
            data.text = str(data.text).lower()
    for key in root.iterfind("key[@for='edge'][@id='cyclic']"):
        key.set("id", "cyclic-edge")
    for data in root.iterfind("graph/edge/data[@key='cyclic']"):
        data.set("key", "cyclic-edge")

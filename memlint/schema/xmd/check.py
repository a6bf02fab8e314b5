"""Every check on an XMD file."""

from memlint.model.finding import Fault
from memlint.model.syntax import Node
from memlint.parse.secrets import mask
from memlint.schema.source import FaultySchemaError, parse_schema_text, repeated_keys
from memlint.schema.xmd.advice import check_advice
from memlint.schema.xmd.consistency import check_consistency
from memlint.schema.xmd.names import check_names
from memlint.schema.xmd.outline import declarations, respell_booleans
from memlint.schema.xmd.structure import check_structure

_ERRORS = frozenset({"xmd-structure", "xmd-name", "xmd-value", "xmd-reference"})


def check_xmd(text: str) -> list[Fault]:
    """The faults of the file, each with its rule."""
    try:
        tree = parse_schema_text(mask(text))
    except FaultySchemaError as error:
        error.faults[0].rule = "xmd-structure"
        return error.faults
    root = tree.root or Node(None, 0, 0)
    return repeated_keys(tree) + _faults(root, with_advice=True)


def xmd_errors(root: Node) -> list[Fault]:
    """The faults that keep the file from being compiled. Its booleans are new_target in place."""
    return [fault for fault in _faults(root, with_advice=False) if fault.rule in _ERRORS]


def _faults(root: Node, *, with_advice: bool) -> list[Fault]:
    declared = list(declarations(root))
    respell_booleans(declared)
    faults = [*check_structure(root, declared), *check_names(declared), *check_consistency(root, declared)]
    return [*faults, *check_advice(root, declared)] if with_advice else faults

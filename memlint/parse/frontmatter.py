"""The YAML block at the top of a Markdown file."""

from msgspec import Struct

from memlint.model.syntax import Node, Text
from memlint.parse.fences import Fences, find_fences
from memlint.parse.repair import repair
from memlint.parse.yaml_tree import RepeatedKey, YamlError, YamlTree, parse_yaml

MAX_SIZE = 256 * 1024


class Frontmatter(Struct, gc=False):
    fences: Fences
    # A mapping. None where the block cannot be read, even with repairs.
    root: Node | None = None
    repeated: list[RepeatedKey] = []
    error: YamlError | None = None
    # The values that need quotes. With `error` and `root` both set, `root` is the reading that they give.
    repairs: list[Text] = []

    @property
    def start(self) -> int:
        return self.fences.start

    @property
    def end(self) -> int:
        return self.fences.end

    @property
    def body_start(self) -> int:
        return self.fences.body_start

    @property
    def fields(self) -> dict[str, Node]:
        return self.root.value if self.root and isinstance(self.root.value, dict) else {}


def read_frontmatter(text: str) -> Frontmatter | None:
    fences = find_fences(text)
    if fences is None:
        return None
    if not fences.closed:
        return Frontmatter(fences, error=YamlError("no `---` line closes it", fences.opening))
    source = text[fences.start : fences.end]
    if len(source) > MAX_SIZE // 4 and len(source.encode()) > MAX_SIZE:
        message = f"it is over the limit of {MAX_SIZE // 1024} KiB"
        return Frontmatter(fences, error=YamlError(message, fences.opening, over_limit=True))
    try:
        return _mapping(fences, parse_yaml(source, fences.start))
    except YamlError as raised:
        # A copy: the traceback would keep every caller's variables alive.
        error = YamlError(raised.message, raised.offset, over_limit=raised.over_limit)
    repaired = repair(source, fences.start, error)
    if repaired is None:
        return Frontmatter(fences, error=error)
    tree, repairs = repaired
    frontmatter = _mapping(fences, tree)
    if frontmatter.root:
        frontmatter.error, frontmatter.repairs = error, repairs
    return frontmatter


def _mapping(fences: Fences, tree: YamlTree) -> Frontmatter:
    root = tree.root or Node({}, fences.start, fences.start)
    if isinstance(root.value, dict):
        return Frontmatter(fences, root, tree.repeated)
    found = "a list" if isinstance(root.value, list) else "text"
    return Frontmatter(fences, error=YamlError(f"it holds {found}, not `key: value` lines", root.start))

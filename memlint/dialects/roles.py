"""Which files of a store are no memories, in any dialect."""

from memlint.model.document import INDEX_NAME, Role

_EXEMPT = {"readme", "changelog", "contributing", "code_of_conduct", "security", "license", "codeowners"}
_EXEMPT |= {"claude", "claude.local", "agents", "gemini", "memory", "index"}


def role_of(path: str, has_frontmatter: bool) -> Role:
    if path == INDEX_NAME:
        return "index"
    stem = path.rpartition("/")[2][:-3]
    if stem.startswith("INDEX"):
        return "sub-index"
    # In another letter case, as `security.md`, it is a memory if it has frontmatter.
    if stem.lower() in _EXEMPT and (stem.isupper() or not has_frontmatter):
        return "sub-index" if stem.lower() == "index" else "exempt"
    return "memory"

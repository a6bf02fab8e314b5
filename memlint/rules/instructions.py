"""What silently fails to load from an instruction file."""

import posixpath
import re

from memlint.analysis.view import StoreView
from memlint.model.finding import Fault
from memlint.parse.globs import expand_braces
from memlint.parse.patterns import PatternError, path_matcher
from memlint.parse.quoting import quoted
from memlint.rules.examples import page
from memlint.rules.links import is_template
from memlint.rules.rule import StoreFaults, store_rule

_STYLE = {"docs/style.md": "Use short names.\n"}
_SOURCE = {"src/app.ts": "export {};\n"}
# `@maria`, `@types/node` and `@pytest.mark.slow` are no paths.
_PLAINLY_A_PATH = r"(?i)\.\.?/.*\w|[\w .@/-]*\w\.(?:mdc?|markdown|txt|rst|json|ya?ml|toml)"


@store_rule(
    "broken-import",
    minor_if=is_template,
    bad=_STYLE | {"CLAUDE.md": "Follow @docs/styles.md\n"},
    good=_STYLE | {"CLAUDE.md": "Follow @docs/style.md\n"},
)
def broken_import(view: StoreView) -> StoreFaults:
    """An `@path` import names a file that does not exist.

    The agent skips it without a word. The path starts at the importing file's folder. Only what is plainly
    a path counts, so not `@maria` or `@types/node`, and not a file that git ignores or that lies outside the
    project.
    """
    missing = [
        (document, written, path)
        for document in view.store.documents
        for written in document.imports
        if _is_a_path(view, document.path, written.text)
        and not written.text.startswith("/")
        and not (path := view.files.beside(document.path, written.text)).startswith("..")
        and not view.files.exists(path)
    ]
    ignored = view.files.ignored([path for _, _, path in missing])
    for document, written, path in missing:
        if path not in ignored:
            message = f"the import {quoted(written.text, 100)} does not exist, so nothing is loaded"
            help = "correct the path or delete the import; to only mention a path, put it in backticks"
            if found := view.files.meant_by(written.text):
                meant = posixpath.relpath(f"/{found}", f"/{view.files.beside(document.path, '.')}")
                help = f"did you mean {quoted(f'@{meant}', 100)}?"
            yield document, Fault(written.span, message, help, written.text)


def _is_a_path(view: StoreView, source: str, written: str) -> bool:
    """A file of any kind counts if it starts in a folder that exists, which a package's scope does not."""
    folder = view.files.beside(source, written.partition("/")[0])
    return bool(
        re.fullmatch(_PLAINLY_A_PATH, written)
        or (re.fullmatch(r"[\w.-]+/[\w ./-]*\w\.[a-z]{1,6}", written) and view.files.exists(folder))
    )


@store_rule(
    "unmatched-glob",
    minor_if=is_template,
    bad=_SOURCE | page(".claude/rules/types.md", "paths: source/**/*.ts", body="Use no `any`."),
    good=_SOURCE | page(".claude/rules/types.md", "paths: src/**/*.ts", body="Use no `any`."),
)
def unmatched_glob(view: StoreView) -> StoreFaults:
    """A pattern in a rule file's `paths` matches no file.

    The rule is loaded only when the agent reads a matching file. A pattern is read as in `.gitignore`, with
    braces, from the folder that holds `.claude`. One that opens with `./` matches nothing.
    """
    for document in view.store.documents:
        folder = f"/{document.path}".rpartition("/.claude/")[0].lstrip("/")
        for glob in document.globs:
            if glob.text.startswith("./"):
                help = f"write {quoted(glob.text[2:], 100)}"
            elif _matches_nothing(view, folder, glob.text):
                help = "correct the pattern, or delete it"
            else:
                continue
            lost = "is not loaded through it" if len(document.globs) > 1 else "is never loaded"
            message = f"{quoted(glob.text, 100)} matches no file, so this rule {lost}"
            yield document, Fault(glob.span, message, help, glob.text)


def _matches_nothing(view: StoreView, folder: str, glob: str) -> bool:
    patterns = expand_braces(glob)
    if patterns is None or glob.startswith("!"):
        return False
    try:
        matches = path_matcher(patterns)
    except PatternError:
        return True
    inside = f"{folder}/" if folder else ""
    if any(matches(path[len(inside) :]) for path in view.files.paths if path.startswith(inside)):
        return False
    # It may be meant for files that git does not list: those of a submodule, or generated ones.
    if any(matches(path[len(inside) :]) for path in view.files.in_submodules if path.startswith(inside)):
        return False
    samples = [inside + re.sub(r"[*?]+", "x", one).strip("/") for one in patterns]
    return not (any(map(view.files.is_out_of_sight, samples)) or view.files.ignored(samples))

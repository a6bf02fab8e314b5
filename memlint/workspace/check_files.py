"""The work on each file: read it, run the file rules, and keep the compact record."""

from collections.abc import Callable
from functools import cache, partial
from itertools import groupby
from operator import itemgetter

from memlint.dialects.dialect import FileSettings
from memlint.dialects.reading import Source, read_files
from memlint.dialects.roles import role_of
from memlint.model.document import Document
from memlint.model.finding import Fault
from memlint.model.syntax import WHOLE_FILE
from memlint.parse.links import is_markdown
from memlint.rules import RULES
from memlint.rules.rule import FileCheck, Scope
from memlint.system.reading import UnreadableError
from memlint.system.tree import Tree

# A batch of this many characters still fits the processor's caches.
_BATCH_SIZE = 64 * 1024


def examine_jobs(
    tree: Tree, stores: list[tuple[str, FileSettings]], jobs: list[tuple[int, str]]
) -> list[Document]:
    """A job is a store's place in `stores`, and a file's path in that store."""
    documents: list[Document] = []
    for number, own in groupby(jobs, key=itemgetter(0)):
        folder, profile = stores[number]
        documents += examine([path for _, path in own], partial(_read, tree, folder), profile)
    return documents


def _read(tree: Tree, folder: str, path: str) -> bytes:
    return tree.read(f"{folder}/{path}")


def examine(paths: list[str], read: Callable[[str], bytes], profile: FileSettings) -> list[Document]:
    documents: dict[str, Document] = {}
    batch: list[Source] = []
    size = 0
    for path in paths:
        try:
            batch.append(Source.of(path, read(path)))
            size += len(batch[-1].text)
        except UnreadableError as error:
            documents[path] = unreadable(path, str(error))
        if size > _BATCH_SIZE or path is paths[-1]:
            documents.update((document.path, document) for document in _examine_batch(batch, profile))
            batch, size = [], 0
    return [documents[path] for path in paths]


def _examine_batch(sources: list[Source], profile: FileSettings) -> list[Document]:
    """Every rule runs, whatever is selected, so that the result can be cached."""
    files = read_files(sources, profile)
    memories = [file for file in files if file.document.role == "memory"]
    with_fields = [file for file in memories if file.frontmatter and file.frontmatter.root]
    in_scope = {"file": files, "memory": memories, "fields": with_fields}
    for rule, scope, check in _checks(profile.dialect):
        for file in in_scope[scope]:
            for fault in check(file):
                fault.rule = rule
                file.document.faults.append(fault)
    return [file.document for file in files]


def unreadable(path: str, reason: str) -> Document:
    is_file = is_markdown(path)
    fault = Fault(WHOLE_FILE, f"the {'file' if is_file else 'folder'} {reason}", rule="unreadable-file")
    return Document(path, role=role_of(path, True) if is_file else "exempt", opaque=True, faults=[fault])


@cache
def _checks(dialect: str) -> list[tuple[str, Scope, FileCheck]]:
    applying = (rule for rule in RULES.values() if dialect in rule.severities)
    return [(rule.id, rule.scope, rule.check_file) for rule in applying if rule.check_file]

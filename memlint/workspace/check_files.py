"""The work on each file: read it, run the file rules, and keep the compact record."""

from itertools import groupby
from operator import itemgetter

from msgspec import msgpack

from memlint.dialects import DIALECTS
from memlint.dialects.dialect import FileSettings
from memlint.dialects.reading import Source, read_files
from memlint.model.document import Document
from memlint.rules.examples import memory
from memlint.rules.rule_set import RuleSet
from memlint.system.reading import MAX_FILE_SIZE, MAX_OTHER_SIZE, UnreadableError
from memlint.system.tree import Tree
from memlint.workspace.jobs import Job, Request, StoreSetup

# A batch of this many characters still fits the processor's caches.
_BATCH_SIZE = 64 * 1024

_SAMPLE = memory("a", "created: 2026-01-01", kind="project", body="`a.b` [[c]]\n\nWhy: d\n\nHow to apply: e")
# By fingerprint. A worker gets house rules as data, and compiles them once.
_rule_sets: dict[str, RuleSet] = {}


def warm_up() -> None:
    """Check a sample, which compiles the patterns and the validator that any memory needs."""
    sources = [Source.of(path, text.encode()) for path, text in _SAMPLE.items()]
    check_sources(sources, FileSettings("governed"), RuleSet())


def answer(request: bytes) -> bytes:
    texts, stores, jobs = msgpack.decode(request, type=Request)
    return msgpack.encode(check_jobs(Tree((), texts), stores, jobs))


def check_jobs(tree: Tree, stores: list[StoreSetup], jobs: list[Job]) -> list[Document]:
    documents: list[Document] = []
    for number, own in groupby(jobs, key=itemgetter(0)):
        folder, settings, house_rules = stores[number]
        if settings.rules not in _rule_sets:
            _rule_sets.clear()
            _rule_sets[settings.rules] = RuleSet(house_rules)
        rules = _rule_sets[settings.rules]
        batch: list[Source] = []
        size = 0
        for job in own:
            batch.append(_source(tree, folder, job))
            size += len(batch[-1].text)
            if size > _BATCH_SIZE:
                documents += check_sources(batch, settings, rules)
                batch, size = [], 0
        documents += check_sources(batch, settings, rules)
    return documents


def check_sources(sources: list[Source], settings: FileSettings, rules: RuleSet) -> list[Document]:
    """Run every file rule of the dialect, whatever is selected, so that the result can be cached."""
    dialect = DIALECTS[settings.dialect]
    files = read_files(sources, settings)
    markdown = [file for file in files if not file.unreadable and file.document.role != "other"]
    memories = [file for file in markdown if file.document.role == dialect.role]
    with_fields = [file for file in memories if file.frontmatter and file.frontmatter.root]
    in_scope = {"text": files, "markdown": markdown, "memory": memories, "fields": with_fields}
    for rule in rules.values() if files else ():
        if rule.kind == "file" and rule.level_in(dialect):
            check = rule.check
            for file in in_scope[rule.scope]:
                for fault in check(file):
                    fault.rule = rule.id
                    file.document.faults.append(fault)
    return [file.document for file in files]


def _source(tree: Tree, folder: str, job: Job) -> Source:
    _, path, problem, is_other = job
    try:
        if problem:
            raise UnreadableError(problem)
        return Source.of(
            path, tree.read(f"{folder}/{path}", MAX_OTHER_SIZE if is_other else MAX_FILE_SIZE), is_other
        )
    except UnreadableError as error:
        return Source(path, b"", "", [], str(error), is_other)

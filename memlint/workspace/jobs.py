"""Getting files checked: by the standby if they are few, and otherwise here and by workers."""

from contextlib import suppress
from functools import partial

from msgspec import DecodeError, msgpack

from memlint.dialects.dialect import FileSettings
from memlint.model.document import Document
from memlint.model.settings import HouseRule
from memlint.system import standby
from memlint.system.pool import FILES_A_WORKER, in_parallel
from memlint.system.tree import Overlay, Tree
from memlint.workspace.options import LoadOptions

# A store's folder, how its files are read, and its house rules.
StoreSetup = tuple[str, FileSettings, tuple[HouseRule, ...]]
# A store's number, a file's path in it, why the file cannot be read, and whether it is one of the `others`.
Job = tuple[int, str, str | None, bool]
Request = tuple[Overlay, list[StoreSetup], list[Job]]


def do_jobs(tree: Tree, stores: list[StoreSetup], jobs: list[Job], options: LoadOptions) -> list[Document]:
    if jobs and standby.is_waiting() and len(jobs) < 2 * FILES_A_WORKER["fork"]:
        texts = tree.keep(f"{stores[store][0]}/{path}" for store, path, problem, _ in jobs if not problem)
        with suppress(DecodeError, UnicodeError):
            if None not in texts.values():
                return msgpack.decode(standby.ask(msgpack.encode((texts, stores, jobs))), type=list[Document])
    standby.dismiss()
    if not jobs:
        return []
    # A run that finds everything in the cache never imports the parsers.
    from memlint.workspace.check_files import check_jobs

    work = partial(check_jobs, tree, stores)
    return in_parallel(work, jobs, Document, options.progress, may_spawn=options.may_spawn)

"""The lock by which runs that write take turns. It is kept among the temporary files, outside every store."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager

from memlint.system.git import git_root
from memlint.system.paths import absolute
from memlint.system.reading import digest

_PATIENCE_SECONDS = 2
_POLL_SECONDS = 0.01


def lock_names(paths: Iterable[str]) -> set[str]:
    """Name the locks that guard these paths: one for each repository, and one for all that is outside git."""
    return {git_root(absolute(path)) or "" for path in paths}


@contextmanager
def locked(names: Iterable[str], on_wait: Callable[[], object] = lambda: None) -> Iterator[None]:
    """Hold the locks. `on_wait` is called when another run keeps one for long."""
    from tempfile import gettempdir

    from filelock import FileLock, Timeout

    # Users cannot open each other's files there.
    user = os.getuid() if hasattr(os, "getuid") else ""
    with ExitStack() as held:
        # In one order, so that no two runs wait for each other.
        for name in sorted(names):
            key = digest(os.fsencode(f"{user}:{name}")).hex()
            lock = FileLock(os.path.join(gettempdir(), f"memlint-{key}.lock"))
            try:
                held.enter_context(lock.acquire(_PATIENCE_SECONDS, _POLL_SECONDS))
            except Timeout:
                on_wait()
                held.enter_context(lock.acquire())
        yield

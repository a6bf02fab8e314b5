"""The lock by which runs that write take turns. It is kept outside every store."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from memlint.system.cache_folder import cache_folder
from memlint.system.git import git_root
from memlint.system.paths import absolute, join, real
from memlint.system.reading import digest

_PATIENCE_SECONDS = 2
_POLL_SECONDS = 0.01


def lock_names(paths: Iterable[str]) -> set[str]:
    """Name the locks that guard these paths: one for each repository, and one for all that is outside git."""
    return {git_root(absolute(path)) or "" for path in paths}


@contextmanager
def locked(names: Iterable[str], on_wait: Callable[[], object] = lambda: None) -> Iterator[None]:
    """Hold the locks. `on_wait` is called when another run keeps one for long."""
    from filelock import FileLock, Timeout

    with ExitStack() as held:
        # In one order, so that no two runs wait for each other.
        for path in dict.fromkeys(path for name in sorted(names) for path in _lock_files(name)):
            lock = FileLock(path)
            try:
                held.enter_context(lock.acquire(_PATIENCE_SECONDS, _POLL_SECONDS))
            except Timeout:
                on_wait()
                held.enter_context(lock.acquire())
        yield


def _lock_files(name: str) -> list[str]:
    """Runs may differ in their temporary folders, so a lock is also taken in git's folder, or the cache."""
    from tempfile import gettempdir

    # Users cannot open each other's files.
    user = os.getuid() if hasattr(os, "getuid") else ""
    key = digest(os.fsencode(f"{user}:{name}")).hex()
    shared = join(name, ".git") if name and os.path.isdir(join(name, ".git")) else cache_folder()
    with suppress(OSError):
        os.makedirs(shared, mode=0o700, exist_ok=True)
    usable = [shared] if os.path.isdir(shared) and os.access(shared, os.W_OK) else []
    return [real(join(folder, f"memlint-{key}.lock")) for folder in (*usable, gettempdir())]

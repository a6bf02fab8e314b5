"""Making a write go wrong at a chosen moment."""

import errno
import os
from contextlib import contextmanager
from itertools import count
from unittest.mock import patch

DISK_CALLS = ("write", "replace", "rename", "unlink")


def snapshot(folder, hidden=True):
    files = (path for path in folder.rglob("*") if path.is_file() and (hidden or path.name[0] != "."))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@contextmanager
def at_disk_call(number, happen):
    """Call `happen` just before the disk call with this number, counting from 0."""
    calls = count()

    def watched(call):
        def watching(*args, **options):
            if next(calls) == number:
                happen()
            return call(*args, **options)

        return watching

    with patch.multiple(os, **{name: watched(getattr(os, name)) for name in DISK_CALLS}):
        yield


def disk_full():
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def killed_at(number, job):
    """Run `job` in a child that dies at that disk call, with no clean-up. False if it got through."""
    child = os.fork()
    if not child:
        try:
            with at_disk_call(number, lambda: os._exit(9)):
                job()
        finally:
            os._exit(0)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 9

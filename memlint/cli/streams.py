"""Data goes to standard output, and everything else to standard error. No secret goes to either."""

import os
import sys
from contextlib import suppress

from memlint.cli.progress import hide_progress
from memlint.output.terminal import visible
from memlint.parse.secrets import mask


def emit(text: str, path: str | None = None) -> None:
    """Write a command's data, to the file `path` if that is given."""
    # Files are masked as they are read. This is for what an escape or a file's name hid.
    text = mask(text)
    hide_progress()
    if path and path != "-":
        from memlint.system.outputs import write_output

        write_output(path, text.encode(errors="replace"))
        return
    # A reader that has seen enough, such as `head`, changes nothing about the exit status.
    with suppress(BrokenPipeError):
        sys.stdout.write(text)
        sys.stdout.flush()


def note(text: str) -> None:
    hide_progress()
    with suppress(OSError):
        print("\n".join(map(visible, mask(text).split("\n"))), file=sys.stderr)


def in_colour() -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    return bool(os.environ.get("FORCE_COLOR")) or (sys.stdout.isatty() and os.environ.get("TERM") != "dumb")

"""The `memlint` program: what must happen before anything slow is imported."""

import gc
import os
import sys

from memlint.system import standby


def main() -> None:
    # Links are UTF-8 whatever the locale, so file names must be read that way, which only start-up can set.
    if sys.getfilesystemencoding() != "utf-8" and "utf8" not in sys._xoptions:
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    # A run makes many objects and frees few, so neither collecting nor freeing them is worth the time.
    gc.disable()
    if sys.argv[1:2] in (["check"], ["hook"]):
        # Both processes need it, and once is enough.
        import msgspec  # noqa: F401

        standby.start("memlint.workspace.check_files")
    from memlint import cli

    cli.main()


if __name__ == "__main__":
    main()

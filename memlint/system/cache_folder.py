"""Where memlint keeps what it can work out again."""

import os


def cache_folder() -> str:
    if folder := os.environ.get("MEMLINT_CACHE_DIR"):
        return folder
    from platformdirs import user_cache_dir

    return user_cache_dir("memlint", appauthor=False)

"""Users' patterns. RE2 runs them, in time that is linear in the text, so that none can hang a run."""

import re
import warnings
from collections.abc import Callable, Iterable
from typing import Any

from memlint.system.paths import printable


class PatternError(Exception):
    pass


def text_pattern(pattern: str) -> Any:
    """Compile a regular expression for UTF-8 bytes. `^` and `$` match at each line."""
    import re2

    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(f"(?m){pattern}".encode(), options)
    except re2.error as error:
        reason = error.args[0].decode(errors="replace").replace("(?m)", "")
        is_perl = reason.startswith(("invalid perl operator", "invalid escape"))
        raise PatternError(
            reason + " (RE2 has no lookaround or backreference)" if is_perl else reason
        ) from None


def path_matcher(patterns: Iterable[str]) -> Callable[[str], bool]:
    """Compile patterns as .gitignore has them. A folder's path ends with `/`."""
    import re2
    from pathspec import GitIgnoreSpec

    try:
        with warnings.catch_warnings(action="ignore"):
            spec = GitIgnoreSpec.from_lines([one.removeprefix("./") for one in patterns], backend="re2")
    except (re.error, re2.error):
        raise PatternError("a range in square brackets cannot be read: write it as in `[a-z]`") from None
    except ValueError as error:
        raise PatternError(str(error)) from None
    return lambda path: spec.match_file(printable(path))

"""The one exception that callers need to catch."""


class MemlintError(Exception):
    """memlint could not do the job. The message names the cause and, where there is one, the remedy."""

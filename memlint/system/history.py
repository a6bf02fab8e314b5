"""When files last changed, from one walk over git's history for each question."""

import os
from collections.abc import Iterator
from datetime import date
from functools import cached_property

from memlint.system.git import Git
from memlint.system.paths import join


class History:
    """Paths are absolute, and days are ordinals."""

    def __init__(self, git: Git) -> None:
        self.git = git

    @cached_property
    def head(self) -> str | None:
        return self.find_commit("HEAD")

    @cached_property
    def is_shallow(self) -> bool:
        return self.git.run("rev-parse", "--is-shallow-repository").strip() == b"true"

    def find_commit(self, ref: str) -> str | None:
        asked = os.fsencode(f"{' '.join(ref.split())}^{{commit}}\n")
        commit, *rest = self.git.run("cat-file", "--batch-check", stdin=asked).split()
        return commit.decode() if rest[0] == b"commit" and rest[-1].isdigit() else None

    @cached_property
    def last_commits(self) -> dict[str, int]:
        """For each Markdown file."""
        days: dict[str, int] = {}
        for day, _, path in self._log("--", ":(icase)*.md"):
            days.setdefault(path, day)
        return days

    def changes_after(self, first_day: int) -> dict[str, tuple[int, bool]]:
        """For each file modified or deleted since: the last such day, and whether it is gone."""
        gone: dict[str, bool] = {}
        days: dict[str, int] = {}
        # A day early, since git reads the date in the local time zone.
        since = date.fromordinal(max(first_day - 1, date(1970, 1, 2).toordinal()))
        for day, status, path in self._log(f"--since={since} 00:00"):
            gone.setdefault(path, status == "D")
            if status != "A":
                days[path] = max(day, days.get(path, day))
        return {path: (day, gone[path]) for path, day in days.items()}

    def _log(self, *arguments: str) -> Iterator[tuple[int, str, str]]:
        """Each commit's day, with the status and path of each file, newest first."""
        if self.head is None:
            return
        options = ("-z", "--name-status", "--no-renames", "--no-show-signature", "--root", "--format=@%cs %p")
        fields = iter(self.git.fields("log", *options, *arguments))
        day = None
        for field in fields:
            if field.startswith("@"):
                committed, *parents = field[1:].split()
                # The commit at which a shallow clone is cut off seems to have added every file.
                cut_off = not parents and self.is_shallow
                day = None if cut_off else date.fromisoformat(committed).toordinal()
                continue
            path = join(self.git.root, next(fields))
            if day is not None:
                yield day, field.strip(), path

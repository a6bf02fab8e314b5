"""Handing out names that a target keeps apart."""

from collections.abc import Callable, Iterable


class Names:
    def __init__(
        self, same: Callable[[str], str], reserved: Iterable[str] = (), max_bytes: int = 1 << 20
    ) -> None:
        """Two names clash where `same` gives one answer for both."""
        self._same = same
        self._max_bytes = max_bytes
        # With the last number that was put after each.
        self._taken = dict.fromkeys(map(same, reserved), 1)

    def is_free(self, name: str) -> bool:
        return self._same(name) not in self._taken

    def claim(self, wanted: str) -> str:
        """`wanted`, cut to the limit, and with a number after it if it is taken."""
        name = self._cut(wanted, "")
        first = self._same(name)
        while not self.is_free(name):
            self._taken[first] += 1
            name = self._cut(wanted, f"_{self._taken[first]}")
        self._taken[self._same(name)] = 1
        return name

    def _cut(self, name: str, suffix: str) -> str:
        return name.encode()[: self._max_bytes - len(suffix)].decode(errors="ignore") + suffix

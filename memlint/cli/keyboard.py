"""Reading answers: single keys from a terminal, and lines from anything else."""

import os
import sys
from collections import deque
from collections.abc import Callable

import click

from memlint.cli.streams import emit

_END_OF_INPUT = "\x04"


class Keyboard:
    def __init__(self, keys: str) -> None:
        self.is_terminal = sys.stdin.isatty()
        self._keys = keys
        self._typed: deque[str] = deque()

    def ask(self, prompt: str) -> str | None:
        """Show the prompt, and give the answer. None is the end of the input."""
        if not self.is_terminal:
            return self.ask_line(prompt)
        if self._typed:
            emit(prompt)
        while not self._typed:
            typed = _read_keys(lambda: emit(prompt)).lower()  # noqa: B023
            prompt = ""
            if not typed or _END_OF_INPUT in typed:
                emit("\n")
                return None
            # An arrow key, or pasted text, is no answer though it may hold an answer's letter.
            if all(key in self._keys for key in "".join(typed.split())):
                self._typed.extend("".join(typed.split()))
        emit(f"{self._typed[0]}\n")
        return self._typed.popleft()

    def ask_line(self, prompt: str) -> str | None:
        self._typed.clear()
        emit(prompt)
        line = sys.stdin.buffer.readline().decode(errors="replace")
        if not (self.is_terminal and line):
            emit("\n")
        return line.strip().removeprefix("\ufeff") if line else None


def _read_keys(on_ready: Callable[[], object]) -> str:
    """Wait for keys. `on_ready` is called once none can be lost, which `click.getchar` does not promise."""
    if sys.platform == "win32":
        on_ready()
        return click.getchar()
    import termios
    import tty

    descriptor = sys.stdin.fileno()
    usual = termios.tcgetattr(descriptor)
    try:
        tty.setcbreak(descriptor, termios.TCSANOW)
        on_ready()
        return os.read(descriptor, 4096).decode(errors="replace")
    finally:
        termios.tcsetattr(descriptor, termios.TCSANOW, usual)

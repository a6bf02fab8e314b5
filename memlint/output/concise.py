"""Findings at one line each, as editors and grep take them."""

from memlint.model.finding import Result
from memlint.output.terminal import Painter
from memlint.output.text import headline, summary


def render(result: Result, *, colour: bool = False) -> str:
    paint = Painter(colour)
    return (
        "\n".join([*(headline(finding, paint) for finding in result.findings), summary(result, paint)]) + "\n"
    )

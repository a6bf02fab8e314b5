"""The table that each suite yields, and the way its figures are written."""

from collections.abc import Iterator

from benchmarks.timing import Timing

# The header comes first.
Rows = Iterator[tuple[object, ...]]
COMPARED = ("Time", "Against", "Time", "Ratio", "At most")


def compared(own: float, against: str, other: float, most: float | None = None) -> tuple[str, ...]:
    """Write the cells of the columns `COMPARED`."""
    limit = "" if most is None else f"{most:g}" if own <= most * other else f"{most:g}, missed"
    return seconds(own), against, seconds(other), f"{own / other:.2f}", limit


def seconds(time: float) -> str:
    return f"{time:.{3 if time < 1 else 2}f} s"


def memory(timing: Timing) -> str:
    return f"{timing.mebibytes:,.0f} MiB"


def print_table(title: str, rows: Rows) -> None:
    print(f"\n## {title}\n")
    for number, row in enumerate(rows):
        print(f"| {' | '.join(map(str, row))} |", flush=True)
        if number == 0:
            print(f"{'|---' * len(row)}|")

"""The report of `memlint index` as text."""

from memlint.analysis.indexing import NEARLY_FULL
from memlint.output.terminal import Painter, visible
from memlint.parse.quoting import counted
from memlint.queries.index import IndexReport, Loss


def render(reports: list[IndexReport], *, colour: bool = False) -> str:
    paint = Painter(colour)
    lines = []
    for report in reports:
        lines.append(f"{paint(visible(report.path), 'bold')}: {_usage(report)}")
        lost = sum(len(loss.paths) for loss in report.lost)
        memories = counted(report.memories, "memory", "memories")
        through = (
            f", with {counted(len(report.sub_indexes), 'sub-index', 'sub-indexes')}"
            if report.sub_indexes
            else ""
        )
        heard = f"  The agent is led to {report.memories - lost:,} of {memories}{through}."
        lines.append(paint(heard, "warning" if lost else "good"))
        for loss in report.lost:
            lines.append(f"  {_reason(report, loss)} ({len(loss.paths):,}):")
            lines += [f"    {visible(path)}" for path in loss.paths]
    if any(report.lost or _share(report) > NEARLY_FULL for report in reports):
        lines += ["", "`memlint index --split` makes room, and leads the agent to every memory."]
    return "\n".join(lines) + "\n"


def _share(report: IndexReport) -> float:
    return max(report.lines / report.max_lines, report.size / report.max_size)


def _usage(report: IndexReport) -> str:
    if not report.exists:
        return "there is no such file."
    usage = (
        f"{report.lines:,} of {report.max_lines:,} lines, {report.size:,} of {report.max_size:,} characters."
    )
    return (
        f"{usage} It stops loading at line {report.cut_line:,}."
        if report.cut_line
        else f"{usage} It loads whole."
    )


def _reason(report: IndexReport, loss: Loss) -> str:
    if loss.sub_index:
        return f"Listed only in {visible(loss.sub_index)}, which the index does not lead to"
    return f"Listed only from line {report.cut_line:,} on" if loss.reason == "cut" else "Not listed"

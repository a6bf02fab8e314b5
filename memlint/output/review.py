"""One screen of `memlint review`."""

import re
from collections.abc import Iterator
from itertools import chain, repeat

from memlint.output.stale import STYLES, age_of, dependents_of, state_of
from memlint.output.terminal import Painter, Style, visible, width
from memlint.parse.names import CJK
from memlint.parse.quoting import listing
from memlint.queries.review import Sheet

_MOST_COMMITS = 5
# The share of the room that a long body keeps, however much evidence there is.
_BODY_SHARE = 0.4
_GUTTER = 7


class Screen:
    def __init__(self, paint: Painter, columns: int = 100, rows: int | None = None) -> None:
        """With `rows`, what does not fit is left out, and a line says so."""
        self._paint, self._columns, self._rows = paint, max(columns, 30), rows

    def render(self, sheet: Sheet, number: int, total: int, news: str = "") -> str:
        """Put the evidence below the body, next to the question. `news` is the last answer's outcome."""
        head = list(self._head(sheet, number, total))
        foot = [*(self._wrapped(news, style="info") if news else ()), ""][::-1]
        facts = list(self._facts(sheet, None))
        body = {line: self._body_line(sheet, line) for line in sheet.body}
        if self._rows:
            # Two more for the keys.
            room = self._rows - len(head) - len(foot) - 2
            least = min(room * _BODY_SHARE, sum(map(len, body.values())))
            for most in range(room, 0, -1):
                if len(facts) + least <= room:
                    break
                facts = list(self._facts(sheet, most))
            body = self._shortened(sheet, body, max(room - len(facts), 2))
        return "\n".join([*head, *(row for rows in body.values() for row in rows), *facts, *foot]) + "\n"

    def keys(self, sheet: Sheet) -> str:
        names = [
            "verify (lifts the card)" if sheet.is_card else "verify",
            "edit",
            "fix",
            "retire",
            "skip",
            "quit",
        ]
        names += ["all of it"] if self._rows else []
        return "  ".join(f"[{self._paint(name[0], 'bold')}]{name[1:]}" for name in names) + " > "

    def _head(self, sheet: Sheet, number: int, total: int) -> Iterator[str]:
        row, state = sheet.row, state_of(sheet.row)
        yield from self._wrapped(f"{number:,}/{total:,}  {row.path}", style="bold")
        about = [f"{state}: {age_of(row)}", row.type, row.owner and f"owner {row.owner}"]
        yield from self._wrapped(" · ".join(filter(None, about)), style=STYLES.get(state, "good"))
        if sheet.description:
            rows = self._wrapped(sheet.description, 1)
            yield from [rows[0], f"{rows[1]}…"] if len(rows) > 2 else rows
        yield ""

    def _facts(self, sheet: Sheet, most: int | None) -> Iterator[str]:
        """Yield the lines that describe a memory. `most` is the length of the longest list."""
        row = sheet.row
        commits = [
            f"{one.id[:7]} {one.date} {one.author}: {one.subject} ({listing(one.paths, most=2)})"
            for one in sheet.commits
        ]
        lists: list[tuple[str, list[str], int | None]] = [
            (
                "Cited code that has changed" + (" (f fixes what has moved)" if sheet.can_be_fixed else ""),
                [f"line {one.line}: {one.message}" for one in row.drift],
                most,
            ),
            (
                "Later commits to the cited files",
                commits,
                min((most or 99) // 2 or 1, _MOST_COMMITS) if self._rows else None,
            ),
            ("Needed by", [dependents_of(row, 8)] if row.dependents else [], most),
            ("Nearly the same text", [f"{path} ({share:.0%})" for path, share in sheet.duplicates], most),
        ]
        for title, items, limit in lists:
            if items:
                left_out = len(items[limit:]) if limit else 0
                yield ""
                yield self._paint(title, "bold") + self._paint(
                    f" ({left_out:,} more not shown)" if left_out else "", "dim"
                )
                for item in items[:limit]:
                    rows = self._wrapped(item, 5)
                    if items is commits and len(rows) > 1:
                        rows = [f"{rows[0]}…"]
                    yield from (("    " if at else "  ") + one for at, one in enumerate(rows))

    def _body_line(self, sheet: Sheet, line: int) -> list[str]:
        cited = [re.escape(one.cited) for one in sheet.row.drift if one.line == line]
        bar = self._paint("▶", "warning") if cited else self._paint("│", "dim")
        rows = self._wrapped(sheet.body[line], _GUTTER)
        if cited:
            rows = [
                re.sub("|".join(cited), lambda found: self._paint(found[0], "warning"), row) for row in rows
            ]
        numbers = chain([self._paint(f"{line:>4}", "dim")], repeat(" " * 4))
        return [f"{number} {bar} {row}".rstrip() for number, row in zip(numbers, rows, strict=False)]

    def _shortened(self, sheet: Sheet, body: dict[int, list[str]], room: int) -> dict[int, list[str]]:
        """Keep the lines that the evidence is about, and then the first ones."""
        if sum(map(len, body.values())) <= room:
            return body
        kept: dict[int, list[str]] = {}
        cited = [one.line for one in sheet.row.drift if one.line in body]
        room -= 1
        for line in dict.fromkeys([*cited, *body]):
            if room > 0:
                kept[line] = body[line][:room]
                room -= len(kept[line])
        whole = sum(rows == body[line] for line, rows in kept.items())
        more = self._paint(f"     ⋮ {whole:,} of {len(body):,} lines shown: `a` shows all", "dim")
        return dict(sorted(kept.items())) | {0: [more]}

    def _wrapped(self, text: str, margin: int = 0, style: Style | None = None) -> list[str]:
        """Break a line to fit a terminal. A pipe gets it whole."""
        text, columns = visible(text.expandtabs(4)), self._columns - margin
        rows = [text] if self._rows is None or width(text) <= columns else _broken(text, columns)
        return [self._paint(row, style) for row in rows] if style else rows


def _broken(text: str, columns: int) -> list[str]:
    """Break a line between words, or between the characters of a script that has no spaces."""
    rows, used = [""], 0
    for piece in re.findall(rf"[^\s{CJK}\u3000-\u303f\uff00-\uffef]{{1,{columns // 2}}}|.", text):
        if used + width(piece) > columns:
            rows.append("")
            used = 0
        if used or piece != " " or len(rows) == 1:
            rows[-1] += piece
            used += width(piece)
    return [row.rstrip() for row in rows if row.strip()] or [""]

"""`memlint review`."""

import shutil
import sys
from collections import Counter

import click

from memlint.cli.answers import Answers, RefusedError
from memlint.cli.keyboard import Keyboard
from memlint.cli.options import StoreOptions, diff_option, store_options
from memlint.cli.progress import hide_progress
from memlint.cli.refs import load_named
from memlint.cli.streams import in_colour, note
from memlint.model.errors import MemlintError
from memlint.output.review import Screen
from memlint.output.terminal import Painter, visible
from memlint.parse.quoting import counted, listing, quoted
from memlint.parse.secrets import mask
from memlint.queries.review import Sheets
from memlint.queries.stale import Filters, history_gaps

_ANSWERS = ("verify", "edit", "fix", "retire", "skip", "quit", "all")
_CLEAR = "\x1b[H\x1b[2J"


@click.command("review")
@click.argument("refs", nargs=-1, metavar="[PATH | REF]...", type=click.Path(readable=False))
@click.option("--owner", "owners", multiple=True, metavar="OWNER", help="Only this owner's.")
@diff_option
@store_options
def command(refs: tuple[str, ...], owners: tuple[str, ...], diff: bool, options: StoreOptions) -> None:
    """Go through the stale list, one memory at a time.

    The worst comes first, with what has happened to the code that it cites. Each answer is written at once.
    A terminal takes single keys, and a pipe one answer a line.

    \b
      v  verify: it still holds      r  retire it; in a pipe, `r NAME` names a successor
      e  edit it, in $EDITOR         s  skip it
      f  apply its fixes             q  quit

    \b
    Examples:
      memlint review
      memlint review memory --owner platform
    """
    workspace, filters = load_named(options, refs, folders=True), Filters(owners)
    if owners and not any(filters.admit(memory) for _, memory in workspace.memories()):
        raise MemlintError(f"no memory has the owner {listing([*map(quoted, owners)], 'or')}")
    review = _Review(Answers(Sheets(workspace, filters), options, diff=diff))
    try:
        review.run()
    finally:
        note(review.summary())
        for gap in history_gaps(workspace):
            note(f"note: {gap}")


class _Review:
    def __init__(self, answers: Answers) -> None:
        self._answers = answers
        self._queue = list(answers.sheets.rows)
        self._keyboard = Keyboard("".join(answer[0] for answer in _ANSWERS))
        # With --diff the patches must stay in sight.
        self._is_paged = self._keyboard.is_terminal and sys.stdout.isatty() and not answers.diff
        self._done: Counter[str] = Counter()
        self._passed = 0
        # The outcome of the last answer, until it is shown.
        self._news = ""

    def run(self) -> None:
        for path in self._queue:
            # An earlier answer may have settled it.
            if path in self._answers.sheets.rows and not self._review(path):
                return
            self._passed += 1

    def summary(self) -> str:
        if not self._queue:
            return "Nothing needs reviewing."
        done = [f"{count:,} {what}" for what, count in self._done.items()]
        if left := len(self._queue) - self._passed:
            done.append(f"{left:,} left")
        summary = f"Of {counted(len(self._queue), 'memory', 'memories')}: {', '.join(done)}."
        return "\n".join(
            filter(None, [self._news, summary, "Nothing was written." if self._answers.diff else ""])
        )

    def _review(self, path: str) -> bool:
        """Ask about a memory until it is dealt with. False means that the user has had enough."""
        answers, is_shown = self._answers, False
        while path in answers.sheets.memories:
            sheet, screen = answers.sheets.sheet(path), self._screen()
            place = self._passed + 1, len(self._queue)
            page = "" if is_shown else screen.render(sheet, *place, self._news if self._is_paged else "")
            hide_progress()
            opening = (
                _CLEAR
                if self._is_paged
                else f"{visible(self._news)}\n\n"
                if self._news
                else "\n"
                if self._passed
                else ""
            )
            self._news, is_shown = "", False
            typed = self._keyboard.ask(opening + page + screen.keys(sheet))
            word, _, rest = (typed if typed is not None else "q").partition(" ")
            answer = next((one for one in _ANSWERS if word and one.startswith(word.lower())), None)
            try:
                match answer:
                    case "quit":
                        return False
                    case "skip":
                        return self._count("skipped", "")
                    case "verify":
                        return self._count("verified", answers.verify(path))
                    case "retire" if (successor := self._successor(rest)) is not None:
                        return self._count("retired", answers.retire(path, successor))
                    case "edit":
                        self._news = answers.edit(path, self._keyboard.is_terminal)
                    case "fix":
                        path, self._news = answers.fix(path)
                    case "all" if self._is_paged:
                        click.echo_via_pager(mask(Screen(Painter(in_colour())).render(sheet, *place)))
                    case None:
                        self._news, is_shown = "Answer v, e, f, r, s or q.", not self._is_paged
            except RefusedError as refusal:
                self._news = str(refusal)
        return True

    def _screen(self) -> Screen:
        return Screen(Painter(in_colour()), *(shutil.get_terminal_size() if self._is_paged else ()))

    def _successor(self, given: str) -> str | None:
        """Get the successor of a memory that is to be retired.

        On a terminal, ask: `r` lies next to `e`. None calls it off.
        """
        if not self._keyboard.is_terminal:
            return given.strip()
        typed = self._keyboard.ask_line("Retire it? Type y, or the name of its successor. Enter goes back: ")
        if not typed or typed.lower() in ("n", "no") or not typed.isprintable():
            return None
        return "" if typed.lower() in ("y", "yes") else typed

    def _count(self, what: str, news: str) -> bool:
        self._done[what] += 1
        self._news = news
        return True

"""Which lines of an index may move to a sub-index, and in what order."""

import re
from functools import cached_property
from itertools import pairwise

from msgspec import Struct

from memlint.operations.index.layout import Layout, type_title
from memlint.parse.index_layout import Block, Section
from memlint.parse.names import words
from memlint.parse.secrets import find_secrets

# What moves first. Feedback tells the agent how to behave, which it cannot look up when it needs to.
_ENTRIES, _USER, _NOTES, _FEEDBACK = range(4)


class Group(Struct, eq=False):
    """Blocks that belong in one sub-index, or in a series of them."""

    title: str
    section: Section
    blocks: list[Block]


class Moves:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self.groups: list[Group] = []
        # Each is some blocks that move together.
        self.in_order = self._moves()

    def _moves(self) -> list[list[Block]]:
        """List what can move, in the order in which it does. Later lines go first: they load last."""
        layout, ranked = self._layout, []
        listing = [
            one for one in layout.sections if any(layout.type_of(block) is not None for block in one.blocks)
        ]
        for section in reversed(layout.sections):
            movable = [block for block in section.blocks if self._is_movable(block)]
            kinds = {block: layout.type_of(block) for block in movable}
            is_mixed = listing == [section] and len(set(kinds.values()) - {None}) > 1
            if section in layout.general or is_mixed:
                by_type: dict[str | None, list[Block]] = {}
                # A paragraph at the top speaks of the whole index.
                for block in (one for one in movable if one.kind == "item" or one.text.lstrip()[0] == "|"):
                    by_type.setdefault(kinds[block], []).append(block)
                for kind, blocks in sorted(by_type.items(), key=lambda pair: -len(pair[1])):
                    if self._add_group("Notes" if kind is None else type_title(kind), section, blocks):
                        ranked += [(_rank(kind), [block]) for block in reversed(blocks)]
            elif self._add_group("More" if find_secrets(section.title) else section.title, section, movable):
                is_feedback = "feedback" in words(section.title) or set(kinds.values()) - {None} == {
                    "feedback"
                }
                late = [one for one in movable if is_feedback or kinds[one] == "feedback"]
                early = [one for one in movable if not is_feedback and kinds[one] != "feedback"]
                rank = min((_rank(kinds[one]) for one in early), default=_ENTRIES)
                ranked += [(rank if self._is_worth_moving(early) else _FEEDBACK, early)]
                ranked += [(_FEEDBACK, [block]) for block in reversed(late)]
        return [move for _, move in sorted(ranked, key=lambda pair: pair[0]) if move]

    def _is_movable(self, block: Block) -> bool:
        """Tell whether a block may leave the index.

        A link to a sub-index stays, and so does what needs another line of the file to make sense.
        """
        if block.kind == "comment" or any(one.index for one in self._layout.leads[block]):
            return False
        return block not in self._suppressed and not re.search(r"\]\[|\[\^|\]\(#|\A\[[^\]]+\]:", block.text)

    @cached_property
    def _suppressed(self) -> set[Block]:
        """The blocks that a comment on the line above may be about."""
        pairs = (pair for section in self._layout.sections for pair in pairwise(section.blocks))
        return {block for above, block in pairs if above.kind == "comment" and "memlint:" in above.text}

    def _add_group(self, title: str, section: Section, blocks: list[Block]) -> bool:
        if is_worth := self._is_worth_moving(blocks):
            self.groups.append(Group(title, section, blocks))
        return is_worth

    def _is_worth_moving(self, blocks: list[Block]) -> bool:
        """Tell whether they take clearly more room than the link that would stand for them."""
        text = "".join(block.text for block in blocks)
        return text.count("\n") > 2 or len(text) > 500


def _rank(kind: str | None) -> int:
    return {"feedback": _FEEDBACK, "user": _USER, None: _NOTES}.get(kind, _ENTRIES)

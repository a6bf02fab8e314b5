"""Tell a record of the past from a statement about the present.

"We deleted `feed.py`" is still true when that file is gone. Structure shows a record better than wording
does, so wording counts only close to the citation.
"""

import re
from bisect import bisect_right
from functools import cached_property

from memlint.parse.source import holds, line_at

_DATE = r"20\d\d([-_./]?)(?:0[1-9]|1[0-2])\1(?:[0-2]\d|3[01])(?!\d)"
_RECORD_FOLDERS = frozenset(
    "progress archive archived archives _archive .archive history changelog changelog.md"  # noqa: SIM905
    " progress.md sessions daily journal logs completed done retired incidents postmortems retrospectives"
    " conversations transcripts".split()
)
_FINISHED = (
    "done|completed?|finished|closed|resolved|fixed|shipped|merged|implemented|archived?|superseded|deprecated"
    "|obsolete|outdated|retired|rejected|abandoned|cancell?ed|dropped|historical"
)
_BANNER = (
    r"\b(?:RESOLVED|SUPERSEDED|OBSOLETE|OUTDATED|DEPRECATED|ARCHIVED|RETIRED|HISTORICAL)\b"
    r"|^\W*(?i:resolved|superseded|obsolete|outdated|deprecated|archived|historical)\b"
    "|已解决|已过时|已废弃|已作废|解決済"
)
_REMOVED = "deleted|removed|renamed|moved|replaced|retired|dropped|superseded|obsolete|absorbed|relocated"
_REMOVED_ELSEWHERE = (
    r"gelöscht|entfernt|umbenannt|supprimée?s?|renommée?s?|eliminad[oa]s?|removid[oa]s?|renombrad[oa]s?"
    r"|удал[её]н\w*|переименован\w*"
)
# A plan is no statement about the present either.
_RECORD_HEADING = (
    r"^[\W\d]*(?:(?!\w+ing )(?:\w+ ){0,3}changes|history|before|done|progress)\W*(?:\(.*)?$"
    rf"|^[\W\d]*(?:\w+ ){{0,2}}(?:{_REMOVED}|{_REMOVED_ELSEWHERE})\b"
    rf"|\((?:{_REMOVED})\b|\((?:complete|done|fixed)\)"
    r"|\b(?:change ?log|changes (?:made|in)|what (?:was|we|i) (?:done|did|changed)|what changed|completed"
    r"|applied|resolved|(?:progress|complete|completion) (?:report|log|summary)|session (?:\d|log|summary)"
    r"|historical|post-?mortem|files? (?:changed|modified|updated|created|touched|added)"
    r"|(?:changed|modified|updated|created) files|propos(?:ed|al)"
    r"|(?:implementation|migration|refactoring|execution) plan)"
    "|变更|更新记录|历史|已完成|已删|已移除|已废弃|変更履歴|廃止され|削除され|변경|삭제된|제거된"
)
_GONE = (
    rf"(?:(?<![\w/.-])|(?<=now-)|(?<=since-))(?:{_REMOVED}|gone|deletion|removal|relocation|reorgani[sz]ed"
    r"|restructured|no longer|formerly|former|used to (?:be|live|have)"
    r"|(?:migrated|extracted|ported|split|refactored|promoted) (?:from|out|into)"
    r"|(?:merged|folded|consolidated) into"
    r"|git (?:mv|rm)|(?:does not|doesn't|did not|didn't|never) exist(?:ed)?|non-?existent"
    rf"|{_REMOVED_ELSEWHERE})(?![\w/-])"
    "|删|刪|移除|改名|更名|重命名|废弃|退役|并入|取代|不再|已迁|削除|廃止|삭제|제거"
)
# What stands just before or after a citation that is the old side of a change.
_OLD_BEFORE = (
    r"(?:\b(?:(?:previously|originally)(?: \w+){0,3}|replaces|replacing|the old \w+|old|legacy|was|ex)"
    r"|[原旧])(?: the)?[\s:*`\[(-]*$"
)
_OLD_AFTER = r"[:\d-]*(?:\(\))?[`*\s]*(?:→|->|=>|⇒|➜|不存在)"
# The same for one that is part of a plan, a denial, a story or a measurement.
_ASIDE_BEFORE = (
    r"\b(?:delete|remove|rename|move|replace|drop|consolidate|merge|(?:re)?create|not|no|instead of"
    r"|rather than|should be|kills?|retires?|deletes|removes|reintroduce|still (?:imports|references)"
    r"|(?:not|never|don't) (?:call|use)|flagged|caught|hit|broke|edited|fixed)"
    r"(?: the)?[\s:*`\[(-]*$|[¬≠] ?`?$"
)
_ASIDE_AFTER = r"[:\d-]*(?:\(\))?[}`*\s]*(?:was\b|were\b|had\b|failed\b|[:|(-]?[\s*]*[\d.]+%)"
# What shows, earlier in its sentence, that it is part of a story.
_STORY = rf"{_DATE}|\b(?:I|[Ww]e) (?:\w+ )?(?:(?!need)\w+[^e]ed|wrote|had|ran|made|did|found|saw|built)\b"
# A paragraph or item that is one of a bug's story, and one that is ticked off.
_FINISHED_PART = (
    r"[\s>]*(?:(?:[-*+]|\d+[.)]) +)?(?:\[[xX]\]|\**~~|[✅✔].{0,120}?" + _DATE + r"|\*\*"
    r"(?i:symptoms?|root cause|(?:the )?(?:bug|incident)|what happened|precedent)(?::\*\*|\*\*:)"
    r"|\*\*[^*\n]{0,60}?(?<!NOT )\b(?:DONE|COMPLETED?|SHIPPED)\b)"
)
# The names that a citation is listed with. What is said of them is said of it.
_LISTED_BEFORE = r"(?:`[^`\n]+`(?:,? (?:and|or) |, | ?[/+] ?))+`?$"
_STILL_SO = r"(?i)\b(?:update|current|as of|since|verified|confirmed)"
_SENTENCE_END = r"[.!?]\s|[。！？]|\n\s*(?:\n|[-*+>|#]|\d+[.)])"
_ITEM = r"\s*(?:[-*+]|\d+[.)])\s|\|"
_OLD_AND_NEW = r"(?i)\|(?:.*\|)?[\s*]*(?:before|old(?: \w+)?|was|previous)[\s*]*\|"
_SHELL_FENCE = r"\s*[`~]{3,} ?(?:bash|sh|shell|zsh|console)\b"
_NEAR = 160
_OPENING = 300
_LONGEST_LIST = 60


def is_record(path: str, status: str) -> bool:
    """Tell whether a whole memory is a record, from its path in the store and its `status`."""
    return bool(
        not _RECORD_FOLDERS.isdisjoint(path.lower().split("/"))
        or ("20" in path and re.search(rf"(?<!\d){_DATE}", path))
        or (status and re.match(rf"\W*(?:{_FINISHED})\b", status, re.IGNORECASE))
    )


class Passages:
    """The parts of one memory's text, by whether they speak of the present."""

    def __init__(self, text: str) -> None:
        # A cached run never comes here, and must not load the Markdown parser.
        from memlint.parse.markdown import read_body

        self.text = text
        self.start, self.markdown = read_body(text)

    @property
    def is_withdrawn(self) -> bool:
        """Whether the description or the first lines say that all of it is out of date."""
        description = re.search(r"(?m)^description:(.*)", self.text[: self.start])
        opening = f"{description[1] if description else ''}\n{self.text[self.start : self.start + _OPENING]}"
        return re.search(_BANNER, opening, re.MULTILINE) is not None

    def says_gone(self, start: int, end: int) -> bool:
        """Tell whether the text itself says that what is cited here has been removed or renamed."""
        before, after = self._sentence(start, end)
        return bool(
            holds(self._struck, start)
            or re.search(_GONE, f"{before}_{after}", re.IGNORECASE)
            or re.search(_OLD_BEFORE, before[-50:], re.IGNORECASE)
            or re.match(_OLD_AFTER, after)
        )

    def is_present(self, start: int, end: int) -> bool:
        """Tell whether this place is outside records, comments, ticked tasks and sample code."""
        text = self.text
        line_start = line_at(text, start)[0]
        if holds(self._comments, start) or re.match(_FINISHED_PART, text[line_start : line_start + _NEAR]):
            return False
        before, after = self._sentence(start, end)
        if re.search(_ASIDE_BEFORE, before[-30:], re.IGNORECASE) or re.match(_ASIDE_AFTER, after):
            return False
        if re.search(_STORY, before) and not re.search(_STILL_SO, before):
            return False
        blocks = self.markdown.code_blocks
        if holds(blocks, start):
            opening = blocks[bisect_right(blocks, start, key=lambda block: block[0]) - 1][0]
            if not re.match(_SHELL_FENCE, text[opening : opening + 30]):
                return False
        return not holds(self._record_sections, start) and not self._listed_as_past(line_start)

    def _sentence(self, start: int, end: int) -> tuple[str, str]:
        """Give the nearer parts of a citation's sentence, before it and after it."""
        # Counted in bytes, since Chinese says as much in a third of the characters.
        before = self.text[max(start - _NEAR, self.start) : start].encode()[-_NEAR:].decode(errors="ignore")
        after = self.text[end : end + _NEAR].encode()[:_NEAR].decode(errors="ignore")
        before = re.sub(_LISTED_BEFORE, "`", before)
        return re.split(_SENTENCE_END, before)[-1], re.split(_SENTENCE_END, after, maxsplit=1)[0]

    def _listed_as_past(self, at: int) -> bool:
        """Look at the lines that lead into a list, such as "Deleted files:", and at a table's head."""
        text, depth = self.text, None
        for _ in range(_LONGEST_LIST):
            line = text[at : min(line_at(text, at)[1], at + _NEAR)].rstrip()
            indent = len(line) - len(line.lstrip())
            is_item = re.match(_ITEM, line) is not None
            if re.match(_OLD_AND_NEW, line):
                return True
            if depth is None:
                depth = indent
            elif line and (indent < depth or not (is_item or indent)):
                depth = indent
                if line.endswith((":", "**", "：")) and re.search(f"(?i){_RECORD_HEADING}|{_GONE}", line):
                    return True
            if at <= self.start or (line and not is_item and not indent):
                break
            at = line_at(text, at - 1)[0]
        return False

    @cached_property
    def _record_sections(self) -> list[tuple[int, int]]:
        sections: list[tuple[int, int]] = []
        level = 0
        for heading in re.compile(r"^(#{1,6}) (.{0,200})", re.MULTILINE).finditer(self.text, self.start):
            if holds(self.markdown.code_blocks, heading.start()):
                continue
            if len(heading[1]) <= level:
                sections[-1], level = (sections[-1][0], heading.start()), 0
            if not level and _tells_of_past(heading[2]):
                sections.append((heading.start(), len(self.text)))
                level = len(heading[1])
        return sections

    @cached_property
    def _struck(self) -> list[tuple[int, int]]:
        pattern = r"~~(?=[^~\s])(?:[^~\n]|~(?!~)|\n(?!\r?\n)){1,2000}+~~|<(del|s)>.{0,2000}?</\1>"
        return [found.span() for found in re.finditer(pattern, self.text)]

    @cached_property
    def _comments(self) -> list[tuple[int, int]]:
        return [found.span() for found in re.finditer(r"(?s)<!--.{0,2000}?-->", self.text)]


def _tells_of_past(heading: str) -> bool:
    # A dated update says how things stand since then.
    dated = re.search(_DATE, heading) and not re.search(_STILL_SO, heading)
    return bool(dated or re.search(_RECORD_HEADING, heading, re.IGNORECASE))

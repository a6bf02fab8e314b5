"""Writes the files that are derived from the source. A test fails when one is out of date."""

import json
from pathlib import Path

from memlint.output.manual import rules_page
from memlint.parse.grammar import compile_terminals, grammar_digest

PROJECT = Path(__file__).parent.parent
TERMINAL_GRAMMARS = ("names", "sections")


def generated() -> dict[str, str]:
    terminals = {grammar_digest(name): compile_terminals(name) for name in TERMINAL_GRAMMARS}
    return {
        "grammar/terminals.json": json.dumps(terminals, indent=2, ensure_ascii=False) + "\n",
        "docs/rules.md": rules_page(),
    }


if __name__ == "__main__":
    for name, text in generated().items():
        (PROJECT / name).write_text(text, encoding="utf-8", newline="\n")

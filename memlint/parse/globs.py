"""Lists of path patterns with braces, such as `src/**/*.{ts,tsx}, docs/*.md`."""

import re

# A pattern that stands for more is taken on trust.
MOST_ALTERNATIVES = 1000


def split_patterns(text: str) -> list[str]:
    """Split at the commas that are outside braces."""
    patterns, depth = [""], 0
    for char in text:
        depth += (char == "{") - (char == "}")
        if char == "," and depth <= 0:
            patterns.append("")
        else:
            patterns[-1] += char
    return [pattern.strip() for pattern in patterns if pattern.strip()]


def expand_braces(pattern: str) -> list[str] | None:
    """List the patterns that this one stands for, or give None if they are too many."""
    done: list[str] = []
    waiting = [pattern]
    for _ in range(2 * MOST_ALTERNATIVES):
        if not waiting:
            return done
        one = waiting.pop()
        if inner := re.search(r"\{([^{}]*)\}", one):
            waiting += [
                one[: inner.start()] + choice.strip() + one[inner.end() :] for choice in inner[1].split(",")
            ]
        else:
            done.append(one)
    return None

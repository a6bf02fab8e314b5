"""Lists of path patterns with braces, such as `src/**/*.{ts,tsx}, docs/*.md`."""

import re

# A pattern that stands for more, or is longer, is taken on trust.
MOST_ALTERNATIVES = 1000
_LONGEST = 2000


def split_patterns(text: str) -> list[str]:
    """Split at the commas that are outside braces."""
    patterns, start, depth = [], 0, 0
    for at, char in enumerate(text):
        depth += (char == "{") - (char == "}")
        if char == "," and depth <= 0:
            patterns.append(text[start:at])
            start = at + 1
    patterns.append(text[start:])
    return [pattern.strip() for pattern in patterns if pattern.strip()]


def expand_braces(pattern: str) -> list[str] | None:
    """List the patterns that this one stands for, or give None if they are too many or too long."""
    if len(pattern) > _LONGEST:
        return None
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

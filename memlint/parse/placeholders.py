"""Telling a credential from what only stands in for one: a placeholder, a variable, a name or a sample."""

import re
from binascii import a2b_base64
from itertools import pairwise

_PLACEHOLDER_WORDS = ("example", "sample", "placeholder", "redacted", "changeme", "dummy", "xxxxx")
# Too short to rule out in a random token, unless they stand as words.
_PLACEHOLDER_PHRASE = r"(?i)(?:^|[-_])(?:your|here|fake|insert|replace)(?:[-_]|$)|^your"
_PLACEHOLDER_PASSWORD = (
    r"(?i)pass(?:w|phrase|\b|_|\d)|secret|token|pwd|api.?key|^key(?![a-z])|^(?:your|my|test|dev|foo|bar)(?![a-z])|^your"
    r"|change.?(?:me|it|this)|^hunter2$|^s3cr[3e]t|^p.ssw.rd|^(?:admin|root|guest|user|qwerty|abc)\d*$"
)
# $VAR, %VAR%, %s, :name, ENV_NAME, [value], ****, and text that has been cut short or masked.
_VARIABLE = r"^[$:\[(]|^%\w+%$|^%[(s]|^[A-Z]+(?:_[A-Z0-9]+)+$|[{}•…]|\*\*|\.\.\.|xxxx"
# These end in a letter or digit, yet a word starts after them. The last is a terminal's colour.
_ESCAPE = r"(?:\\[nrt]|\\u[0-9a-f]{4}|%[0-9A-F]{2}|\x1b\[[0-9;]*m)\Z"
_LOCAL_HOST = r"(?i)(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\]|host|hostname)(?![\w.-])"
_SAMPLE_CLAIMS = rb'"1234567890"|John Doe|supabase-demo|"role": ?"anon"'
_NO_CREDENTIAL = (
    # Publishable and test keys, addresses on a blockchain, hashes and encrypted values
    r"^(?:pk_|[sr]k_test_|phc_|sb_publishable_|age1|0x[0-9a-fA-F]{40}$|sha\d+[:-]|ENC\[|\$\w{1,8}\$)",
    # Paths, URLs and numbers
    r"^[.~]+/|://|^-?[\d.]+e[-+]?\d+$",
    # Code: calls, attributes and regular expressions
    r"^[A-Za-z_][\w.]*[(\[<][\w.]*[(\[)\]>]*$|\(\)|^[\w$.?]{1,24}\.[a-z]{3,}[A-Za-z_]*(?:\W|$)|\[\^?\w-\w",
    r"^\w+\.\w+\(\w+[(\[]|,[A-Za-z_.]{3,}[:=]",
    # Names for a credential
    r"(?i:token|secret|passw|private|api.?key)",
)
# `db_pw_v2`, `cfg.db.pwd`, `/run/secrets/db`
_NAME_IN_PARTS = r"[-_./:]{0,8}(?:(?:[A-Z]?[a-z]{1,12}|[A-Z]{1,12})?+[0-9]{0,8}+(?:[-_./:]++|$)){2,}+"
_SHORT = ("api", "key", "get", "set", "new", "old", "my", "db", "id", "pwd", "env", "str", "app", "url")


def _is_patterned(text: str) -> bool:
    """Mostly repeats and counting, as in `aaaa` or `1234abcd`."""
    steps = [ord(after) - ord(before) for before, after in pairwise(text.lower())]
    return 3 * (steps.count(0) + steps.count(1)) >= 2 * len(steps)


def _is_placeholder(text: str) -> bool:
    lower = text.lower()
    return any(word in lower for word in _PLACEHOLDER_WORDS) or _is_patterned(text)


def is_placeholder_token(match: re.Match[str]) -> bool:
    body = match["secret"]
    is_words = not re.search(r"[0-9]|[a-z][A-Z]|^[A-Z]{16}$", body)
    return is_words or _is_placeholder(body) or bool(re.search(_PLACEHOLDER_PHRASE, body))


def is_no_token(match: re.Match[str]) -> bool:
    # Checked here, since a pattern that opens with a lookbehind is ten times as slow to search for.
    before = match.string[max(match.start() - 12, 0) : match.start()]
    in_a_word = re.search(r"[A-Za-z0-9]\Z", before) and not re.search(_ESCAPE, before)
    return bool(in_a_word) or is_placeholder_token(match)


def is_placeholder_password(match: re.Match[str]) -> bool:
    password = re.sub("%[0-9A-F]{2}", "@", match["secret"])
    # A default for development, such as `postgres:postgres`, or a word that names what belongs there.
    is_word = password.isalpha() and (password.islower() or password.isupper() or password.istitle())
    is_local = bool(re.match(_LOCAL_HOST, match["host"])) and len(password) < 12 and password.islower()
    return (
        len(password) < 6
        or match["secret"] in (match["user"], "x-oauth-basic")
        or (is_word and len(password) < 12)
        or is_local
        or _is_placeholder(password)
        or _is_variable(match["secret"])
        or (_names_a_password(password) and not (len(password) >= 16 and looks_random(password)))
    )


def _is_variable(value: str) -> bool:
    """Tell whether a value only names a variable. A generated password may open with `$` too."""
    if re.match(r"\$\w", value) and looks_random(value[1:]):
        value = value[1:]
    return bool(re.search(_VARIABLE, value))


def _names_a_password(password: str) -> bool:
    """Tell whether a value only describes a password.

    As `my_password` does. `Sup3rSecret9x` is somebody's idea of a real one.
    """
    is_plain = re.fullmatch(r"(?i)[a-z_.-]+(?:1|12|123|1234)?!?|hunter2|s3cr[3e]t|p.ssw.rd", password)
    is_invented = re.fullmatch(r"(?:[A-Z][a-z]+){2,}\d+!?", password) and not password.startswith(
        ("My", "Your")
    )
    return bool(is_plain and not is_invented and re.search(_PLACEHOLDER_PASSWORD, password))


def is_placeholder_key(match: re.Match[str]) -> bool:
    body = match["secret"]
    is_cut_short = len(body) < 100 and match.string.startswith(("...", "…"), match.end())
    return is_cut_short or _is_patterned(body[:200]) or (len(body) < 200 and is_placeholder_token(match))


def is_no_random_token(match: re.Match[str]) -> bool:
    return is_no_token(match) or not looks_random(match["secret"])


def is_sample_jwt(match: re.Match[str]) -> bool:
    """Tell whether a JWT is harmless. The tokens of tutorials, and those that Supabase means to be public."""
    encoded = match["claims"].replace("-", "+").replace("_", "/")
    claims = a2b_base64(encoded + "A" * (-len(encoded) % 4))
    signature = match["secret"].rpartition(".")[2]
    return bool(re.search(_SAMPLE_CLAIMS, claims)) or not is_random_value(signature)


def is_random_value(value: str) -> bool:
    """Whether what a name such as `password` is given is a credential."""
    return (
        not _is_variable(value)
        and not re.search("|".join(_NO_CREDENTIAL), value)
        and looks_random(value)
        and not _is_placeholder(value)
        and not re.search(_PLACEHOLDER_PHRASE, value)
    )


def looks_random(text: str) -> bool:
    """Whether `text` was generated, and is not made of words, as names and paths are."""
    if re.fullmatch(r"(?i)[0-9a-f-]{16,}", text):
        return not text.replace("-", "").isdigit()
    if re.fullmatch(_NAME_IN_PARTS, text):
        return False
    runs = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+", text)
    in_words = sum(len(run) for run in runs if _is_word(run.lower()))
    letters = sum(map(len, runs))
    # Words of three letters on average are the letter case changing by chance.
    if letters >= 16 and len(runs) >= 6 and 4 * len(runs) > letters:
        return in_words < 0.8 * letters
    return (len(runs) >= 4 or letters >= 16) and in_words < 0.6 * letters


def _is_word(run: str) -> bool:
    """Whether it is long enough to be a word, and can be pronounced."""
    vowels = sum(map(run.count, "aeiouy"))
    return (len(run) >= 4 and 5 * vowels >= len(run) and not re.search("[^aeiouy]{5}", run)) or run in _SHORT

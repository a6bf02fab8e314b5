"""What each kind of credential looks like, and what only stands in for one."""

import re
from collections.abc import Callable
from itertools import pairwise

from msgspec import Struct

_STAND_IN_WORDS = ("example", "sample", "placeholder", "redacted", "changeme", "dummy", "xxxxx")
# Too short to rule out in a random token, unless they stand as words.
_STAND_IN_PHRASE = r"(?i)(?:^|[-_])(?:your|here|fake|insert|replace)(?:[-_]|$)|^your"
_STAND_IN_PASSWORD = (
    r"(?i)pass(?:w|phrase|\b|_|\d)|secret|token|pwd|api.?key|^(?:your|my|test|dev|foo|bar)(?![a-z])|^your"
    r"|change.?(?:me|it|this)|^hunter2$|^s3cr[3e]t|^p.ssw.rd|^(?:admin|root|guest|user|qwerty|abc)\d*$"
)
# $VAR, %VAR%, %s, :name, ENV_NAME, [value], ****, and text that has been cut short or masked.
_VARIABLE = r"^[$:\[(]|^%\w+%$|^%[(s]|^[A-Z]+(?:_[A-Z0-9]+)+$|[{}•…]|\*\*|\.\.\.|xxxx"
# These end in a letter or digit, yet a word starts after them. The last is a terminal's colour.
_ESCAPE = r"(?:\\[nrt]|\\u[0-9a-f]{4}|%[0-9A-F]{2}|\x1b\[[0-9;]*m)\Z"
_LOCAL_HOST = r"(?i)(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\]|host|hostname)(?![\w.-])"


def _is_patterned(text: str) -> bool:
    """Mostly repeats and counting, as in `aaaa` or `1234abcd`."""
    steps = [ord(after) - ord(before) for before, after in pairwise(text.lower())]
    return 3 * (steps.count(0) + steps.count(1)) >= 2 * len(steps)


def _is_stand_in(text: str) -> bool:
    lower = text.lower()
    return any(word in lower for word in _STAND_IN_WORDS) or _is_patterned(text)


def _is_stand_in_token(match: re.Match[str]) -> bool:
    body = match["secret"]
    is_words = not re.search(r"[0-9]|[a-z][A-Z]|^[A-Z]{16}$", body)
    return is_words or _is_stand_in(body) or bool(re.search(_STAND_IN_PHRASE, body))


def _is_no_token(match: re.Match[str]) -> bool:
    # Checked here, since a pattern that opens with a lookbehind is ten times as slow to search for.
    before = match.string[max(match.start() - 12, 0) : match.start()]
    in_a_word = re.search(r"[A-Za-z0-9]\Z", before) and not re.search(_ESCAPE, before)
    return bool(in_a_word) or _is_stand_in_token(match)


def _is_stand_in_password(match: re.Match[str]) -> bool:
    password = re.sub("%[0-9A-F]{2}", "@", match["secret"])
    # A default for development, such as `postgres:postgres`, or a word that names what belongs there.
    is_word = password.isalpha() and (password.islower() or password.isupper() or password.istitle())
    is_local = bool(re.match(_LOCAL_HOST, match["host"])) and len(password) < 12 and password.islower()
    return (
        len(password) < 6
        or match["secret"] in (match["user"], "x-oauth-basic")
        or (is_word and len(password) < 12)
        or is_local
        or _is_stand_in(password)
        or bool(re.search(_VARIABLE, match["secret"]))
        or _names_a_password(password)
    )


def _names_a_password(password: str) -> bool:
    """As `my_password` does. `Sup3rSecret9x` is somebody's idea of a real one."""
    is_plain = re.fullmatch(r"(?i)[a-z_.-]+(?:1|12|123|1234)?!?|hunter2|s3cr[3e]t|p.ssw.rd", password)
    is_invented = re.fullmatch(r"(?:[A-Z][a-z]+){2,}\d+!?", password) and not password.startswith(
        ("My", "Your")
    )
    return bool(is_plain and not is_invented and re.search(_STAND_IN_PASSWORD, password))


def _is_stand_in_key(match: re.Match[str]) -> bool:
    body = match["secret"]
    is_cut_short = len(body) < 100 and match.string.startswith(("...", "…"), match.end())
    return is_cut_short or _is_patterned(body[:200]) or (len(body) < 200 and _is_stand_in_token(match))


class Kind(Struct, frozen=True):
    name: str
    # Its group `secret` is what gets masked. A group `whole` is what gets reported, if not the match.
    pattern: str
    # In lower case. One of them is in every match.
    cues: tuple[str, ...] = ()
    is_placeholder: Callable[[re.Match[str]], bool] = _is_stand_in_token


def _token(name: str, cues: str, prefix: str, body: str) -> Kind:
    return Kind(name, rf"(?:{prefix})(?P<secret>{body})(?![A-Za-z0-9])", tuple(cues.split()), _is_no_token)


def _setting(name: str, cue: str, key: str, body: str) -> Kind:
    """A value that has no prefix, and is known by the name that it is given."""
    gap = "[ \"'`*]{0,6}"
    return Kind(name, rf"(?i:{key}){gap}[:=]{gap}(?P<whole>(?P<secret>{body}))", (cue,))


_ALNUM = "[A-Za-z0-9]"
_HEX = "[0-9a-f]"
_URL64 = "[A-Za-z0-9_-]"
_BASE64 = "[A-Za-z0-9+/]"
# Where a prefix is as common as `sk-`, a long hyphenated name must not pass for a token.
_MIXED = rf"(?={_URL64}{{0,40}}[A-Z])"

TOKENS = (
    _token("GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_", "gh[pousr]_", _ALNUM + "{36,251}"),
    _token("GitHub token", "github_pat_", "github_pat_", _ALNUM + "{22}_" + _ALNUM + "{50,200}"),
    _token("GitLab token", "glpat- gldt- glrt-", "gl(?:pat|dt|rt)-", _MIXED + _URL64 + "{20,300}"),
    _token("AWS access key", "akia asia", r"A(?:KIA|SIA(?=[A-Z]{0,15}\d))", "[A-Z0-9]{16}"),
    _setting(
        "AWS secret key",
        "access",
        r"secret[_ ]?access[_ ]?key(?: \[None\])?",
        _BASE64 + "{40}(?![A-Za-z0-9+/])",
    ),
    _setting("Azure storage key", "accountkey", "AccountKey", _BASE64 + "{86}=="),
    _token(
        "Anthropic API key", "sk-ant-", r"sk-ant-(?:[a-z]{3,5}\d\d-|(?=\w{0,20}[A-Z]))", _URL64 + "{32,300}"
    ),
    _token("OpenAI API key", "sk-", "sk-(?:proj|svcacct|admin)-", _MIXED + _URL64 + "{32,300}"),
    _token("OpenAI API key", "sk-", "sk-", _MIXED + _ALNUM + "{48}"),
    _token("API key", "sk-", "sk-", _ALNUM + "{32,47}"),
    _token("xAI API key", "xai-", "xai-", _MIXED + _ALNUM + "{60,100}"),
    _token("Perplexity API key", "pplx-", "pplx-", _ALNUM + "{48}"),
    _token("Tavily API key", "tvly-", "tvly-(?:dev-|prod-)?", _MIXED + _ALNUM + "{32,64}"),
    _token("OpenRouter API key", "sk-or-", "sk-or-v1-", _HEX + "{64}"),
    _token("Google API key", "aiza", "AIza", _URL64 + "{35}"),
    _token("Google OAuth secret", "gocspx-", "GOCSPX-", _URL64 + "{28}"),
    _token("Slack token", "xox", r"xox[abeprs]-(?:\d{1,14}-){1,3}", _ALNUM + "{16,200}"),
    _token("Slack token", "xapp-", r"xapp-\d-[A-Z0-9]{8,14}-\d{8,14}-", _ALNUM + "{32,200}"),
    _token(
        "Slack webhook", "hooks.slack", r"hooks\.slack\.com/services/T\w{6,12}/B\w{6,12}/", _ALNUM + "{24}"
    ),
    _token(
        "Discord webhook", "webhooks/", r"discord(?:app)?\.com/api/webhooks/\d{17,20}/", _URL64 + "{60,80}"
    ),
    Kind("Telegram bot token", rf":AA(?<=\d{{8}}:AA)(?P<secret>{_URL64}{{33}})", (":aa",)),
    _token("Stripe key", "k_live_", "[sr]k_live_", _ALNUM + "{24,200}"),
    _token("Stripe webhook secret", "whsec_", "whsec_", _ALNUM + "{32,64}"),
    _token("SendGrid API key", "sg.", r"SG\.", _URL64 + r"{22}\." + _URL64 + "{43}"),
    _token("npm token", "npm_", "npm_", _ALNUM + "{36}"),
    _token("PyPI token", "pypi-", "pypi-AgE", _URL64 + "{50,1000}"),
    _token("Docker Hub token", "dckr_pat_", "dckr_pat_", _URL64 + "{27,64}"),
    _token("Hugging Face token", "hf_", "hf_", _MIXED + _ALNUM + "{34}"),
    _token("Groq API key", "gsk_", "gsk_", _ALNUM + "{52}"),
    _token("Linear API key", "lin_api_", "lin_api_", _ALNUM + "{40}"),
    _token("Notion token", "ntn_", "ntn_", _ALNUM + "{46}"),
    _token("DigitalOcean token", "_v1_", "do[opr]_v1_", _HEX + "{64}"),
    _token("Shopify token", "shp", "shp(?:at|ca|pa|ss)_", "[0-9a-fA-F]{32}"),
    _token("Supabase token", "sbp_", "sbp_", _HEX + "{40}"),
    _token("age secret key", "age-secret", "AGE-SECRET-KEY-1", "[A-Z0-9]{58}"),
)

URL_PASSWORD = Kind(
    "password in a URL",
    # A password may hold an `@` that nobody escaped, so the host follows the last one. A port is none.
    # It is ASCII, since Chinese and Japanese prose runs on from a URL without a space.
    r"://(?P<user>[^\s:/?#<>\"'`\\]{0,128}+):(?!\d{1,5}[?#,;)|])"
    r"(?P<whole>(?P<secret>[!#-&(-.0-;=?-\[\]-_a-~]{1,256}))@(?!sha\d+:)(?=(?P<host>[\w\[$<{][^\s/]{0,20}))",
    is_placeholder=_is_stand_in_password,
)

# Base64 holds slashes. So does a path, hence only a long run with both letter cases and a digit counts.
URL_BASE64_PASSWORD = Kind(
    URL_PASSWORD.name,
    r"://(?P<user>[\w-]{0,128}+):(?!\d{1,5}/)(?=[^@]{0,256}?[A-Z])(?=[^@]{0,256}?[a-z])(?=[^@]{0,256}?\d)"
    rf"(?P<whole>(?P<secret>{_BASE64}{{12,256}}+={{0,2}}))@(?!sha\d+:)(?=(?P<host>\w[^\s/]{{0,20}}))",
    is_placeholder=_is_stand_in_password,
)

# Line breaks may be real or escaped, and the lines indented, quoted or commented out.
_GAP = r"(?:[\s>#]|\\[nr]){1,80}+"
_HEADERS = rf"(?:(?:Proc-Type|DEK-Info|Version|Comment): [^\r\n\\]{{1,200}}+{_GAP}){{0,4}}+"
_END = rf"(?={_GAP}(?:-----END|=\w{{4}})|-----END)"
PRIVATE_KEY = Kind(
    "private key",
    rf"-----BEGIN [A-Z0-9 ]{{0,20}}PRIVATE KEY(?: BLOCK)?-----(?:{_GAP})?{_HEADERS}"
    rf"(?P<secret>{_BASE64}{{16,}}+=*+(?:{_GAP}{_BASE64}{{16,}}+=*+)*+(?:{_GAP}{_BASE64}++=*+{_END})?)",
    is_placeholder=_is_stand_in_key,
)

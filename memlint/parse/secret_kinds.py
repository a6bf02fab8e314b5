"""What each kind of credential looks like."""

import re
from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from memlint.parse.placeholders import (
    is_no_random_token,
    is_no_token,
    is_placeholder_key,
    is_placeholder_password,
    is_placeholder_token,
    is_sample_jwt,
)


class Kind(Struct, frozen=True):
    name: str
    # Its group `secret` is what gets masked. A group `whole` is what gets reported, if not the match.
    pattern: str
    # In lower case. One of them is in every match.
    cues: tuple[str, ...] = ()
    is_placeholder: Callable[[re.Match[str]], bool] = is_placeholder_token
    # Where matches overlap, the lowest rank names the secret. Baselines hold that name, so a kind that is
    # added must not outrank one that was there.
    rank: int = 0


def _token(name: str, cues: str, prefix: str, body: str) -> Kind:
    return Kind(name, rf"(?:{prefix})(?P<secret>{body})(?![A-Za-z0-9])", tuple(cues.split()), is_no_token)


def _random(name: str, cues: str, prefix: str, body: str) -> Kind:
    """A token that counts only if it looks random, since its prefix may also open a name."""
    return replace(_token(name, cues, prefix, body), is_placeholder=is_no_random_token, rank=1)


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
_JWT = rf"{_URL64}{{10,}}+\.(?P<claims>eyJ{_URL64}{{6,}}+)\.{_URL64}{{20,}}+"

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
    Kind("JWT", rf"eyJ(?<![\w-]eyJ)(?P<secret>{_JWT})", ("eyj",), is_sample_jwt, rank=1),
    _random("1Password token", "ops_eyj", "ops_eyJ", _BASE64 + "{100,2000}"),
    _random("Atlassian token", "atatt", "ATATT", "[A-Za-z0-9_=-]{100,300}"),
    _random("AWS Bedrock key", "absk", "ABSK", _BASE64 + "{100,300}"),
    Kind("Azure client secret", r"Q~(?<=\dQ~)(?P<secret>[\w~.-]{30,33}[\w~-])", ("q~",), rank=1),
    _random("CircleCI token", "ccipat_", "CCIPAT_", _URL64 + "{63}"),
    _random("Cloudflare token", "cfut_ cfat_", "cf[ua]t_", _ALNUM + "{48}"),
    _random("Databricks token", "dapi", "dapi", _HEX + "{32}"),
    _random("Docker Hub token", "dckr_oat_", "dckr_oat_", _URL64 + "{27,64}"),
    _random("Doppler token", "dp.", r"dp\.(?:pt|ct|sa|st(?:\.[\w-]{1,30})?)\.", _ALNUM + "{40,44}"),
    _random("Figma token", "figd_", "figd_", _URL64 + "{38,44}"),
    _random("Fly.io token", "fm2_", "fm2_", _BASE64 + "{100,2000}"),
    _random("GitLab token", "glptt- gloas- glagent-", "gl(?:ptt|oas|agent)-", _URL64 + "{40,300}"),
    _random("Google API key", "aq.ab8", r"AQ\.Ab8", _URL64 + "{47}"),
    _random("Google OAuth token", "ya29.", r"ya29\.", _URL64 + "{60,2000}"),
    _random("Grafana token", "glsa_ glc_", "gl(?:sa|c)_", "[A-Za-z0-9+/_]{40,400}"),
    _random("Heroku key", "hrku-", "HRKU-", _URL64 + "{36,60}"),
    _random("LangSmith key", "lsv2_", "lsv2_(?:pt|sk)_", "[0-9a-f_]{43}"),
    _random("MongoDB Atlas secret", "mdb_sa_", "mdb_sa_sk_", _URL64 + "{40}"),
    _random("Neon API key", "napi_", "napi_", _ALNUM + "{64}"),
    _random("Netlify token", "nfp_", "nfp_", _ALNUM + "{36}"),
    Kind("New Relic key", "NRAK-(?P<secret>[A-Z0-9]{27})", ("nrak-",), rank=1),
    _random("Pinecone key", "pcsk_", "pcsk_", _URL64 + "{69,70}"),
    _random("PlanetScale token", "pscale_", "pscale_(?:tkn|pw|oauth)_", _URL64 + "{32,64}"),
    _random("Postman key", "pmak-", "PMAK-", "[0-9a-f-]{59}"),
    _random("Pulumi token", "pul-", "pul-", _HEX + "{40}"),
    _random("Render key", "rnd_", "rnd_", _ALNUM + "{28}"),
    _random("Replicate token", "r8_", "r8_", _ALNUM + "{37}"),
    _random("RubyGems key", "rubygems_", "rubygems_", _HEX + "{48}"),
    _random("Sentry token", "sntry", "sntry[us]_", "[A-Za-z0-9+/=_]{64,400}"),
    _random(
        "Slack webhook", "hooks.slack", r"hooks\.slack\.com/(?:workflows|triggers)/", _BASE64 + "{43,90}"
    ),
    _random("SonarQube token", "squ_ sqp_ sqa_", "sq[upa]_", _HEX + "{40}"),
    _random("Supabase key", "sb_secret_", "sb_secret_", _URL64 + "{31}"),
    _random("Tailscale key", "tskey-", "tskey-(?:api|auth|client)-", _URL64 + "{20,80}"),
    _random("Terraform token", "atlasv1", r"atlasv1\.", _URL64 + "{60,70}"),
    _random("Twilio API key", "sk", "SK", _HEX + "{32}"),
    _random("Vault token", "hvs. hvb.", r"hv[sb]\.", _URL64 + "{24,300}"),
    _random("Vercel token", "vcp_ vck_ vca_ vci_ vcr_", "vc[pkair]_", _URL64 + "{56}"),
)

_URL_PASSWORD = Kind(
    "password in a URL",
    # A password may hold an `@` that nobody escaped, so the host follows the last one. A port is none.
    # It is ASCII, since Chinese and Japanese prose runs on from a URL without a space.
    r"://(?P<user>[^\s:/?#<>\"'`\\]{0,128}+):(?!\d{1,5}[?#,;)|])"
    r"(?P<whole>(?P<secret>[!#-&(-.0-;=?-\[\]-_a-~]{1,256}))@(?!sha\d+:)(?=(?P<host>[\w\[$<{][^\s/]{0,20}))",
    ("://",),
    is_placeholder_password,
)

# Base64 holds slashes. So does a path, hence only a long run with both letter cases and a digit counts.
_URL_BASE64_PASSWORD = Kind(
    _URL_PASSWORD.name,
    r"://(?P<user>[\w-]{0,128}+):(?!\d{1,5}/)(?=[^@]{0,256}?[A-Z])(?=[^@]{0,256}?[a-z])(?=[^@]{0,256}?\d)"
    rf"(?P<whole>(?P<secret>{_BASE64}{{12,256}}+={{0,2}}))@(?!sha\d+:)(?=(?P<host>\w[^\s/]{{0,20}}))",
    ("://",),
    is_placeholder_password,
)

_ORACLE_PASSWORD = Kind(
    _URL_PASSWORD.name,
    r"jdbc:oracle:\w+:(?P<user>\w{1,128})/(?P<whole>(?P<secret>[!#-&(-?A-~]{1,256}))@(?=/*(?P<host>\S{1,20}))",
    ("jdbc:oracle:",),
    is_placeholder_password,
    rank=1,
)

URL_PASSWORDS = (_URL_PASSWORD, _URL_BASE64_PASSWORD, _ORACLE_PASSWORD)

# Line breaks may be real or escaped, and the lines indented, quoted or commented out.
_GAP = r"(?:[\s>#]|\\[nr]){1,80}+"
_HEADERS = rf"(?:(?:Proc-Type|DEK-Info|Version|Comment): [^\r\n\\]{{1,200}}+{_GAP}){{0,4}}+"
_END = rf"(?={_GAP}(?:-----END|=\w{{4}})|-----END)"
PRIVATE_KEY = Kind(
    "private key",
    rf"-----BEGIN [A-Z0-9 ]{{0,20}}PRIVATE KEY(?: BLOCK)?-----(?:{_GAP})?{_HEADERS}"
    rf"(?P<secret>{_BASE64}{{16,}}+=*+(?:{_GAP}{_BASE64}{{16,}}+=*+)*+(?:{_GAP}{_BASE64}++=*+{_END})?)",
    is_placeholder=is_placeholder_key,
)

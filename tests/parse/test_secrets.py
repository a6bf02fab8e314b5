"""Every credential here is made up, and put together at run time so that scanners leave this file alone."""

import random
import string
from hashlib import sha256

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memlint.parse.secret_kinds import TOKENS
from memlint.parse.secrets import find_secrets, mask

ALNUM = string.ascii_letters + string.digits
URL64 = ALNUM + "-_"
BASE64 = ALNUM + "+/"
HEX = "0123456789abcdef"
BASE32 = string.ascii_uppercase + "234567"

# The kind, what comes before the secret part, and that part's alphabet and length.
SHAPES = [
    ("GitHub token", "ghp_", ALNUM, 36),
    ("GitHub token", "ghs_", ALNUM, 36),
    ("GitHub token", "github_pat_" + "11AQ7ZK2I0b4Xw9Lm3Rt5c_", ALNUM, 59),
    ("GitLab token", "glpat-", URL64, 20),
    ("AWS access key", "AKIA", BASE32, 16),
    ("AWS secret key", "aws_secret_access_key = ", BASE64, 40),
    ("AWS secret key", '"SecretAccessKey": "', BASE64, 40),
    ("Azure storage key", "AccountKey=", BASE64, 86),
    ("Anthropic API key", "sk-ant-api03-", URL64, 95),
    ("OpenAI API key", "sk-proj-", URL64, 156),
    ("OpenAI API key", "sk-", ALNUM, 48),
    ("API key", "sk-", HEX, 32),
    ("xAI API key", "xai-", ALNUM, 80),
    ("Perplexity API key", "pplx-", ALNUM, 48),
    ("Tavily API key", "tvly-dev-", ALNUM, 32),
    ("OpenRouter API key", "sk-or-v1-", HEX, 64),
    ("Google API key", "AIza", URL64, 35),
    ("Google OAuth secret", "GOCSPX-", URL64, 28),
    ("Slack token", "xoxb-2839104756-5920183746123-", ALNUM, 24),
    ("Slack token", "xapp-1-A04KQ7ZP2LM-5920183746123-", HEX, 64),
    ("Slack webhook", "https://hooks.slack.com/services/T04KQ7ZP2/B05LM8XW3RT/", ALNUM, 24),
    ("Discord webhook", "https://discord.com/api/webhooks/1092837465019283746/", URL64, 68),
    ("Telegram bot token", "https://api.telegram.org/bot5920183746:AA", URL64, 33),
    ("Stripe key", "sk_live_", ALNUM, 24),
    ("Stripe webhook secret", "whsec_", ALNUM, 32),
    ("SendGrid API key", "SG." + "q7Zk2Ib4Xw9Lm3Rt5cVn8e.", URL64, 43),
    ("npm token", "npm_", ALNUM, 36),
    ("PyPI token", "pypi-AgE", URL64, 150),
    ("Docker Hub token", "dckr_pat_", URL64, 27),
    ("Hugging Face token", "hf_", string.ascii_letters, 34),
    ("Groq API key", "gsk_", ALNUM, 52),
    ("Linear API key", "lin_api_", ALNUM, 40),
    ("Notion token", "ntn_", ALNUM, 46),
    ("DigitalOcean token", "dop_v1_", HEX, 64),
    ("Shopify token", "shpat_", HEX, 32),
    ("Supabase token", "sbp_", HEX, 40),
    ("age secret key", "AGE-SECRET-KEY-1", BASE32, 58),
    ("JWT", "eyJhbGciOiJIUzI1NiJ9" + ".eyJyb2xlIjoiYWRtaW4ifQ.", URL64, 43),
    ("1Password token", "ops_eyJ", BASE64, 300),
    ("Atlassian token", "ATATT", URL64, 180),
    ("AWS Bedrock key", "ABSK", BASE64, 128),
    ("Azure client secret", "k3x8Q~", ALNUM, 34),
    ("CircleCI token", "CCIPAT_", ALNUM, 63),
    ("Cloudflare token", "cfut_", ALNUM, 48),
    ("Databricks token", "dapi", HEX, 32),
    ("Doppler token", "dp.st.dev.", ALNUM, 43),
    ("Figma token", "figd_", URL64, 40),
    ("Fly.io token", "FlyV1 fm2_", BASE64, 400),
    ("Google OAuth token", "ya29.", URL64, 160),
    ("Grafana token", "glsa_", ALNUM, 41),
    ("Heroku key", "HRKU-", URL64, 60),
    ("LangSmith key", "lsv2_pt_", HEX, 43),
    ("MongoDB Atlas secret", "mdb_sa_sk_", URL64, 40),
    ("Neon API key", "napi_", ALNUM, 64),
    ("Netlify token", "nfp_", ALNUM, 36),
    ("New Relic key", "NRAK-", BASE32 + "0189", 27),
    ("Pinecone key", "pcsk_", ALNUM, 70),
    ("PlanetScale token", "pscale_pw_", URL64, 43),
    ("Postman key", "PMAK-", HEX, 59),
    ("Pulumi token", "pul-", HEX, 40),
    ("Render key", "rnd_", ALNUM, 28),
    ("Replicate token", "r8_", ALNUM, 37),
    ("RubyGems key", "rubygems_", HEX, 48),
    ("Sentry token", "sntryu_", HEX, 64),
    ("SonarQube token", "squ_", HEX, 40),
    ("Supabase key", "sb_secret_", URL64, 31),
    ("Tailscale key", "tskey-auth-", ALNUM, 44),
    ("Terraform token", "k3x8Qm2Zp9Lw4T.atlasv1.", ALNUM, 67),
    ("Twilio API key", "SK", HEX, 32),
    ("Vault token", "hvs.", URL64, 95),
    ("Vercel token", "vcp_", ALNUM, 56),
    ("API key", "DATADOG_API_KEY=", HEX, 32),
    ("access token", "Authorization: Bearer ", ALNUM, 40),
    ("secret key", '"client_secret": "', URL64, 32),
    ("password", "PGPASSWORD=", ALNUM, 24),
    ("password in a URL", "postgres://app:", ALNUM, 14),
]
ENDINGS = {"Azure storage key": "==", "password in a URL": "@db.internal/app"}


def noise(alphabet, length, seed=0):
    return "".join(random.Random(seed).choices(alphabet, k=length))


TOKEN = "ghp_" + noise(ALNUM, 36)
KEY_LINES = [noise(BASE64, 64, seed) for seed in range(4)] + ["Qk7w=="]


def key(lines, gap="\n", label="RSA PRIVATE KEY"):
    return gap.join([f"-----BEGIN {label}-----", *lines, f"-----END {label}-----"])


def kinds(text):
    return [secret.kind for secret in find_secrets(text)]


@pytest.mark.parametrize(("kind", "prefix", "alphabet", "length"), SHAPES)
def test_each_kind_is_found_and_masked(kind, prefix, alphabet, length):
    for seed in range(50):
        body = noise(alphabet, length, seed)
        text = f"Log in with {prefix}{body}{ENDINGS.get(kind, '')}."
        assert kinds(text) == [kind], text
        assert "•" * length in mask(text)
        assert find_secrets(mask(text)) == []


def test_every_kind_has_a_shape_above():
    assert {kind.name for kind in TOKENS} <= {shape[0] for shape in SHAPES}


@pytest.mark.parametrize(
    "around",
    ["{}", "`{}`", "_{}_", "TOKEN={}", "令牌{}です", r"one\n{}\ntwo", "?t%3D{}", r"\u0027{}", "\x1b[1;31m{}"],
)
def test_a_token_is_found_wherever_a_word_starts(around):
    text = around.format(TOKEN)
    (secret,) = find_secrets(text)
    assert text[slice(*secret.span)] == TOKEN
    assert mask(text) == around.format("ghp_" + "•" * 36)


@pytest.mark.parametrize(
    "text",
    [
        "ghp_" + "x" * 36,
        "ghp_" + "X" * 32 + "a1B2",
        "ghp_" + "0" * 36,
        "ghp_" + "1234567890" + string.ascii_lowercase,
        "ghp_" + "YourPersonalAccessTokenGoesHere12345",
        "ghp_<token> and ghp_... and ghp_Ab12",
        "AKIA" + "IOSFODNN7EXAMPLE",
        "aws_secret_access_key = " + "wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY",
        "sk-ant-api03-" + "your-key-goes-here-and-is-quite-long",
        "glpat-" + "YOUR_PERSONAL_TOKEN_1_HERE",
        "sk_test_" + noise(ALNUM, 24),
        "pk_live_" + noise(ALNUM, 24),
        "task-proj-" + noise(ALNUM, 48),
        "sk-proj-planning-notes-for-the-2026-migration-of-the-feed",
        "ASIAPACIFICSOUTHEAST",
        "hf_hub_download_with_a_long_name_and_retries",
        f"commit {noise(HEX, 40)}, sha256:{noise(HEX, 64)}",
        "originSessionId: 3f2b8c1e-7a4d-4e9b-b6f0-1c5d9e8a7b32",
        "data:image/png;base64," + noise(BASE64, 50_000),
        "-----BEGIN RSA " + "PRIVATE KEY----- starts such a file",
        key(["..."]),
        key(["<paste the key here>"]),
        key(["MIIEpAIBAAKCAQEA7x9Q..."]),
        key(["X" * 64] * 4),
        key(KEY_LINES, label="PUBLIC KEY"),
        key(KEY_LINES, label="CERTIFICATE"),
    ],
    ids=lambda text: text[:40],
)
def test_placeholders_hashes_and_names_are_ordinary(text):
    assert find_secrets(text) == []


@pytest.mark.parametrize(
    "authority",
    [
        "user:password@host",
        "user:pass@host",
        "postgres:postgres@localhost:5432",
        "app_user:app_user@db",
        "app:devpass99@localhost",
        "app:my_password@db",
        "app:Password123@db",
        "app:changeme1@db",
        "app:${DB_PASSWORD}@db",
        "app:$PGPASS1@db",
        "app:%DB_PASS%@db",
        "app:{{password}}@db",
        "app:<password>@db",
        "app:[YOUR-PASSWORD]@db",
        "app:DB_PASSWORD@db",
        "app:********@db",
        "app:REDACTED@db",
        "app:p%40ss@db",
        "app:P%40SSWORD@db",
        "oauth2:TOKEN@gitlab.com",
        "git@github.com:22/acme/app",
        "registry.internal:5000/app@sha256:9f86d081",
        "app.internal:8080?mail=ada1@acme.org",
        "medium.com/@ada",
    ],
)
def test_a_url_without_a_real_password_is_ordinary(authority):
    assert find_secrets("https://" + authority) == []


@pytest.mark.parametrize(
    "password", ["Vq7mK2x9", "Sup3rSecret9x", "k9@Lm2#pQ7!", "r4%2Fz8Kq1", "tundra-mango-violet"]
)
@pytest.mark.parametrize("user", ["app", "", "ada@acme.org"])
def test_only_the_password_of_a_url_is_masked(user, password):
    url = "redis://" + user + ":{}@cache.internal:6379/0"
    assert mask(url.format(password)) == url.format("•" * len(password))


@pytest.mark.parametrize("gap", ["\n", "\r\n", "\n    ", "\n> ", r"\n", " "])
def test_a_private_key_is_masked_and_keeps_its_layout(gap):
    assert kinds(key(KEY_LINES, gap)) == ["private key"]
    assert mask(key(KEY_LINES, gap)) == key(["•" * len(line) for line in KEY_LINES], gap)


def test_a_key_with_headers_is_found():
    headers = ["Proc-Type: 4,ENCRYPTED", "DEK-Info: AES-128-CBC," + noise(HEX, 32).upper(), ""]
    assert KEY_LINES[0] not in mask(key(headers + KEY_LINES))


def test_the_text_after_a_key_without_an_end_is_kept():
    text = key(KEY_LINES[:2]).rpartition("-----END")[0] + "\nThe rest is lost."
    assert mask(text).endswith("•\n\nThe rest is lost.")


def test_a_token_used_as_a_password_is_one_secret():
    assert len(find_secrets("https://" + f"oauth2:{TOKEN}@github.com/acme/app")) == 1


def test_the_mark_tells_secrets_apart():
    first, second, again = find_secrets(f"{TOKEN} ghp_{noise(ALNUM, 36, seed=1)} {TOKEN}")
    assert first.mark == again.mark != second.mark


PIECES = [TOKEN, key(KEY_LINES), "https://", "app:", "Vq7mK2x9", "@db", "\n", "\r\n", " ", "é", "\ud800"]


@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
def test_masking_keeps_every_offset_and_leaves_no_secret(text):
    hidden = mask(text)
    assert all(after in (before, "•") for before, after in zip(text, hidden, strict=True))
    assert hidden.count("\n") == text.count("\n")
    assert find_secrets(hidden) == []


@pytest.mark.parametrize(
    ("around", "secret"),
    [
        ("postgres://app:{}@db.internal/app", "Zq8v/Lm3" + "Xk9Tr+="),
        ("AWS Secret Access Key [None]: {}", noise(BASE64, 40)),
    ],
)
def test_a_secret_as_tools_print_it(around, secret):
    assert mask(around.format(secret)) == around.format("•" * len(secret))


@pytest.mark.parametrize(
    "text",
    [
        "git+ssh://git@github.com:Acme/Feeds2Importer@v1",
        "http://localhost:3000/Users/Ada1/inbox@home",
        "docker://feeds:latest/importer/tools@main",
    ],
)
def test_a_path_before_an_at_sign_is_no_password(text):
    assert find_secrets(text) == []


def test_a_key_that_is_commented_out_is_still_one():
    text = "# " + key(KEY_LINES, "\n# ")
    assert mask(text) == "# " + key(["•" * len(line) for line in KEY_LINES], "\n# ")


def test_a_password_is_masked_where_it_is_repeated():
    around = "The password is {0}, as in postgres://app:{0}@db.internal/app"
    assert mask(around.format(noise(ALNUM, 14))) == around.format("•" * 14)


WORD = "q7Zk2Ib4Xw9Lm3"


@pytest.mark.parametrize(
    ("around", "secret"),
    [
        ("jdbc:postgresql://db.internal/app?user=app&password={}&ssl=true", WORD),
        ("jdbc:oracle:thin:app/{}@db.internal:1521:app", WORD),
        ("Server=db;User Id=sa;Password={};Encrypt=true", "k9@Lm2#pQ7!x"),
        ("Driver=x;UID=sa;PWD={};", WORD),
        ("postgres://app:{}@db.internal/app", f"${WORD}!x"),
        ("user=studio password={}", WORD),
        ("DB_PASS='{}'", WORD),
        ("- **Password:** `{}`.", WORD),
        ("The password is {}.", WORD),
        ("| Passphrase | {} |", WORD),
        ("mysql --password {} app", WORD),
        ("curl -u deploy:{} https://ci.internal/job", WORD),
        ("curl --user 'ada@example.com:{}' https://ci.internal/job", WORD),
        ("密码 password={}です", WORD),
        ("HEROKU_API_KEY={}", "3f2b8c1e-7a4d-" + "4e9b-b6f0-1c5d9e8a7b32"),
    ],
)
def test_a_value_is_known_by_its_name(around, secret):
    assert mask(around.format(secret)) == around.format("•" * len(secret))


@pytest.mark.parametrize(
    "text",
    [
        "password=$PRINTER_PASSWORD, password=${DB_PW_2}, password=%DB_PW2%, password={{ db.pw }}",
        "password: <your password>",
        "docker run -u 10001:10001000 app; curl -u admin:$ADMIN_TOKEN_2; git push -u origin:release-2026",
        "password = get_password()",
        "password = quote(kwargs.pop(",
        "password: cfg.db.pw_v2",
        "password: op://infra/db/k3x9",
        "password: /run/keys/db_v2",
        "password: required",
        "password: ENC[AES256_GCM,data:" + noise(BASE64, 40),
        "password: $2b$12$" + noise(ALNUM, 53),
        'if ("password"===i&&(0,t.jsx)(',
        "private_key: x25519.X25519PrivateKey",
        "cost_per_token: 1.5000020000000002e-05",
        "nextPageToken: " + noise(ALNUM, 40),
        "PUBLIC_API_KEY=" + noise(ALNUM, 40),
        "STRIPE_KEY=pk_live_" + noise(ALNUM, 24),
        "cache key: " + noise(HEX, 40),
        "token: " + noise(ALNUM, 24) + "...",
        "resume_token: 3f2b8c1e-7a4d-4e9b-b6f0-1c5d9e8a7b32",
        "rnd_getTheNextRandomNumberInList",
        "eyJhbGciOiJIUzI1NiJ9" + ".eyJzdWIiOiIxMjM0NTY3ODkwIn0." + noise(URL64, 43),
        "eyJhbGciOiJIUzI1NiJ9" + ".eyJyb2xlIjoiYWRtaW4ifQ.the-signature-goes-here",
    ],
    ids=lambda text: text[:40],
)
def test_a_name_without_a_random_value_is_ordinary(text):
    assert find_secrets(text) == []


@pytest.mark.parametrize("token", [TOKEN, "sk-ant-api03-" + "q7_Zk-" + noise(ALNUM, 90)])
def test_markdown_escapes_hide_no_token(token):
    escaped = token.replace("_", "\\_").replace("-", "\\-")
    text = f"One\\_line.\na\\_b {escaped} c\\_d"
    (found,), (plain,) = find_secrets(text), find_secrets(token)
    assert (text[slice(*found.span)], found.kind, found.mark) == (escaped, plain.kind, plain.mark)
    assert token[-20:] not in mask(text)


@pytest.mark.parametrize(
    ("text", "kind", "value"),
    [
        (f"password={TOKEN}", "GitHub token", TOKEN[4:]),
        (f"token: x-{TOKEN}", "GitHub token", TOKEN[4:]),
        (f"https://app:nfp_{TOKEN[4:]}@db", "password in a URL", f"nfp_{TOKEN[4:]}"),
    ],
)
def test_what_a_baseline_knows_a_secret_by(text, kind, value):
    (found,) = find_secrets(text)
    assert (found.kind, found.mark) == (kind, sha256(value.encode()).hexdigest()[:4])

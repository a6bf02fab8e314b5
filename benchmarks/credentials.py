"""How many credentials are found, and what is found where there should be none.

Each credential is made at run time, so that this file holds none.
"""

import base64
import json
import random
import re
import string
import time
from collections.abc import Callable

from benchmarks.bench import Bench
from benchmarks.tables import Rows

_TEXTS = 25
_ALNUM = string.ascii_letters + string.digits
# In a shape, `<a36>` stands for 36 random characters of the alphabet `a`.
_ALPHABETS = {
    "a": _ALNUM,
    "u": _ALNUM + "-_",
    "b": _ALNUM + "+/",
    "h": "0123456789abcdef",
    "d": "123456789",
    "l": string.ascii_letters,
    "C": string.ascii_uppercase + "234567",
}
_UUID = "<h8>-<h4>-4<h3>-a<h3>-<h12>"
# For each service, the variable that holds each of its credentials, and their shapes.
SERVICES = {
    "GitHub": {"GITHUB_TOKEN": "ghp_<a36>", "GH_TOKEN": "github_pat_<a22>_<a59>", "OAUTH": "gho_<a36>"},
    "GitLab": {"GITLAB_TOKEN": "glpat-<u20>", "TRIGGER": "glptt-<h40>", "RUNNER": "glrt-<u20>"},
    "Atlassian": {"JIRA_API_TOKEN": "ATATT3xFfGF0<u171>=<C8>"},
    "AWS": {"AWS_ACCESS_KEY_ID": "AKIA<C16>", "AWS_SECRET_ACCESS_KEY": "<b40>", "BEDROCK": "ABSK<b128>"},
    "Google Cloud": {"GOOGLE_API_KEY": "AIza<u35>", "GEMINI": "AQ.Ab8RN6<u44>", "OAUTH": "GOCSPX-<u28>"},
    "Azure": {"AZURE_CLIENT_SECRET": "<a3>8Q~<a34>", "AccountKey": "<b86>==", "SharedAccessKey": "<b43>="},
    "Cloudflare": {"CLOUDFLARE_API_TOKEN": "<u40>", "CLOUDFLARE_API_KEY": "<h37>", "CF": "cfut_<a40><h8>"},
    "DigitalOcean": {"DIGITALOCEAN_TOKEN": "dop_v1_<h64>"},
    "Heroku": {"HEROKU_API_KEY": _UUID, "HEROKU": "HRKU-AA<u58>"},
    "Vercel": {"VERCEL_TOKEN": "<a24>", "VERCEL": "vcp_<a56>"},
    "Netlify": {"NETLIFY_AUTH_TOKEN": "nfp_<a36>"},
    "Fly.io": {"FLY_API_TOKEN": "FlyV1 fm2_<b400>"},
    "Supabase": {"SUPABASE": "sbp_<h40>", "SUPABASE_KEY": "sb_secret_<u31>", "SERVICE_ROLE": "<jwt>"},
    "MongoDB": {"MONGODB_URI": "mongodb+srv://app:<a16>@cluster0.k3x9q.mongodb.net/app"},
    "PostgreSQL": {"DATABASE_URL": "postgres://app:<a16>@db.internal/app", "PGPASSWORD": "<a20>"},
    "Redis": {"REDIS_URL": "redis://default:<a32>@cache.internal:6379"},
    "Databricks": {"DATABRICKS_TOKEN": "dapi<h32>"},
    "Docker Hub": {"DOCKER_TOKEN": "dckr_pat_<u27>", "ORGANIZATION": "dckr_oat_<u32>"},
    "npm": {"NPM_TOKEN": "npm_<a36>"},
    "PyPI": {"PYPI_TOKEN": "pypi-" + "AgEIcHlwaS5vcmc<u150>"},
    "Terraform": {"TF_TOKEN": "<a14>.atlasv1.<a67>"},
    "Vault": {"VAULT_TOKEN": "hvs.<u95>"},
    "CircleCI": {"CIRCLE_TOKEN": "CCIPAT_<a22>_<h40>"},
    "OpenAI": {"OPENAI_API_KEY": "sk-proj-<u74>T3BlbkFJ<u74>", "OPENAI": "sk-<a20>T3BlbkFJ<a20>"},
    "Anthropic": {"ANTHROPIC_API_KEY": "sk-ant-api03-<u93>AA"},
    "Hugging Face": {"HF_TOKEN": "hf_<l34>"},
    "Slack": {
        "SLACK_BOT_TOKEN": "xoxb-<d12>-<d13>-<a24>",
        "SLACK_USER_TOKEN": "xoxp-<d12>-<d12>-<d13>-<h32>",
        "WEBHOOK": "https://hooks.slack.com/services/T<C10>/B<C10>/<a24>",
    },
    "Discord": {"DISCORD_TOKEN": "MT<a24>.G<a5>.<u38>", "DISCORD_CLIENT_SECRET": "<u32>"},
    "Telegram": {"TELEGRAM_BOT_TOKEN": "<d10>:AA<u33>"},
    "Stripe": {"STRIPE_SECRET_KEY": "sk_live_<a99>", "STRIPE_WEBHOOK_SECRET": "whsec_<a32>"},
    "Shopify": {"SHOPIFY_TOKEN": "shpat_<h32>"},
    "Twilio": {"TWILIO_API_KEY": "SK<h32>", "TWILIO_AUTH_TOKEN": "<h32>"},
    "SendGrid": {"SENDGRID_API_KEY": "SG.<u22>.<u43>"},
    "Mailgun": {"MAILGUN_API_KEY": "key-<h32>"},
    "Sentry": {"SENTRY_AUTH_TOKEN": "sntryu_<h64>", "SENTRY_TOKEN": "<h64>"},
    "Datadog": {"DATADOG_API_KEY": "<h32>", "DATADOG_APP_KEY": "<h40>"},
    "Grafana": {"GRAFANA_TOKEN": "glsa_<a32>_<h8>", "GRAFANA_CLOUD": "glc_<b120>"},
    "Postman": {"POSTMAN_API_KEY": "PMAK-<h24>-<h34>"},
    "Notion": {"NOTION_TOKEN": "ntn_<d11><a35>"},
    "Linear": {"LINEAR_API_KEY": "lin_api_<a40>"},
}
PLACES = (
    "export {name}={value}",
    '{{"{name}": "{value}"}}',
    "- {name}: `{value}`",
    "Log in with {value} for now.",
)


def invent(shape: str, chance: random.Random) -> str:
    claims = ({"alg": "HS256", "typ": "JWT"}, {"role": "service_role", "iat": chance.randrange(2**31)})
    parts = [base64.urlsafe_b64encode(json.dumps(part).encode()).decode().rstrip("=") for part in claims]
    return re.sub(
        r"<(\w)(\d+)>",
        lambda run: "".join(chance.choices(_ALPHABETS[run[1]], k=int(run[2]))),
        shape.replace("<jwt>", ".".join([*parts, "<u43>"])),
    )


def credentials(_: Bench) -> Rows:
    """Count the invented credentials that are found, beside betterleaks."""
    # Late, since the peak memory of every process that another suite times starts from this one's.
    import betterleaks

    from memlint.parse.secrets import find_secrets

    yield "Service", "Texts", "memlint", "betterleaks", "Only betterleaks"
    chance = random.Random(0)
    totals = [0, 0, 0, 0]
    for service, shapes in SERVICES.items():
        texts = [
            place.format(name=name, value=invent(shape, chance)) + "\n"
            for name, shape in shapes.items()
            for place in PLACES
            for _ in range(_TEXTS)
        ]
        ours, theirs = _hits(find_secrets, texts), _hits(betterleaks.scan_string, texts)
        counts = len(texts), len(ours), len(theirs), len(theirs - ours)
        totals = [total + count for total, count in zip(totals, counts, strict=True)]
        yield service, *counts
    yield "All", *totals


def alarms(bench: Bench) -> Rows:
    """List the secrets that are found in all the text files of each --repository."""
    from memlint.parse.secrets import find_secrets

    yield "Folder", "Text files", "MB", "CPU seconds", "Found"
    for folder in bench.repositories:
        files = (path for path in folder.rglob("*") if path.is_file() and ".git" not in path.parts)
        texts = {
            path: data.decode(errors="replace") for path in files if 0 not in (data := path.read_bytes())
        }
        start = time.process_time()
        found = [f"{path.name}: {one.kind}" for path, text in texts.items() for one in find_secrets(text)]
        seconds, size = time.process_time() - start, sum(map(len, texts.values())) / 1e6
        yield folder.name, len(texts), f"{size:.1f}", f"{seconds:.2f}", ", ".join(found) or "nothing"


def _hits(search: Callable[[str], object], texts: list[str]) -> set[str]:
    return set(filter(search, texts))

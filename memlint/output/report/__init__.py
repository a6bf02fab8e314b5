"""The HTML report: one page that holds its own style, scripts and data."""

import re
from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from importlib.resources import files
from typing import Any
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from msgspec import to_builtins

from memlint.model.finding import StoreSummary
from memlint.model.version import VERSION
from memlint.output.report.summaries import ages, breakdowns, rule_counts, tiles
from memlint.output.terminal import UNSAFE
from memlint.parse.quoting import counted
from memlint.parse.secrets import mask
from memlint.queries.health import Health

# Each uses only those before it.
_SCRIPTS = (
    "elements",
    "state",
    "data",
    "parts",
    "table",
    "lists",
    "layout",
    "drawing",
    "graph",
    "memory",
    "page",
)
# What the page calls each condition and status.
_LABELS = {
    "error": "Has errors",
    "drifted": "Drifted",
    "stale": "Stale",
    "warning": "Has warnings",
    "healthy": "Healthy",
    "due": "Due soon",
    "fresh": "Fresh",
    "never": "Never goes stale",
    "unknown": "Freshness unknown",
    "missing": "Missing",
    "unchecked": "Not checked",
}


def render(health: Health) -> str:
    style, script = _asset("page.css"), "\n".join(_asset(f"{name}.js") for name in _SCRIPTS)
    page = _environment().get_template("page.html")
    html = page.render(
        health=health,
        title=_title(health.result.stores),
        tiles=tiles(health),
        rules=rule_counts(health.result.findings),
        breakdowns=breakdowns(health.memories),
        ages=ages(health.memories),
        data=_data(health),
        version=VERSION,
        style=Markup(style),
        script=Markup(script),
        policy=_policy(style, script),
    )
    return _visible(html)


def _title(stores: Sequence[StoreSummary]) -> str:
    paths = [store.path for store in stores if store.dialect != "instructions"]
    title = paths[0] if len(paths) == 1 else counted(len(paths), "store")
    files = sum(store.files for store in stores if store.dialect == "instructions")
    return f"{title} and {counted(files, 'instruction file')}" if files else title


def _visible(text: str) -> str:
    return re.sub(f"[{UNSAFE}]", "�", text)


def _address(state: dict[str, str]) -> str:
    """A link to a state of the page. Its values are cleaned first, as the page's data will be."""
    return "#" + urlencode({key: mask(_visible(value)) for key, value in state.items()}, safe="/")


def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__name__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["number"] = "{:,}".format
    environment.filters["address"] = _address
    environment.globals["labels"] = _LABELS
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return environment


def _asset(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8")


def _policy(style: str, script: str) -> str:
    """The browser may fetch nothing, and may run only this style and this script."""
    style_hash, script_hash = (b64encode(sha256(text.encode()).digest()).decode() for text in (style, script))
    return (
        f"default-src 'none'; style-src 'sha256-{style_hash}'; script-src 'sha256-{script_hash}'; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )


def _data(health: Health) -> dict[str, Any]:
    shown = ("severity", "rule", "path", "line", "message", "help", "fix", "related")
    return {
        "memories": to_builtins(health.memories + health.others),
        "checked": len(health.memories),
        "findings": [
            {"memory": memory, **{field: to_builtins(getattr(finding, field)) for field in shown}}
            for finding, memory in health.findings
        ],
        "rules": {rule.id: rule.summary for rule in health.result.rules.values()},
        "edges": to_builtins(health.edges),
        "lost": [memory for index in health.indexes for _, memory in index.lost],
        "labels": _LABELS,
        "duplicates": to_builtins(health.duplicates),
    }

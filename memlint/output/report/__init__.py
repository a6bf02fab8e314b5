"""The HTML report: one page that holds its own style, scripts and data."""

import re
from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from msgspec import to_builtins

from memlint.model.version import VERSION
from memlint.output.report.summaries import ages, breakdowns, tiles
from memlint.output.terminal import UNSAFE
from memlint.parse.quoting import counted
from memlint.queries.health import Health
from memlint.rules import RULES

# Each uses only those before it.
_SCRIPTS = ("elements.js", "table.js", "layout.js", "drawing.js", "explorer.js", "page.js")


def render(health: Health) -> str:
    style, script = _asset("page.css"), "\n".join(map(_asset, _SCRIPTS))
    stores = health.result.stores
    page = _environment().get_template("page.html")
    html = page.render(
        health=health,
        title=stores[0].path if len(stores) == 1 else counted(len(stores), "store"),
        tiles=tiles(health),
        breakdowns=breakdowns(health.memories),
        ages=ages(health.memories),
        data=_data(health),
        version=VERSION,
        style=Markup(style),
        script=Markup(script),
        policy=_policy(style, script),
    )
    return re.sub(f"[{UNSAFE}]", "�", html)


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
    shown = ("severity", "rule", "path", "line", "message", "help")
    return {
        "memories": to_builtins(health.memories + health.others),
        "total": len(health.memories),
        "findings": [
            {"memory": memory, **{field: getattr(finding, field) for field in shown}}
            for finding, memory in health.findings
        ],
        "rules": {finding.rule: RULES[finding.rule].summary for finding, _ in health.findings},
        "dependencies": health.dependencies,
        "links": health.links,
        "duplicates": to_builtins(health.duplicates),
    }

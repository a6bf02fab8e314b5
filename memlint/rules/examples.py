"""Shorthand for the rules' examples."""

from memlint.rules.rule import Example

# The day on which the examples are checked.
TODAY = "2026-06-01"


def page(path: str, *fields: str, body: str = "") -> Example:
    return {path: "\n".join(["---", *fields, "---", *([body] if body else [])]) + "\n"}


def memory(name: str, *fields: str, kind: str = "reference", body: str = "") -> Example:
    """A valid governed memory, with `fields` added."""
    head = (f"name: {name}", f"description: About {name.replace('-', ' ')}", f"type: {kind}")
    return page(f"{kind}_{name.replace('-', '_')}.md", *head, *fields, body=body)


def card(name: str, *fields: str, tags: str = "cloud, renewal") -> Example:
    return page(
        f"{name}.md", "type: crm", f"description: About {name}", f"tags: [{tags}]", "status: active", *fields
    )

"""`memlint rule`."""

import click

from memlint.cli.streams import emit, in_colour
from memlint.config.files import unknown
from memlint.model.errors import MemlintError
from memlint.output.manual import catalogue, explanation
from memlint.rules import RULES


def complete_rule(_context: click.Context, _parameter: click.Parameter, typed: str) -> list[str]:
    return [rule for rule in RULES if rule.startswith(typed)]


@click.command("rule")
@click.argument("rule", required=False, metavar="[ID]", shell_complete=complete_rule)
def command(rule: str | None) -> None:
    """List the rules, or explain one.

    \b
    Example:
      memlint rule index-overflow
    """
    if rule is not None and rule not in RULES:
        raise MemlintError(unknown("rule", rule, RULES))
    emit(explanation(RULES[rule], colour=in_colour()) if rule else catalogue(colour=in_colour()))

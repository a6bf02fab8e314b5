"""`memlint rule`."""

import click

from memlint.analysis.suggest import unknown
from memlint.cli.options import config_option
from memlint.cli.streams import emit, in_colour
from memlint.config.files import find_config, read_config
from memlint.model.errors import MemlintError
from memlint.output.manual import catalogue, explanation
from memlint.rules.rule_set import RuleSet
from memlint.system.git import git_root
from memlint.system.paths import working_folder


def complete_rule(_context: click.Context, _parameter: click.Parameter, typed: str) -> list[str]:
    return [rule for rule in RuleSet() if rule.startswith(typed)]


@click.command("rule")
@click.argument("rule", required=False, metavar="[ID]", shell_complete=complete_rule)
@config_option
def command(rule: str | None, config: str | None) -> None:
    """List the rules, or explain one.

    \b
    Example:
      memlint rule index-overflow
    """
    here = working_folder()
    rules = (read_config(config) if config else find_config(here, git_root(here))).rules
    if rule is not None and rule not in rules:
        raise MemlintError(unknown("rule", rule, rules))
    emit(explanation(rules[rule], colour=in_colour()) if rule else catalogue(rules, colour=in_colour()))

"""`memlint hook`."""

import os
import sys
from typing import Any

import click
import msgspec
from msgspec.structs import replace

from memlint.cli.options import StoreOptions, store_options
from memlint.cli.streams import emit, note
from memlint.model.errors import MemlintError


class _ToolInput(msgspec.Struct):
    file_path: str = ""


class _Event(msgspec.Struct):
    hook_event_name: str
    cwd: str = "."
    tool_name: str = ""
    tool_input: _ToolInput | None = None
    stop_hook_active: bool = False


@click.group("hook")
def command() -> None:
    """Answer an agent's hook events.

    \b
    Example:
      memlint hook claude-code < event.json
    """


@command.command("claude-code")
@store_options
def claude_code(options: StoreOptions) -> None:
    """Answer a Claude Code hook event on standard input.

    After a write (PostToolUse), the agent hears what is wrong with that memory. Before it stops (Stop), it
    hears what is wrong now and was not at HEAD. The exit status is always 0: the answer is JSON.

    \b
    Example:
      memlint hook claude-code < event.json
    """
    config = options.config and os.path.abspath(options.config)
    try:
        event = msgspec.json.decode(sys.stdin.buffer.read(), type=_Event)
        os.chdir(event.cwd)
    except (ValueError, OSError, RecursionError, msgspec.DecodeError) as error:
        note(f"memlint ignored a malformed event: {error}")
        return
    path = event.tool_input.file_path if event.tool_input and event.tool_name != "Read" else ""
    wrote = event.hook_event_name == "PostToolUse" and path.lower().endswith(".md") and os.path.isfile(path)
    stops = event.hook_event_name in ("Stop", "SubagentStop") and not event.stop_hook_active
    # Most writes are to code, and those are answered without loading the linter.
    if (wrote or stops) and (answer := _answer(path if wrote else None, options, config)):
        emit(msgspec.json.encode(answer).decode() + "\n")


def _answer(written: str | None, options: StoreOptions, config: str | None) -> dict[str, Any] | None:
    from memlint.output import agent
    from memlint.queries.agent import about_file, since_head

    load = replace(options, config=config).for_loading(marked_only=True)
    try:
        findings = about_file(written, load) if written else since_head(load)
    except (MemlintError, OSError) as error:
        message = f"memlint could not check the memory: {error}"
        return agent.context(message) if written else {"systemMessage": message}
    if not findings:
        return None
    return agent.after_write(findings) if written else agent.before_stop(findings)

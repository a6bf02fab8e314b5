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
    session_id: str = ""
    transcript_path: str | None = None
    # Why the conversation starts.
    source: str = ""
    stop_hook_active: bool = False
    # Only Cursor sends these.
    cursor_version: str = ""
    loop_count: int = 0

    @property
    def written(self) -> str:
        return self.tool_input.file_path if self.tool_input and self.tool_name != "Read" else ""

    @property
    def needs_answer(self) -> bool:
        if self.hook_event_name == "PostToolUse":
            return self.written.lower().endswith(".md") and os.path.isfile(self.written)
        if self.hook_event_name in ("Stop", "SubagentStop"):
            # Cursor runs these hooks too, and would send its agent back for as long as they object.
            return not (self.stop_hook_active or self.cursor_version or self.loop_count)
        return self.hook_event_name == "SessionStart"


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

    At the start (SessionStart), the agent hears which memories are out of date or missing from the index.
    After a write (PostToolUse), it hears what is wrong with that file. Before it stops (Stop), it hears what
    its uncommitted changes broke. The exit status is always 0: the answer is JSON.

    \b
    Example:
      memlint hook claude-code < event.json
    """
    config = options.config and os.path.abspath(options.config)
    try:
        event = msgspec.json.decode(sys.stdin.buffer.read(), type=_Event)
        os.chdir(event.cwd or ".")
    except (ValueError, OSError, RecursionError, msgspec.DecodeError) as error:
        note(f"memlint ignored a malformed event: {error}")
        return
    # Most writes are to code, and those are answered without loading the linter.
    if event.needs_answer and (answer := _answer(event, replace(options, config=config))):
        emit(msgspec.json.encode(answer).decode() + "\n")


def _answer(event: _Event, options: StoreOptions) -> dict[str, Any] | None:
    from memlint.output import agent as say
    from memlint.queries import agent as ask
    from memlint.queries.conversation import Conversation

    name, load = event.hook_event_name, options.for_loading(marked_only=True)
    conversation = Conversation(event.session_id, event.transcript_path or "")
    try:
        if name == "PostToolUse":
            return say.after_write(ask.after_write(event.written, load))
        if name == "SessionStart":
            return say.at_start(ask.at_start(conversation, load, is_new=event.source != "compact"))
        return say.before_stop(ask.before_stop(conversation, load))
    except (MemlintError, OSError) as error:
        return say.failure(name, error)

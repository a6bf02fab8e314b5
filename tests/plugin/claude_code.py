"""The real `claude`, in an emptied environment, talking to a mock of the Messages API on loopback."""

import json
import os
import shutil
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

CLAUDE = shutil.which("claude")


class MockApi(ThreadingHTTPServer):
    """Answers each turn with the next of `calls`, a tool's name and input, and after the last with "Done"."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.calls = []
        self.requests = []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def events(self, request):
        block, delta, reason = (
            {"type": "text", "text": ""},
            {"type": "text_delta", "text": "Done."},
            "end_turn",
        )
        # A request without tools is a side job, such as making up a title.
        if request.get("tools"):
            self.requests.append(request)
            if self.calls:
                name, arguments = self.calls.pop(0)
                block = {"type": "tool_use", "id": f"toolu_{len(self.requests)}", "name": name, "input": {}}
                delta, reason = (
                    {"type": "input_json_delta", "partial_json": json.dumps(arguments)},
                    "tool_use",
                )
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": f"msg_{len(self.requests)}", "type": "message", "role": "assistant", "content": []}
        return [
            {"type": "message_start", "message": message | {"model": request["model"], "usage": usage}},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage},
            {"type": "message_stop"},
        ]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path.partition("?")[0] != "/v1/messages":
            self.send_error(404)
            return
        events = self.server.events(request)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.wfile.write(
            "".join(f"event: {one['type']}\ndata: {json.dumps(one)}\n\n" for one in events).encode()
        )

    def log_message(self, *_):
        pass


class Claude:
    def __init__(self, home, api, *programs):
        """`programs` are the folders on its PATH, before the system's."""
        self.api = api
        self.environment = {
            "HOME": str(home),
            "PATH": os.pathsep.join([*map(str, programs), os.path.dirname(shutil.which("git")), os.defpath]),
            "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{api.server_port}",
            "ANTHROPIC_API_KEY": "dummy",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }

    def run(self, *arguments, cwd=None):
        done = subprocess.run(
            [CLAUDE, *map(str, arguments)],
            cwd=cwd,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def converse(self, cwd, calls=(), *options):
        """Have the agent make these tool calls. Give the text that is new to it in each turn."""
        self.api.calls, self.api.requests = list(calls), []
        self.run("--print", "Go.", "--permission-mode", "acceptEdits", *options, cwd=cwd)
        turns = []
        for request in self.api.requests:
            messages = request["messages"]
            spoke = max((at for at, one in enumerate(messages) if one["role"] == "assistant"), default=-1)
            turns.append("\n".join(_texts([[] if turns else request["system"], messages[spoke + 1 :]])))
        return turns


def _texts(content):
    if isinstance(content, str):
        yield content
    elif isinstance(content, dict):
        yield from _texts(content.get("text") or content.get("content") or [])
    else:
        for part in content:
            yield from _texts(part)

"""Asks the real Claude Code what it sends to its model, with a stand-in for the model on loopback."""

import json
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


def streamed_answer(file_to_read: Path | None) -> str:
    """A message of the Messages API, as events: a call that reads a file, or else a last word."""
    if file_to_read is None:
        block: dict[str, object] = {"type": "text", "text": ""}
        delta = {"type": "text_delta", "text": "Done."}
    else:
        block = {"type": "tool_use", "id": "toolu_0", "name": "Read", "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps({"file_path": str(file_to_read)})}
    tokens = {"input_tokens": 0, "output_tokens": 0}
    message = {"id": f"msg_{block['type']}", "role": "assistant", "content": [], "usage": tokens}
    events: dict[str, dict[str, object]] = {
        "message_start": {"message": message},
        "content_block_start": {"index": 0, "content_block": block},
        "content_block_delta": {"index": 0, "delta": delta},
        "content_block_stop": {"index": 0},
        "message_delta": {"delta": {"stop_reason": "tool_use" if file_to_read else "end_turn"}, "usage": tokens},
        "message_stop": {},
    }
    return "".join(f"event: {kind}\ndata: {json.dumps({'type': kind} | data)}\n\n" for kind, data in events.items())


def strings_in(value: object) -> Iterator[str]:
    """Every string of a JSON value."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from strings_in(inner)


def sent_to_the_model(program: Path, folder: Path, contract: Path) -> str:
    """All the text that reaches a model which starts in a folder, reads one contract and stops."""
    heard: list[str] = []
    unread = [contract]

    class Model(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            heard.extend(strings_in(request))
            self.send_response(HTTPStatus.OK)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            self.wfile.write(streamed_answer(unread.pop() if unread and request.get("tools") else None).encode())

        def log_message(self, *_: object) -> None:
            """Keeps the requests out of the test's output."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as model, tempfile.TemporaryDirectory() as home:
        threading.Thread(target=model.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        # Nothing is inherited, so no account and no settings of whoever runs the test are in play.
        environment = {
            "PATH": "/usr/bin:/bin",
            "HOME": home,
            "TMPDIR": home,
            "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{model.server_port}",
            "ANTHROPIC_API_KEY": "none",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }
        try:
            result = subprocess.run(
                [program, "--print", "Hello."],
                cwd=folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                timeout=120,
                check=False,
            )
        finally:
            model.shutdown()
    if result.returncode != 0 or unread:
        message = f"Claude Code asked no model in {folder}, or failed:\n{result.stdout}{result.stderr}"
        raise RuntimeError(message)
    return "\n".join(heard)

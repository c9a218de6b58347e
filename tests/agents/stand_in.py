"""A stand-in for the model, on loopback. It makes the tool calls that it is given, and notes what it is sent."""

import json
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count


@dataclass(frozen=True)
class Call:
    tool: str
    input: dict[str, object]


def streamed_answer(call: Call | None, number: int) -> str:
    """A message of the Messages API, as events: a call of a tool, or else a last word."""
    if call is None:
        block: dict[str, object] = {"type": "text", "text": ""}
        delta = {"type": "text_delta", "text": "Done."}
    else:
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": call.tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call.input)}
    tokens = {"input_tokens": 0, "output_tokens": 0}
    message = {"id": f"msg_{number}", "role": "assistant", "content": [], "usage": tokens}
    events: dict[str, dict[str, object]] = {
        "message_start": {"message": message},
        "content_block_start": {"index": 0, "content_block": block},
        "content_block_delta": {"index": 0, "delta": delta},
        "content_block_stop": {"index": 0},
        "message_delta": {"delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": tokens},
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


class StandIn(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.calls: deque[Call] = deque()
        # The calls of each subagent, by the words that its conversation opens with.
        self.errands: dict[str, deque[Call]] = {}
        self.heard: list[str] = []
        self.numbers = count()
        threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()

    def delegate(self, calls: Sequence[Call]) -> Call:
        """A call that starts a subagent and waits for it, while it makes some calls of its own."""
        errand = f"Run errand {len(self.errands)}."
        self.errands[errand] = deque(calls)
        return Call("Agent", {"description": "An errand", "prompt": errand, "run_in_background": False})

    def answer(self, body: bytes) -> str:
        request = json.loads(body)
        self.heard.extend(strings_in(request))
        opening = "\n".join(strings_in(request.get("messages", [])[:1]))
        calls = next((calls for errand, calls in self.errands.items() if errand in opening), self.calls)
        # A request with no tools is for something on the side, such as a title.
        return streamed_answer(calls.popleft() if calls and request.get("tools") else None, next(self.numbers))


class Handler(BaseHTTPRequestHandler):
    server: StandIn

    def do_POST(self) -> None:
        answer = self.server.answer(self.rfile.read(int(self.headers["Content-Length"])))
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.wfile.write(answer.encode())

    def log_message(self, *_: object) -> None:
        """Keeps the requests out of the test's output."""

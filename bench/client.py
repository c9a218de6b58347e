"""A small LSP client over a child's stdio. It has one thread, and every wait has a deadline."""

import json
import os
import select
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

import usage

Json = dict[str, Any]


class BenchError(Exception):
    """Something that makes a measurement void."""


def position(text: str, offset: int) -> Json:
    """The position of a character's offset, in UTF-16 units. Lines end in LF."""
    before = text[text.rfind("\n", 0, offset) + 1 : offset]
    return {"line": text.count("\n", 0, offset), "character": len(before.encode("utf-16-le")) // 2}


class Client:
    def __init__(self, command: list[str], root: Path, patience: float = 120) -> None:
        self.root, self.patience = root, patience
        self.texts: dict[Path, str] = {}
        self.diagnostics: dict[str, Json] = {}
        """The last that was published, by URI."""
        self._answers: dict[int, Json] = {}
        self._counter = 0
        """The last request id or document version."""
        self._incoming, self._outgoing = bytearray(), bytearray()
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self.started = time.perf_counter()
        self._process = subprocess.Popen(
            command, cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._log
        )
        assert self._process.stdin and self._process.stdout
        self.pid, self._stdin, self._stdout = self._process.pid, self._process.stdin, self._process.stdout
        os.set_blocking(self._stdin.fileno(), False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.wait()
        for stream in (self._stdin, self._stdout, self._log):
            stream.close()

    def log(self) -> str:
        """What the server has written to stderr."""
        return os.pread(self._log.fileno(), 1 << 24, 0).decode(errors="replace")

    def initialize(self) -> None:
        capabilities = {
            "window": {"workDoneProgress": True},
            "workspace": {"workspaceEdit": {"documentChanges": True, "resourceOperations": ["create", "rename"]}},
            "textDocument": {
                "publishDiagnostics": {"versionSupport": True},
                "hover": {"contentFormat": ["markdown"]},
                "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
            },
        }
        uri = self.root.as_uri()
        folders = [{"uri": uri, "name": self.root.name}]
        self.request(
            "initialize",
            {"processId": os.getpid(), "rootUri": uri, "workspaceFolders": folders, "capabilities": capabilities},
        )
        self.notify("initialized", {})

    def open(self, file: Path) -> int:
        """Returns the document's version."""
        self.texts[file] = file.read_text(encoding="utf-8")
        self._counter += 1
        document = {"uri": file.as_uri(), "languageId": "markdown", "version": self._counter, "text": self.texts[file]}
        self.notify("textDocument/didOpen", {"textDocument": document})
        return self._counter

    def edit(self, file: Path, start: int, end: int, new: str) -> int:
        """Returns the document's version."""
        text = self.texts[file]
        self.texts[file] = text[:start] + new + text[end:]
        self._counter += 1
        change = {"range": {"start": position(text, start), "end": position(text, end)}, "text": new}
        document = {"uri": file.as_uri(), "version": self._counter}
        self.notify("textDocument/didChange", {"textDocument": document, "contentChanges": [change]})
        return self._counter

    def save(self, file: Path) -> None:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(self.texts[file], encoding="utf-8")
        self.notify("textDocument/didSave", {"textDocument": {"uri": file.as_uri()}})

    def close(self, file: Path) -> None:
        del self.texts[file]
        self.notify("textDocument/didClose", {"textDocument": {"uri": file.as_uri()}})

    def at(self, file: Path, offset: int) -> Json:
        return {"textDocument": {"uri": file.as_uri()}, "position": position(self.texts[file], offset)}

    def notify(self, method: str, params: Json) -> None:
        self._send({"method": method, "params": params})

    def ask(self, method: str, params: Json) -> int:
        """Sends a request without waiting, and returns its id."""
        self._counter += 1
        self._send({"id": self._counter, "method": method, "params": params})
        return self._counter

    def request(self, method: str, params: Json, *, cancel: bool = False) -> Json:
        """The whole response, with its `result` or its `error`."""
        number = self.ask(method, params)
        if cancel:
            self.notify("$/cancelRequest", {"id": number})
        self._wait(lambda: number in self._answers, f"an answer to {method}")
        return self._answers.pop(number)

    def await_diagnostics(self, file: Path, version: int) -> list[Json]:
        uri = file.as_uri()
        self._wait(lambda: self.diagnostics.get(uri, {}).get("version") == version, f"diagnostics for {file}")
        return list(self.diagnostics[uri]["diagnostics"])

    def listen(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            self._pump(left)

    def await_rest(self) -> None:
        """Waits until the server has used next to no CPU for half a second."""
        deadline = time.monotonic() + self.patience
        while time.monotonic() < deadline:
            before = usage.cpu_seconds(self.pid)
            self.listen(0.5)
            if usage.cpu_seconds(self.pid) - before < 0.001:
                return
        raise BenchError(f"the server was still busy after {self.patience:.0f} s")

    def _wait(self, is_done: Callable[[], bool], what: str) -> None:
        deadline = time.monotonic() + self.patience
        while not is_done():
            if (left := deadline - time.monotonic()) <= 0:
                raise BenchError(f"waited {self.patience:.0f} s for {what}\n{self.log()[-2000:]}")
            self._pump(left)

    def _send(self, message: Json) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self._outgoing += b"Content-Length: %d\r\n\r\n%s" % (len(body), body)
        self._flush()

    def _flush(self) -> None:
        try:
            del self._outgoing[: os.write(self._stdin.fileno(), self._outgoing)]
        except BlockingIOError:
            pass
        except BrokenPipeError:
            raise self._ended() from None

    def _ended(self) -> BenchError:
        return BenchError(f"the server ended\n{self.log()[-2000:]}")

    def _pump(self, seconds: float) -> None:
        readable, writable, _ = select.select([self._stdout], [self._stdin] if self._outgoing else [], [], seconds)
        if writable:
            self._flush()
        if not readable:
            return
        if not (data := os.read(self._stdout.fileno(), 1 << 16)):
            raise self._ended()
        self._incoming += data
        while (gap := self._incoming.find(b"\r\n\r\n")) >= 0:
            end = gap + 4 + int(self._incoming[:gap].lower().split(b"content-length:")[1].split()[0])
            if len(self._incoming) < end:
                break
            message = json.loads(self._incoming[gap + 4 : end])
            del self._incoming[:end]
            self._take(message)

    def _take(self, message: Json) -> None:
        if "method" not in message:
            self._answers[message["id"]] = message
        elif "id" in message:
            self._send({"id": message["id"], "result": None})
        elif message["method"] == "textDocument/publishDiagnostics":
            self.diagnostics[message["params"]["uri"]] = message["params"]

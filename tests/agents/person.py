"""Plays the person whom Claude Code asks for leave: an MCP server for its --permission-prompt-tool.

It gives one answer, `yes` or `no`, to every question, and adds each question to a file as a line.
"""

import json
import sys
from pathlib import Path


def main(answer: str, log: Path) -> None:
    for line in sys.stdin:
        request = json.loads(line)
        reply: dict[str, object]
        match request:
            case {"method": "initialize", "params": {"protocolVersion": version}}:
                server = {"name": "person", "version": "1"}
                reply = {"result": {"protocolVersion": version, "capabilities": {"tools": {}}, "serverInfo": server}}
            case {"method": "tools/list"}:
                reply = {"result": {"tools": [{"name": "decide", "inputSchema": {"type": "object"}}]}}
            case {"method": "tools/call", "params": {"arguments": question}}:
                with log.open("a") as questions:
                    print(json.dumps(question), file=questions)
                yes = {"behavior": "allow", "updatedInput": question["input"]}
                decision = yes if answer == "yes" else {"behavior": "deny", "message": "The person said no."}
                reply = {"result": {"content": [{"type": "text", "text": json.dumps(decision)}]}}
            case _:
                reply = {"error": {"code": -32601, "message": "Method not found"}}
        if "id" in request:
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"]} | reply), flush=True)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))

// The official SDK's MCP client.

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

/** Starts a server as a host's settings describe it. */
export async function mcpClient(server, options = {}) {
  const client = new Client({ name: "test", version: "1" }, options);
  await client.connect(new StdioClientTransport(server));
  return client;
}

export function textOf(result) {
  return result.content.map(({ text }) => text).join("");
}

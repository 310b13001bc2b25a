import type { Client } from "@modelcontextprotocol/client";

/** Called before a client connects. */
export function prepareForElicitation(_client: Client): void {}

import { Priority } from "@tercet/contracts";
import { NO_NEED, type TaskTurn } from "@tercet/run";
import type { StoredMessage } from "../transport.ts";

// The turn is in a header, so that a task that has to wait need not be opened.
const TURN_HEADER = "Tercet-Turn";

const PriorityOrNormal = Priority.catch("normal");

export function headersOfTurn(turn: TaskTurn): Record<string, string> {
  const fields = Object.entries(turn).filter(([, value]) => value !== undefined);
  return { [TURN_HEADER]: String(new URLSearchParams(fields)) };
}

export function turnOfTask({ headers }: StoredMessage): TaskTurn {
  const fields = new URLSearchParams(headers[TURN_HEADER.toLowerCase()]);
  return {
    priority: PriorityOrNormal.parse(fields.get("priority")),
    scope: fields.get("scope") ?? undefined,
    need: fields.get("need") ?? NO_NEED,
    runStartedAt: fields.get("runStartedAt") ?? undefined,
  };
}

import { runIdOf } from "@tercet/contracts";
import { scan } from "./reading.ts";
import { subjects } from "./subjects.ts";
import type { StoredMessage, Transport } from "./transport.ts";

export async function findQueuedGoal(bus: Transport, runId: string): Promise<StoredMessage | undefined> {
  for await (const goal of scan(bus, subjects.goals)) if (runIdOf(goal) === runId) return goal;
  return undefined;
}

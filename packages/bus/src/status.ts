import type { Service } from "@tercet/contracts";
import { listWorkers } from "./fleet.ts";
import { QUEUES, subjects } from "./subjects.ts";
import type { Transport } from "./transport.ts";

export interface RoleStatus {
  workers: number;
  slots: number;
  /** Messages that wait for a worker. */
  queued: number;
  in_hand: number;
}

export interface Status {
  roles: Record<Service, RoleStatus>;
  open_requests: number;
  dead_letters: number;
  /** Webhook calls that are still owed. */
  unsent_notices: number;
}

/** Notices are counted after the orchestrator's work, so that one on its way is counted as one or the other. */
export async function readStatus(bus: Transport): Promise<Status> {
  const present = await listWorkers(bus);
  const count = async (subject: string) => (await bus.stateOf(subject)).messages;
  const sum = async (amounts: Promise<number>[]) => (await Promise.all(amounts)).reduce((a, b) => a + b, 0);

  async function statusOf(service: Service): Promise<RoleStatus> {
    const workers = present.filter((worker) => worker.service === service);
    const stored = await sum(QUEUES[service].map(count));
    // The server goes on counting what a dead worker held.
    const lent = workers.length > 0 ? await sum(QUEUES[service].map((queue) => bus.inHand(queue))) : 0;
    const in_hand = Math.min(lent, stored);
    return {
      workers: workers.length,
      slots: workers.reduce((slots, worker) => slots + worker.slots, 0),
      queued: stored - in_hand,
      in_hand,
    };
  }

  return {
    roles: {
      orchestrator: await statusOf("orchestrator"),
      planner: await statusOf("planner"),
      executor: await statusOf("executor"),
      critic: await statusOf("critic"),
    },
    open_requests: await count(subjects.request("*", "*")),
    dead_letters: await count(subjects.dead("*")),
    unsent_notices: await count(subjects.notices("*")),
  };
}

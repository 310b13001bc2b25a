import { type Presence, Service } from "@tercet/contracts";
import * as z from "zod";
import { lastToken, QUEUES, subjects } from "../subjects.ts";
import type { Transport } from "../transport.ts";
import { listWorkers } from "./presence.ts";

export const RoleStatus = z.object({
  workers: z.int(),
  slots: z.int(),
  queued: z.int().describe("Messages that wait for a worker."),
  in_hand: z.int(),
  demand: z
    .int()
    .describe(
      "The messages that workers could be working on. Those that wait for a model or a tool that is down are left out.",
    ),
});
export type RoleStatus = z.infer<typeof RoleStatus>;

export const Status = z.object({
  roles: z.record(Service, RoleStatus),
  specialists: z
    .record(z.string(), RoleStatus)
    .describe("The executor's figures, for each specialist that has workers or tasks."),
  queued_runs: z.int().describe("Runs that wait for their turn, or that a scope's limit holds."),
  open_requests: z.int(),
  open_waits: z.int().describe("Steps that wait for a time or a signal."),
  dead_letters: z.int(),
  unsent_notices: z.int().describe("Webhook calls that are still owed."),
  unlearned_runs: z.int().describe("Runs that have ended, and have yet to be learned from."),
});
export type Status = z.infer<typeof Status>;

/** Notices are counted after the orchestrator's work, so that one on its way is counted as one or the other. */
export async function readStatus(bus: Transport): Promise<Status> {
  const present = await listWorkers(bus);
  const count = async (subject: string) => (await bus.readStreamState(subject)).messages;
  const sum = async (amounts: Promise<number>[]) => (await Promise.all(amounts)).reduce((a, b) => a + b, 0);

  async function readRoleStatus(workers: Presence[], queues: string[], stored: number): Promise<RoleStatus> {
    // The server still counts the messages of a dead worker as delivered, so none counts when there is no worker.
    const delivered = workers.length > 0 ? await sum(queues.map((queue) => bus.countDelivered(queue))) : 0;
    const slots = workers.reduce((total, worker) => total + worker.slots, 0);
    // A worker also takes tasks that then wait for one of its slots.
    const in_hand = Math.min(delivered, stored, slots * queues.length);
    const heldUp = workers
      .flatMap(({ held_up }) => queues.map((queue) => held_up?.[queue] ?? 0))
      .reduce((total, count) => total + count, 0);
    return {
      workers: workers.length,
      slots,
      queued: stored - in_hand,
      in_hand,
      demand: Math.max(stored - heldUp, 0),
    };
  }
  const readServiceStatus = async (service: Service, queues = QUEUES[service]) =>
    readRoleStatus(
      present.filter((worker) => worker.service === service),
      queues,
      await sum(QUEUES[service].map(count)),
    );

  const tasks = await bus.countBySubject(subjects.executeTasks("*"));
  const served = new Set(present.flatMap(({ specialists = [] }) => specialists));
  const specialists: [string, RoleStatus][] = [];
  for (const name of [...new Set([...served, ...[...tasks.keys()].map(lastToken)])].sort()) {
    const queue = subjects.executeTasks(name);
    const workers = present.filter((worker) => worker.specialists?.includes(name));
    specialists.push([name, await readRoleStatus(workers, [queue], tasks.get(queue) ?? 0)]);
  }

  return {
    roles: {
      orchestrator: await readServiceStatus("orchestrator"),
      planner: await readServiceStatus("planner"),
      executor: await readServiceStatus("executor", [...served].map(subjects.executeTasks)),
      critic: await readServiceStatus("critic"),
    },
    specialists: Object.fromEntries(specialists),
    queued_runs: await count(subjects.queued("*", "*")),
    open_requests: await count(subjects.request("*", "*")),
    open_waits: await count(subjects.wait("*", "*")),
    dead_letters: await count(subjects.dead("*")),
    unsent_notices: await count(subjects.notices("*")),
    // A run's lessons go from the first queue to the second and back, and are always in one.
    unlearned_runs: Math.max(
      await count(subjects.learning("*")),
      await count(subjects.lessonTasks),
      await count(subjects.learning("*")),
    ),
  };
}

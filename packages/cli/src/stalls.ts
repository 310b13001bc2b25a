import type { Client } from "@tercet/client";
import type { RunView, Service } from "@tercet/contracts";
import { oneLine } from "./terminal/style.ts";

/** The clock has decided something that no orchestrator has recorded yet. */
export const isOverdue = ({ due_at }: RunView) => due_at !== null && Date.parse(due_at) <= Date.now();

/** Why a run that is not waiting for a person is not moving either. `run` is absent while it is queued. */
export async function findStalls(client: Client, run: RunView | undefined): Promise<string[]> {
  if (run && run.status !== "running" && !isOverdue(run)) return [];
  if (!client.connected) return ["The bus cannot be reached. Trying again."];
  const { workers, catalogue } = await client.fleet();
  const needed = new Set<Service>(["orchestrator", ...(run?.tasks ?? []).map(({ role }) => role)]);
  const missing = [...needed].filter((service) => !workers.some((worker) => worker.service === service));
  const stalls = missing.map(
    (service) => `No ${service} is running. Start one with: tercet serve ${service}`,
  );
  for (const service of needed) {
    const reason = workers.find(
      (worker) => worker.service === service && worker.waiting_for_model,
    )?.waiting_for_model;
    if (reason) stalls.push(`The ${service} is backing off. ${oneLine(reason)}`);
  }
  if (needed.has("planner") && !catalogue) {
    stalls.push("Planning waits for an executor to publish its tools. Start one with: tercet serve executor");
  }
  if (catalogue?.starting) stalls.push("A tool server is still starting.");
  return stalls;
}

import {
  type Catalogue,
  DEFAULT_SPECIALIST,
  type Presence,
  type RunView,
  type Service,
} from "@tercet/contracts";
import { describeModelWait } from "./wording.ts";

export type PendingWork = Pick<RunView, "status" | "queued" | "due_at" | "tasks">;

/** The run's deadline or a request's expiry has passed, and no orchestrator has recorded that yet. */
export const isOverdue = ({ due_at }: PendingWork, now: Date) => due_at !== null && new Date(due_at) <= now;

/** Whether the run waits for the services, and not for a person. `run` is absent while its goal is still queued. */
export const shouldBeProgressing = (run: PendingWork | undefined, now: Date) =>
  !run || run.status === "queued" || run.status === "running" || isOverdue(run, now);

/** The reasons why a run that should be progressing is not, such as a role that has no worker. */
export function explainLackOfProgress(
  run: PendingWork | undefined,
  { workers, catalogue }: { workers: Presence[]; catalogue: Catalogue | undefined },
): string[] {
  const needed = new Set<Service>(["orchestrator", ...(run?.tasks ?? []).map(({ role }) => role)]);
  const missing = [...needed].filter(
    (service) => service !== "executor" && !workers.some((worker) => worker.service === service),
  );
  const reasons = [
    ...(run?.queued ? [run.queued.reason] : []),
    ...missing.map((service) => `No ${service} is running. Start one with: tercet serve ${service}`),
    ...describeUnservedSteps(run, workers),
  ];
  for (const service of needed) {
    const reason = workers.find(
      (worker) => worker.service === service && worker.waiting_for_model,
    )?.waiting_for_model;
    if (reason) reasons.push(describeModelWait(service, reason));
  }
  if (needed.has("planner") && !catalogue) {
    reasons.push(
      "Planning waits for an executor to publish its tools. Start one with: tercet serve executor",
    );
  }
  if (catalogue?.starting && waitsForStartingServer(needed, workers))
    reasons.push("A tool server is still starting.");
  return reasons;
}

/** A plan waits for the whole catalogue. A step can go to any executor that has its tools, as during a rollout. */
function waitsForStartingServer(needed: Set<Service>, workers: Presence[]): boolean {
  const hasReadyExecutor = workers.some(({ unlisted_servers }) => unlisted_servers?.length === 0);
  return needed.has("planner") || (needed.has("executor") && !hasReadyExecutor);
}

function describeUnservedSteps(run: PendingWork | undefined, workers: Presence[]): string[] {
  const served = new Set(workers.flatMap(({ specialists = [] }) => specialists));
  const waiting = new Map<string, string[]>();
  for (const { specialist, step_id } of run?.tasks ?? []) {
    if (specialist && step_id && !served.has(specialist))
      waiting.set(specialist, [...(waiting.get(specialist) ?? []), step_id]);
  }
  return [...waiting].map(
    ([specialist, ids]) =>
      `${ids.length > 1 ? "Steps" : "Step"} ${ids.join(", ")} cannot start. ${describeMissingExecutor(specialist)}`,
  );
}

export function describeHowToServe(specialist: string): string {
  const flag = specialist === DEFAULT_SPECIALIST ? "" : ` --specialist ${specialist}`;
  return `Start one with: tercet serve executor${flag}`;
}

export function describeMissingExecutor(specialist: string): string {
  const absence = specialist === DEFAULT_SPECIALIST ? "running for ordinary steps" : `serving ${specialist}`;
  return `No executor is ${absence}. ${describeHowToServe(specialist)}`;
}

import { type Ending, isSettled, type JsonObject, type Run, type RunEvent } from "@tercet/contracts";
import { isIdle, issueRunTask, withdraw } from "./issue.ts";

/** A run succeeds only when every step was accepted. */
export function conclude(run: Run): RunEvent[] {
  if (!isIdle(run) || !run.steps.every(isSettled)) return [];

  const skipped = run.steps.flatMap(({ step, progress }) =>
    progress.status === "skipped" ? [`Step ${step.id} was skipped. ${progress.reason}`] : [],
  );
  if (skipped.length > 0) return [end(run, "partial", skipped.join("\n"))];

  const wantsReview = run.blueprint.final_review ?? run.plans.at(-1)?.source === "planner";
  if (wantsReview && run.final_review?.verdict !== "accept") return [issueRunTask(run, "review")];
  return [end(run, "succeeded")];
}

/** A failing run waits for the attempts in hand, so that its record names everything that was done. */
export function windDown(run: Run, reason: string): RunEvent[] {
  if (run.requests.length > 0) return withdraw(run.requests, "The run is failing.");
  return isIdle(run) ? [end(run, "failed", reason)] : [];
}

/** Lets events through unless they would start new work with the budget spent. */
export function withinBudget(run: Run, events: RunEvent[]): RunEvent[] {
  const { max_cost_usd } = run.blueprint.limits;
  if (run.usage.cost_usd < max_cost_usd || !events.some(({ type }) => type === "task_issued")) return events;
  const reason = `The run has cost $${run.usage.cost_usd.toFixed(4)}, and its max_cost_usd is ${max_cost_usd}.`;
  return [{ type: "failure_called", reason }];
}

function end(run: Run, status: Ending["status"], reason?: string): RunEvent {
  const unknown = [...run.replaced, ...run.steps]
    .flatMap(({ attempts }) => attempts.flatMap(({ writes }) => writes))
    .filter(({ outcome }) => outcome === "unknown")
    .map(
      (write) =>
        `It is not known whether this write happened: ${write.tool} ${JSON.stringify(write.arguments)}`,
    );
  return {
    type: "run_ended",
    status,
    reason: reason && [reason, ...unknown].join("\n"),
    output: outputOf(run),
  };
}

/** The accepted outputs that no accepted step built on. */
function outputOf(run: Run): JsonObject {
  const accepted = run.steps.flatMap(({ step, progress }) =>
    progress.status === "accepted" ? [{ step, output: progress.output }] : [],
  );
  const used = new Set(accepted.flatMap(({ step }) => step.depends_on));
  return Object.fromEntries(
    accepted.flatMap(({ step, output }) => (used.has(step.id) ? [] : [[step.id, output]])),
  );
}

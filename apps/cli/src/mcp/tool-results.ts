import type { RunView, StepView } from "@tercet/contracts";
import type { Gives, Standing } from "./tool-schemas.ts";

/** A run, in the words of the tools' answers. */

type Own<Tool extends "execute" | "verify" | "status"> = Omit<Gives<Tool>, keyof Standing>;

/** A step as it stands now, though a revision may have given its id to another. */
function sameAs({ id, revision }: StepView, run: RunView): StepView | undefined {
  return [...run.steps, ...run.replaced_steps].find((step) => step.id === id && step.revision === revision);
}

/** The step itself, or a batch's items. */
export function partsIn(run: RunView, step: StepView): StepView[] {
  const items = [...run.steps, ...run.replaced_steps].filter(
    ({ item_of, revision, status }) =>
      item_of === step.id && (revision === step.revision || status === "accepted"),
  );
  return items.length > 0 ? items : [sameAs(step, run) ?? step];
}

/** A step that has been called, and has no slot yet, is still pending. */
export function isUnderWay({ id, status }: StepView, { next_calls }: RunView): boolean {
  if (status === "pending") return !next_calls.some(({ step_id }) => step_id === id);
  return status === "executing" || status === "judging";
}

export function plannedIn({ steps }: RunView): Gives<"plan">["steps"] {
  return steps.map(({ id, description, criteria, estimated_time_ms, depends_on, status }) => ({
    id,
    description,
    criteria,
    estimated_time_ms: estimated_time_ms ?? 0,
    depends_on,
    status,
  }));
}

export function askedIn({ requests }: RunView): Standing["requests"] {
  return requests.map(({ id, kind, step_id, message, choices }) => ({ id, kind, step_id, message, choices }));
}

export function standingOf(run: RunView, notes: string[]): Standing {
  const next = [...adviceOn(run), ...notes].join(" ");
  return { pipeline_id: run.run_id, pipeline_status: run.status, next, requests: askedIn(run) };
}

function adviceOn({ status, reason, ended_at, next_calls, requests, tasks, run_id }: RunView): string[] {
  if (ended_at)
    return [`Nothing: the pipeline has ended, and its status is ${status}. ${reason ?? ""}`.trim()];
  const calls = (["verify", "execute"] as const).flatMap((action) => {
    const ids = next_calls.filter((call) => call.action === action).map(({ step_id }) => step_id);
    return ids.length > 0 ? [`Call ${action}_step for: ${ids.join(", ")}.`] : [];
  });
  const asking = requests.map(
    ({ id, kind }) => `Request ${id} (${kind}) waits for a person, who sees it with: tercet show ${run_id}.`,
  );
  const working = tasks.length > 0 ? ["Work is under way: call get_pipeline_status in a while."] : [];
  return [...calls, ...asking, ...working];
}

export function executionOf(run: RunView, step: StepView): Own<"execute"> {
  const parts = partsIn(run, step);
  const nothing = { step_id: step.id, output: null, evidence: [], execution_time_ms: 0 };
  if (parts.some((part) => part.status !== "judging" && isUnderWay(part, run)))
    return {
      ...nothing,
      status: "running",
      error: "The attempt goes on. Call execute_step again to wait for it.",
    };
  const request = run.requests.find(({ step_id }) => parts.some(({ id }) => id === step_id));
  if (request)
    return { ...nothing, status: "waiting", error: `The step waits for a person. ${request.message}` };

  const results = parts.flatMap(({ history }) => history.at(-1)?.result ?? []);
  const now = sameAs(step, run) ?? step;
  if (now.status === "skipped" || (results.length === 0 && now.status !== "accepted"))
    return { ...nothing, status: "failed", error: now.reason ?? run.reason ?? `The step is ${now.status}.` };
  const statuses = new Set(results.map(({ status }) => status));
  const isBatch = parts[0]?.id !== step.id;
  return {
    step_id: step.id,
    status: statuses.size > 1 ? "partial" : ([...statuses][0] ?? "completed"),
    output: isBatch ? results.map(({ output }) => output) : (results[0]?.output ?? now.output),
    evidence: results.flatMap(({ evidence }) => evidence),
    execution_time_ms: results.reduce((sum, result) => sum + result.execution_time_ms, 0),
    error: results.flatMap(({ error }) => error ?? []).join("\n") || undefined,
  };
}

export function verificationOf(run: RunView, step: StepView): Own<"verify"> {
  const parts = partsIn(run, step);
  const labelled = (part: StepView, text: string) => (part.id === step.id ? text : `${part.id}: ${text}`);
  const judged = parts.map((part) => ({ part, ...part.history.at(-1) }));
  const passed = sameAs(step, run)?.status === "accepted";
  const reasons = judged
    .filter(({ part }) => part.status !== "accepted")
    .map(({ part, verdict, overtaken }) => {
      const none = part.reason ?? "There is no verdict yet. Call verify_step again to wait for it.";
      return labelled(part, overtaken ?? verdict?.reason ?? none);
    });
  const has = (word: string) => judged.some(({ verdict }) => verdict?.verdict === word);
  const rejection = has("escalate")
    ? "escalate"
    : has("retry") || judged.some(({ overtaken }) => overtaken)
      ? "retry"
      : null;
  return {
    step_id: step.id,
    passed,
    verdict: passed ? "accept" : rejection,
    criteria_results: judged.flatMap(({ part, verdict }) =>
      (verdict?.criteria_results ?? []).map((result) => ({ ...result, name: labelled(part, result.name) })),
    ),
    attempt_number: Math.max(...parts.map(({ attempts }) => attempts)),
    feedback: reasons.join("\n") || undefined,
  };
}

export function progressOf(run: RunView): Own<"status"> {
  const { requests } = run;
  // A batch counts by its items.
  const steps = run.steps.filter(({ id }) => !run.steps.some(({ item_of }) => item_of === id));
  const count = (...statuses: StepView["status"][]) =>
    steps.filter(({ status }) => statuses.includes(status)).length;
  const usedUp = requests.filter(({ cause }) => cause === "attempts").length;
  const current =
    run.tasks.find(({ step_id }) => step_id)?.step_id ??
    run.next_calls[0]?.step_id ??
    requests.find(({ step_id }) => step_id)?.step_id;
  return {
    task: run.goal,
    current_step: current ?? null,
    total_steps: steps.length,
    steps_completed: count("accepted"),
    steps_failed: count("failed", "skipped", "escalated") + usedUp,
    escalated: requests.length > 0,
    progress_percent:
      steps.length === 0 ? 0 : Math.floor((100 * count("accepted", "skipped")) / steps.length),
    steps: plannedIn(run),
    output: run.output,
  };
}

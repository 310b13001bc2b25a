import type { DraftStep, Ruling, ScriptedCall, StepClaims } from "@tercet/scripted-model";

// A turn is plain data that says what a model does. The reply is only built once the request is known.

export type PlannerTurn =
  | { type: "plan"; steps: DraftStep[]; unchangedIds: string[] }
  | { type: "carry_on"; reason: string }
  | { type: "question"; question: string };

export interface CallTurn {
  type: "calls";
  calls: ScriptedCall[];
}

export type ExecutorTurn = CallTurn | { type: "answer"; output: string; claims: StepClaims };

export type VerdictTurn<Verdict extends Ruling["verdict"] = Ruling["verdict"]> = Ruling & {
  type: "verdict";
  verdict: Verdict;
};

export type Turn = PlannerTurn | ExecutorTurn | VerdictTurn;

/** A step of a `plan`. Unless it is given a description, its id is also its description. */
export function step(id: string, fields: Partial<Omit<DraftStep, "id">> = {}): DraftStep {
  return { id, description: id, ...fields };
}

/** A step of a `plan` that waits for a time or a signal. A planner must give a signal's wait a timeout. */
export function waitStep(
  id: string,
  wait: { for: string } | { until: string } | { signal: string; timeout: string },
  fields: Partial<Pick<DraftStep, "description" | "depends_on" | "then_plan">> = {},
): DraftStep {
  if ("signal" in wait) return step(id, { ...fields, wait: wait.timeout, wait_for_signal: wait.signal });
  return step(id, { ...fields, wait: "for" in wait ? wait.for : wait.until });
}

/** In a revised `plan`, an unfinished step that goes on as it is, with its work and its open approval. */
export function unchanged(id: string): { unchanged: string } {
  return { unchanged: id };
}

/** The planner gives a plan. Steps run in parallel unless they have `depends_on`. */
export function plan(...steps: (DraftStep | { unchanged: string })[]): PlannerTurn {
  return {
    type: "plan",
    steps: steps.flatMap((one) => ("unchanged" in one ? [] : one)),
    unchangedIds: steps.flatMap((one) => ("unchanged" in one ? one.unchanged : [])),
  };
}

/** The planner has read a message to the run, and lets the plan stand. */
export function carryOn(reason = "The plan already serves the message."): PlannerTurn {
  return { type: "carry_on", reason };
}

/** The planner asks what the goal means, which raises a `clarification`. */
export function askPerson(question: string): PlannerTurn {
  return { type: "question", question };
}

/** The executor calls a tool, by its whole name: `<server>__<tool>`. */
export function call(tool: string, args: Record<string, unknown> = {}): CallTurn {
  return { type: "calls", calls: [{ tool, arguments: args }] };
}

/** The executor asks for several calls in one turn, so that one write check covers them all. */
export function together(...turns: [CallTurn, ...CallTurn[]]): CallTurn {
  return { type: "calls", calls: turns.flatMap(({ calls }) => calls) };
}

/** The executor ends its attempt with this output, which is text or any JSON. */
export function answer(output: unknown, claims: StepClaims = {}): ExecutorTurn {
  return { type: "answer", output: typeof output === "string" ? output : JSON.stringify(output), claims };
}

/** The executor ends its attempt by saying that it failed. */
export function giveUp(error: string): ExecutorTurn {
  return answer("", { status: "failed", error });
}

type VerdictDetails = Omit<Ruling, "verdict" | "reason">;

/** The critic accepts a step, lets the proposed writes be made, or passes the finished work. */
export function accept(reason?: string, details: VerdictDetails = {}): VerdictTurn<"accept"> {
  return { ...details, type: "verdict", verdict: "accept", reason };
}

/** The critic sends a step or a proposed write back to the executor, which is told the reason. */
export function retry(reason: string, details: VerdictDetails = {}): VerdictTurn<"retry"> {
  return { ...details, type: "verdict", verdict: "retry", reason };
}

/** The critic sends the work back to the planner, which is told the reason. */
export function escalate(reason: string, details: VerdictDetails = {}): VerdictTurn<"escalate"> {
  return { ...details, type: "verdict", verdict: "escalate", reason };
}

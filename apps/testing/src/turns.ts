import type { DraftStep, Ruling, ScriptedCall, StepClaims } from "@tercet/scripted-model";

// A turn is plain data that says what a model does. The reply is only built once the request is known.

export type PlannerTurn = { type: "plan"; steps: DraftStep[] } | { type: "question"; question: string };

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

/** The planner gives a plan. Steps run in parallel unless they have `depends_on`. */
export function plan(...steps: DraftStep[]): PlannerTurn {
  return { type: "plan", steps };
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

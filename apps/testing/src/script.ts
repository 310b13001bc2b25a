import { type Exchange, exchangesOf, type ModelRequest, messagesOf, sectionOf } from "@tercet/scripted-model";
import * as z from "zod";
import type { ExecutorTurn, PlannerTurn, VerdictTurn } from "./turns.ts";

/** What a model has been told, for a script that is a function. */
export interface Situation {
  /** The executor is never told the goal. */
  goal: string | undefined;
  /** The description of the step. */
  step: string | undefined;
  /** The item of a `for_each` step. */
  item: unknown;
  /** The executor's calls so far in this attempt, each with its result. */
  calls: Exchange[];
  /** The calls that a write check is about. */
  proposed: Pick<Exchange, "tool" | "arguments">[];
  /** What the run has been told, oldest first. */
  messages: string[];
  request: ModelRequest;
}

/** A list is played in order, one turn for each request. A function is asked for every turn. */
export type Turns<Turn> = readonly Turn[] | ((situation: Situation) => Turn | Promise<Turn>);

/** Steps may run in parallel, so each can have turns of its own, under the step's description. */
type StepTurns<Turn> = Turns<Turn> | { readonly [description: string]: Turns<Turn> };

/** How each model behaves. */
export interface Script {
  /** By default, the goal becomes a plan of one step, which is never revised. */
  planner?: Turns<PlannerTurn>;
  executor?: StepTurns<ExecutorTurn>;
  /** The verdicts on steps. By default, each is accepted. */
  critic?: StepTurns<VerdictTurn>;
  /** The verdicts on the writes that the executor asks for. By default, each is accepted. */
  write_check?: StepTurns<VerdictTurn>;
  /** The verdict on the finished work of a plan with several steps. By default, it is accepted. */
  final_review?: Turns<VerdictTurn<"accept" | "escalate">>;
}

const Proposed = z.array(z.object({ tool: z.string(), arguments: z.record(z.string(), z.unknown()) }));

export function situationOf(request: ModelRequest): Situation {
  return {
    goal: sectionOf(request, "goal", z.string().optional()),
    step: sectionOf(request, "step", z.object({ description: z.string() }).optional())?.description,
    item: sectionOf(request, "item", z.object({ value: z.unknown() }).optional())?.value,
    calls: exchangesOf(request),
    proposed: sectionOf(request, "proposed_calls", Proposed.default([])),
    messages: messagesOf(request),
    request,
  };
}

import * as z from "zod";
import type { ModelRequest } from "./api/request-schema.ts";
import { askerOf, sectionOf } from "./request-contents.ts";
import type { TurnReply } from "./script.ts";

// The answers that Tercet's roles ask their models for. Each role's own schema is in its service, which no package may
// import, so the tests that run whole stacks are what keeps these in step.

/** A criterion as the planner's model writes it. */
export interface DraftCriterion {
  name: string;
  type:
    | "output_exists"
    | "contains_text"
    | "matches_regex"
    | "json_schema"
    | "tool_called"
    | "file_exists"
    | "command"
    | "custom";
  expected?: string | Record<string, unknown>;
  source?: "output" | "tool_results";
}

/** A step as the planner's model writes it. */
export interface DraftStep {
  id: string;
  description: string;
  depends_on?: string[];
  /** Makes the step a wait: a length such as `2d` or a moment, or with a signal, the longest that it may take. */
  wait?: string;
  wait_for_signal?: string;
  /** A pointer to a list, such as `/steps/find/orders`. */
  for_each?: string;
  inputs?: string[];
  pinned?: string[];
  /** The tools that change things which the step may call. By default, all of them. */
  writes?: string[];
  /** The tools that the executor is offered at first. By default, all of them. */
  tools?: string[];
  then_plan?: boolean;
  done_when?: string;
  must_act?: boolean;
  /** By default, that the step has an output. */
  criteria?: DraftCriterion[];
  specialist?: string;
  keeps_changes_of?: string;
}

export interface DraftSpec {
  scope: string;
  constraints: string[];
  acceptance: string[];
}

const HAS_OUTPUT: DraftCriterion = { name: "has output", type: "output_exists" };

/** Fills in every field that the planner's schema requires. */
export function completeStep({ criteria = [HAS_OUTPUT], ...step }: DraftStep) {
  return {
    depends_on: [],
    for_each: "",
    inputs: [],
    pinned: [],
    writes: ["*"],
    then_plan: false,
    done_when: `${step.id} is done`,
    must_act: false,
    estimated_time_ms: 1000,
    ...step,
    criteria: criteria.map(({ expected = "", source = "output", ...criterion }) => ({
      ...criterion,
      expected: typeof expected === "string" ? expected : JSON.stringify(expected),
      source,
    })),
  };
}

export function planReply(spec: DraftSpec, steps: unknown[], unchangedIds: string[] = []): TurnReply {
  const unchanged = unchangedIds.length > 0 && { unchanged_steps: unchangedIds };
  return { answer: { question: "", ...unchanged, spec, steps } };
}

const NO_PLAN = { spec: { scope: "", constraints: [], acceptance: [] }, steps: [] };

/** The planner has read a message, and lets the plan stand. */
export function carryOnReply(reason: string): TurnReply {
  return { answer: { question: "", carry_on: reason, ...NO_PLAN } };
}

export function questionReply(question: string): TurnReply {
  return { answer: { question, ...NO_PLAN } };
}

export interface StepClaims {
  status?: "completed" | "partial" | "failed";
  error?: string;
  tool_calls_made?: string[];
  files_changed?: string[];
}

/** The executor's last turn in a step. */
export function stepReply(output: string, claims: StepClaims = {}): TurnReply {
  return {
    answer: { output, tool_calls_made: [], files_changed: [], error: "", status: "completed", ...claims },
  };
}

export interface Ruling {
  verdict: "accept" | "retry" | "escalate";
  reason?: string;
  /** Harm that has already been done, which stops the run for a person's review. */
  harm?: string;
  /** From 0 to 10, by the name of a rubric's criterion. One that is left out gets 10. */
  scores?: Record<string, number>;
  /** In a write check, the sentence that a person is shown about each call. */
  summary?: string;
  /** In a write check, the numbers of the errored writes that changed nothing. */
  changed_nothing?: number[];
}

const Statements = z.array(z.object({ number: z.number() })).default([]);
const Rubric = z.array(z.object({ name: z.string() })).optional();
const ProposedCalls = z.array(z.object({ number: z.number(), tool: z.string() })).default([]);
const TOP_SCORE = 10;

/** The critic's answer to this request, whether that is about a step, proposed writes or the finished work. */
export function rulingReply(request: ModelRequest, ruling: Ruling): TurnReply {
  const { verdict, reason = `The verdict is ${verdict}`, harm = "", changed_nothing = [] } = ruling;
  if (askerOf(request) === "write_check") {
    const calls = sectionOf(request, "proposed_calls", ProposedCalls).map(({ number, tool }) => ({
      summary: ruling.summary ?? `It calls ${tool}.`,
      number,
    }));
    return { answer: { calls, changed_nothing, harm, reason, verdict } };
  }
  const findings = sectionOf(request, "statements", Statements).map(({ number }) => ({
    number,
    actual: reason,
    passed: verdict === "accept",
  }));
  const scores = sectionOf(request, "rubric", Rubric)?.map(({ name }) => ({
    name,
    why: reason,
    score: ruling.scores?.[name] ?? TOP_SCORE,
  }));
  return { answer: { findings, ...(scores && { scores }), ...(harm && { harm }), reason, verdict } };
}

const SUMMARY_FORMAT = z.object({ properties: z.record(z.string(), z.unknown()) });

/** A summary of a long conversation, with each section that the request's schema asks for. */
export function summaryReply(request: ModelRequest): TurnReply {
  const sections = Object.keys(SUMMARY_FORMAT.parse(request.output_config?.format?.schema).properties);
  return { answer: Object.fromEntries(sections.map((section) => [section, `The ${section}`])) };
}

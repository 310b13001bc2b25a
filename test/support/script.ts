import { CompactionSummary } from "@tercet/contracts";
import { askerOf, exchangesOf, sectionOf } from "@tercet/scripted-model";

/** Replies in the formats that the roles ask for, and a script that makes every run succeed. */

export const draftStep = (id, more = {}) => ({
  id,
  description: `Do ${id}`,
  depends_on: [],
  for_each: "",
  inputs: [],
  pinned: [],
  writes: ["*"],
  then_plan: false,
  done_when: `${id} is done`,
  must_act: false,
  criteria: [{ name: "has output", type: "output_exists", expected: "", source: "output" }],
  estimated_time_ms: 1000,
  ...more,
});

export const SPEC = { scope: "All of it", constraints: ["Be careful"], acceptance: ["It is all done"] };

export const planOf = (...steps) => ({ answer: { question: "", spec: SPEC, steps } });

export const questionOf = (question) => ({
  answer: { question, spec: { scope: "", constraints: [], acceptance: [] }, steps: [] },
});

export const done = (output, more = {}) => ({
  answer: { output, tool_calls_made: [], files_changed: [], error: "", status: "completed", ...more },
});

export const calling = (tool, args) => ({ calls: [{ tool, arguments: args }] });

/** Makes these calls, one a turn, and then says that it is done. */
export function afterCalling(request, ...calls) {
  const next = calls[exchangesOf(request).length];
  return next ? calling(...next) : done(exchangesOf(request).at(-1).text);
}

export function verdictOf(request, verdict, reason = `The verdict is ${verdict}`) {
  const statements = sectionOf(request, "statements") ?? [];
  const findings = statements.map(({ number }) => ({ number, actual: reason, passed: verdict === "accept" }));
  return { answer: { findings, reason, verdict } };
}

export function writeVerdictOf(request, verdict, more = {}) {
  const calls = sectionOf(request, "proposed_calls").map(({ number, tool }) => ({
    summary: `It calls ${tool}.`,
    number,
  }));
  return {
    answer: { calls, changed_nothing: [], harm: "", reason: `The verdict is ${verdict}`, verdict, ...more },
  };
}

export const descriptionIn = (request) => sectionOf(request, "step").description;

export const summaryOf = (more) => ({
  answer: {
    ...Object.fromEntries(CompactionSummary.keyof().options.map((section) => [section, `The ${section}`])),
    ...more,
  },
});

const AGREEABLE = {
  doctor: () => ({ answer: { connection_works: true } }),
  teacher: () => ({ answer: { lessons: [] } }),
  summariser: () => summaryOf(),
  planner: () => planOf(draftStep("only")),
  executor: (request) => done(`Did: ${descriptionIn(request)}`),
  critic: (request) => verdictOf(request, "accept"),
  write_check: (request) => writeVerdictOf(request, "accept"),
  final_review: (request) => verdictOf(request, "accept"),
};

/** A role that is left out, or that gives no reply, is agreeable. */
export const scriptOf = (roles) => async (request, signal) =>
  (await roles[askerOf(request)]?.(request, signal)) ?? AGREEABLE[askerOf(request)](request);

const hasOutput = [{ name: "has output", type: "output_exists" }];

export const modelStep = (id, more = {}) => ({ id, description: `Do ${id}`, criteria: hasOutput, ...more });

export const callStep = (id, tool, args, more = {}) =>
  modelStep(id, { call: { tool, arguments: args }, ...more });

export const goalOf = (...steps) => ({ goal: "Get it done", plan: { steps } });

import { CompactionSummary } from "@tercet/contracts";
import {
  askerOf,
  completeStep,
  exchangesOf,
  planReply,
  questionReply,
  rulingReply,
  sectionOf,
  stepReply,
} from "@tercet/scripted-model";

/** Replies in the formats that the roles ask for, and a script that makes every run succeed. */

/** `more` is added as it is, so that a test can write a step that is not valid. */
export const draftStep = (id, more = {}) => ({ ...completeStep({ id, description: `Do ${id}` }), ...more });

export const SPEC = { scope: "All of it", constraints: ["Be careful"], acceptance: ["It is all done"] };

export const planOf = (...steps) => planReply(SPEC, steps);

export const questionOf = questionReply;

export const done = stepReply;

export const calling = (tool, args) => ({ calls: [{ tool, arguments: args }] });

/** Makes these calls, one a turn, and then says that it is done. */
export function afterCalling(request, ...calls) {
  const next = calls[exchangesOf(request).length];
  return next ? calling(...next) : done(exchangesOf(request).at(-1).text);
}

export const verdictOf = (request, verdict, reason) => rulingReply(request, { verdict, reason });

export const writeVerdictOf = (request, verdict, more = {}) => ({
  answer: { ...rulingReply(request, { verdict }).answer, ...more },
});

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

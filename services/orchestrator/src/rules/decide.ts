import {
  type Answer,
  type EventOf,
  foldEntry,
  type Report,
  type Role,
  type Run,
  type RunEvent,
} from "@tercet/contracts";
import { onAnswer } from "./answers.ts";
import { conclude, windDown, withinBudget } from "./endings.ts";
import { needsPlan, seekPlan } from "./plans.ts";
import { onReport } from "./reports.ts";
import { startReadySteps, unstickStep } from "./steps.ts";

export type Input =
  | { type: "goal"; start: EventOf<"run_started">; refusal?: string }
  | { type: "report"; role: Role; report: Report }
  | { type: "answer"; principal: string; answer: Answer };

/**
 * The rules of a run: what an input means, and then everything that follows from the new state.
 * An input that is already recorded, or that nothing waits for, gives no events.
 */
export function decide(before: Run | undefined, input: Input, at: string): RunEvent[] {
  const decided: RunEvent[] = [];
  let run = before;
  for (let events = react(run, input); events.length > 0; events = run ? advance(run) : []) {
    decided.push(...events);
    run = foldEntry(run, { at, events });
  }
  return decided;
}

function react(run: Run | undefined, input: Input): RunEvent[] {
  switch (input.type) {
    case "goal":
      if (run) return [];
      return input.refusal ? [input.start, { type: "failure_called", reason: input.refusal }] : [input.start];
    case "report":
      return run ? onReport(run, input.role, input.report) : [];
    case "answer":
      return run ? onAnswer(run, input.principal, input.answer) : [];
  }
}

// Looks only at the state, never at what just happened, so no path can leave a step behind.
function advance(run: Run): RunEvent[] {
  if (run.ending) return [];
  if (run.failure !== undefined) return windDown(run, run.failure);
  // Before any replan, which would otherwise sweep these steps away unhandled.
  const unstuck = unstickStep(run);
  if (unstuck.length > 0) return unstuck;
  if (needsPlan(run)) return withinBudget(run, seekPlan(run));
  const starts = startReadySteps(run);
  return withinBudget(run, starts.length > 0 ? starts : conclude(run));
}

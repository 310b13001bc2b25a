import type { Choice, ChoiceEffect, Request } from "@tercet/contracts";
import { givenPlanOf } from "../blueprints/given-plan.ts";
import { isAcceptedOrSkipped, stepsThatRequestIsAbout } from "../state/queries.ts";
import type { Run, StepState } from "../state/run.ts";

// These sentences describe `consequences` in the orchestrator's `rules/commands/answers.ts`, whose tests hold them to it.

type Effect = Omit<ChoiceEffect, "choice">;

const goesOn = (text: string): Effect => ({ text, ends_run: "no" });
const mayEndRun = (text: string): Effect => ({ text, ends_run: "maybe" });
const endsRun = (text: string): Effect => ({ text, ends_run: "yes" });

/** `state` is that of the step which the request is about. */
export function effectsOfChoices(run: Run, request: Request, state: StepState | undefined): ChoiceEffect[] {
  return request.choices.map((choice) => ({ choice, ...effectOf(choice, { run, request, state }) }));
}

interface Situation {
  run: Run;
  request: Request;
  state: StepState | undefined;
}

function effectOf(choice: Choice, situation: Situation): Effect {
  const { request, state } = situation;
  switch (choice) {
    case "approve":
      return goesOn(request.plan ? "Starts the plan." : "Makes the call.");
    case "deny":
      return request.plan ? effectOfDenyingPlan(situation) : effectOfRefusingCall("Makes no call", situation);
    case "done":
      return goesOn("Makes no call, and counts the write as made.");
    case "repeat":
      return goesOn("Sends the call again, which may make the write twice.");
    case "reply":
      return goesOn("Gives your text to the planner.");
    case "retry":
      return goesOn(describeRetry(request));
    case "replan":
      return goesOn("Has the planner revise the plan, with your note.");
    case "accept":
      if (request.elicitation) return goesOn("Sends your answer to the tool server.");
      if (request.cause === "restored")
        return goesOn("Lets the run go on as usual, with no further check of its writes.");
      if (request.cause === "message") return goesOn("Carries on with the plan as it is.");
      return state
        ? goesOn("Takes the last result, which the critic has not accepted.")
        : endsRun("Ends the run with its work as it is, which the critic has not accepted.");
    case "skip":
      return effectOfSkipping("Leaves the step undone.", situation);
    case "fail":
      return endsRun("Ends the run as failed. Nothing is undone.");
    case "decline":
      return goesOn("Tells the tool server that you decline. The tool may go on without your answer.");
    case "cancel":
      return effectOfRefusingCall("Gives the call up", situation);
  }
}

function effectOfDenyingPlan({ run }: Situation): Effect {
  if (run.plans.length === 0 && givenPlanOf(run.blueprint, run.goal))
    return endsRun("Ends the run as failed.");
  return {
    text: "With a note, has the planner try again. With none, ends the run as failed.",
    ends_run: "without_text",
  };
}

/** A `call` step has no model that could do something else, so the blueprint's `on_exhausted` follows at once. */
function effectOfRefusingCall(beginning: string, situation: Situation): Effect {
  const { run, state } = situation;
  const onExhausted = run.goal.stepped ? "human" : run.blueprint.on_exhausted;
  if (!state?.step.call) {
    const text = `${beginning}, and tells the step so.`;
    return onExhausted === "fail"
      ? mayEndRun(`${text} If the step then cannot succeed, the run fails.`)
      : goesOn(text);
  }
  switch (onExhausted) {
    case "human":
      return goesOn(`${beginning}. You are then asked what to do about the step.`);
    case "replan":
      return goesOn(`${beginning}, and has the plan revised.`);
    case "skip":
      return effectOfSkipping(`${beginning}, and skips the step.`, situation);
    case "fail":
      return endsRun(`${beginning}, and ends the run as failed.`);
  }
}

function effectOfSkipping(beginning: string, { run, request }: Situation): Effect {
  const skipped = stepsThatRequestIsAbout(run, request);
  const hasOtherWork = run.steps.some(
    (other) => !other.item_ids && !isAcceptedOrSkipped(other) && !skipped.includes(other),
  );
  return hasOtherWork
    ? goesOn(`${beginning} The run goes on, and will end as partial.`)
    : mayEndRun(`${beginning} No other step is left, so the run ends as partial.`);
}

function describeRetry({ cause, step_id }: Request): string {
  if (cause === "restored") return "Lets the run go on, and checks each write before it is made.";
  if (cause === "fault" || cause === "writes_in_doubt" || step_id === undefined)
    return "Tries the same work again.";
  return "Gives the step a new round of attempts, with your note as advice.";
}

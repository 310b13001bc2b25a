import { nextStepCommands, type Run, type StepState, stepOf } from "@tercet/run";
import type { FinishedSpan } from "@tercet/runtime";
import { type Decision, spanOf } from "./decision.ts";
import { parentIdFor, spanIdOf, stepSpanIdOf } from "./span-ids.ts";
import { stepsEndedBy } from "./step-spans.ts";

/** What a run waits for apart from a person: a signal or a time, its turn, and the caller of a stepped run. */
export function waitSpans(decision: Decision): FinishedSpan[] {
  return [...waitStepSpans(decision), ...turnSpans(decision), ...callerSpans(decision)];
}

const waitSpanIdOf = (run: Run, { step, revision }: StepState) =>
  spanIdOf(run, `wait ${step.id}:r${revision}`);

function waitAttributesOf({ step, waited }: StepState) {
  return {
    "tercet.wait.kind": step.wait?.signal ? "signal" : "time",
    "tercet.wait.signal": step.wait?.signal,
    "tercet.wait.until": waited?.until,
    "tercet.step.id": step.id,
  };
}

function waitStepSpans(decision: Decision): FinishedSpan[] {
  const { run, at, events } = decision;
  const begun = events
    .filter((event) => event.type === "wait_started")
    .map(({ step_id, signal }) => {
      const state = stepOf(run, step_id);
      return spanOf(run, {
        name: `began waiting for ${signal ? `the signal ${signal}` : "a time"}`,
        parent_span_id: waitSpanIdOf(run, state),
        started_at: at,
        attributes: waitAttributesOf(state),
      });
    });
  // A wait ends with its step, also when that is replaced or the run is stopped.
  const ended = stepsEndedBy(decision).flatMap(({ state }) =>
    state.waited ? [endedWaitSpan(state, state.waited.since, decision)] : [],
  );
  return [...begun, ...ended];
}

function endedWaitSpan(state: StepState, since: string, { run, at, events }: Decision): FinishedSpan {
  const { step, signalled_by } = state;
  const hasRunOut = events.some((event) => event.type === "wait_ended" && event.step_id === step.id);
  const outcome = signalled_by ? "signalled" : hasRunOut ? "time_came" : "abandoned";
  const signal = step.wait?.signal;
  const endings = {
    signalled: `signal ${signal} from ${signalled_by}`,
    time_came: signal ? `timed out, for the signal ${signal}` : "the time came",
    abandoned: "abandoned",
  };
  return spanOf(run, {
    span_id: waitSpanIdOf(run, state),
    parent_span_id: stepSpanIdOf(run, state),
    name: `wait: ${endings[outcome]}`,
    started_at: since,
    ended_at: at,
    attributes: {
      ...waitAttributesOf(state),
      "tercet.wait.outcome": outcome,
      "tercet.wait.signalled_by": signalled_by,
    },
  });
}

function turnSpans({ before, run, at }: Decision): FinishedSpan[] {
  const [left, joined] = [before?.queued, run.queued];
  const queued = left ?? joined;
  if (!queued || (left && joined)) return [];
  const { since, cause } = queued;
  const id = spanIdOf(run, `turn ${since}`);
  const common = {
    started_at: since,
    attributes: { "tercet.wait.kind": "turn", "tercet.wait.cause": cause },
  };
  return [
    left
      ? spanOf(run, { ...common, name: "waited for its turn", span_id: id, ended_at: at })
      : spanOf(run, { ...common, name: "began waiting for its turn", parent_span_id: id }),
  ];
}

/** The state does not say since when a command has been awaited, so this wait has only a moment at each end. */
function callerSpans({ before, run, at, events }: Decision): FinishedSpan[] {
  if (!run.goal.stepped) return [];
  const commands = events
    .filter((event) => event.type === "step_called")
    .map(({ action, step_id, principal }) =>
      spanOf(run, {
        name: `told to ${action} ${step_id}`,
        parent_span_id: parentIdFor(run, step_id),
        started_at: at,
        attributes: { "tercet.step.id": step_id, "tercet.principal": principal },
      }),
    );
  const describe = (state: Run) =>
    nextStepCommands(state).map(({ action, step_id }) => `${action} ${step_id}`);
  const awaitedBefore = new Set(before && describe(before));
  const awaited = describe(run)
    .filter((command) => !awaitedBefore.has(command))
    .map((command) =>
      spanOf(run, {
        name: `asked its caller to ${command}`,
        started_at: at,
        attributes: { "tercet.wait.kind": "caller" },
      }),
    );
  return [...commands, ...awaited];
}

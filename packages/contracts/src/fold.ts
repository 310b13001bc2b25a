import type { EventOf, LogEntry, RunEvent } from "./events.ts";
import { linkSteps } from "./plan.ts";
import { type Attempt, isSettled, type Run, type StepProgress, type StepState } from "./run.ts";
import { addUsage, NO_USAGE } from "./usage.ts";

export function foldEntry(run: Run | undefined, { at, events }: LogEntry): Run | undefined {
  return events.reduce<Run | undefined>((state, event) => {
    if (event.type === "run_started") return begin(event, at);
    if (!state) throw new Error(`A run's log cannot begin with ${event.type}`);
    return evolve(state, event, at);
  }, run);
}

function begin({ type: _type, ...started }: EventOf<"run_started">, at: string): Run {
  return {
    ...started,
    started_at: at,
    plans: [],
    steps: [],
    replaced: [],
    escalations: [],
    awaited: [],
    run_tasks: [],
    requests: [],
    requests_raised: 0,
    clarifications: [],
    command_ids: [],
    usage: NO_USAGE,
  };
}

// Records what was decided, and decides nothing: a change to the rules cannot change an old run.
function evolve(run: Run, event: Exclude<RunEvent, { type: "run_started" }>, at: string): Run {
  switch (event.type) {
    case "task_issued": {
      const { task } = event;
      const issued = { ...run, awaited: [...run.awaited, task] };
      if (task.step_id === undefined) return { ...issued, run_tasks: [...run.run_tasks, task] };
      return withProgress(issued, task.step_id, {
        status: task.kind === "execute" ? "executing" : "judging",
      });
    }
    case "task_reported": {
      const task = run.awaited.find(({ task_id }) => task_id === event.task_id);
      const awaited = run.awaited.filter((other) => other !== task);
      const reported = { ...run, awaited, usage: addUsage(run.usage, event.usage) };
      return task?.kind === "execute" && event.writes
        ? withAttempt(reported, task.step_id, { writes: event.writes })
        : reported;
    }

    case "plan_adopted":
      return adopt(run, event, at);
    case "replan_called": {
      const { type: _type, ...escalation } = event;
      return { ...run, escalations: [...run.escalations, escalation] };
    }
    case "replan_dropped":
      return { ...run, escalations: [] };

    case "attempt_started": {
      const attempt = { id: event.attempt_id, number: event.number, started_at: at, writes: [] };
      return withStep(run, event.step_id, (state) => ({ ...state, attempts: [...state.attempts, attempt] }));
    }
    case "result_recorded":
      return withAttempt(run, event.result.step_id, { result: event.result });
    case "verdict_recorded": {
      const { verdict } = event;
      const judged = withAttempt(run, verdict.step_id, { verdict, ended_at: at });
      return withProgress(judged, verdict.step_id, { status: "pending" });
    }
    case "step_accepted": {
      const progress = { status: "accepted", output: event.output, accepted_by: event.accepted_by } as const;
      return withStep(run, event.step_id, (state) => close({ ...state, progress }, at));
    }
    case "step_skipped": {
      const progress = { status: "skipped", reason: event.reason } as const;
      return withStep(run, event.step_id, (state) => close({ ...state, progress }, at));
    }
    case "step_escalated":
      return withProgress(run, event.step_id, { status: "escalated", reason: event.reason });
    case "step_exhausted":
      return withProgress(run, event.step_id, { status: "exhausted", reason: event.reason });
    case "step_stalled": {
      const { type: _type, step_id, ...stalled } = event;
      return withProgress(run, step_id, { status: "stalled", ...stalled });
    }
    case "step_parked": {
      const { type: _type, step_id, ...parked } = event;
      return withProgress(run, step_id, { status: "parked", ...parked });
    }
    case "step_reopened":
      return withStep(run, event.step_id, (state) => ({
        ...closeAttempts(state, at),
        progress: { status: "pending" },
        attempt_limit: event.attempt_limit,
      }));
    case "final_review_recorded":
      return { ...run, final_review: event.review };

    case "request_raised":
      return { ...run, requests: [...run.requests, event.request], requests_raised: run.requests_raised + 1 };
    case "request_withdrawn":
      return { ...run, requests: run.requests.filter(({ id }) => id !== event.request_id) };
    case "request_answered":
      return {
        ...keepText(run, event),
        requests: run.requests.filter(({ id }) => id !== event.request_id),
        command_ids: [...run.command_ids, event.command_id],
      };
    case "command_refused":
      return { ...run, command_ids: [...run.command_ids, event.command_id] };

    case "failure_called":
      return { ...run, failure: event.reason };
    case "run_ended": {
      const { type: _type, ...ending } = event;
      return { ...run, ending: { ...ending, at }, steps: run.steps.map((state) => close(state, at)) };
    }
  }
}

/** A revision replaces what is unfinished, and keeps the rest with its outputs. */
function adopt(run: Run, { plan, revision, source }: EventOf<"plan_adopted">, at: string): Run {
  const added = linkSteps(plan.steps).map(
    (step): StepState => ({
      step,
      revision,
      progress: { status: "pending" },
      attempts: [],
      attempt_limit: run.blueprint.limits.max_attempts,
      guidance: [],
    }),
  );
  const unfinished = run.steps.filter((state) => !isSettled(state));
  return {
    ...run,
    plans: [...run.plans, { plan, source, because: run.escalations }],
    steps: [...run.steps.filter(isSettled), ...added],
    replaced: [...run.replaced, ...unfinished.map((state) => close(state, at))],
    escalations: [],
    final_review: undefined,
  };
}

/** Keeps what a person wrote for whichever role does the work again. */
function keepText(run: Run, { request_id, choice, text }: EventOf<"request_answered">): Run {
  const request = run.requests.find(({ id }) => id === request_id);
  if (!request || !text || (choice !== "reply" && choice !== "retry")) return run;
  if (request.step_id === undefined) {
    return { ...run, clarifications: [...run.clarifications, { question: request.message, reply: text }] };
  }
  return withStep(run, request.step_id, (state) => ({ ...state, guidance: [...state.guidance, text] }));
}

function close(state: StepState, at: string): StepState {
  return state.ended_at ? state : { ...closeAttempts(state, at), ended_at: at };
}

function closeAttempts(state: StepState, at: string): StepState {
  return { ...state, attempts: state.attempts.map((attempt) => ({ ended_at: at, ...attempt })) };
}

function withStep(run: Run, id: string | undefined, change: (state: StepState) => StepState): Run {
  return { ...run, steps: run.steps.map((state) => (state.step.id === id ? change(state) : state)) };
}

function withProgress(run: Run, id: string, progress: StepProgress): Run {
  return withStep(run, id, (state) => ({ ...state, progress }));
}

function withAttempt(run: Run, id: string | undefined, change: Partial<Attempt>): Run {
  return withStep(run, id, (state) => ({
    ...state,
    attempts: state.attempts.map((attempt) =>
      attempt === state.attempts.at(-1) ? { ...attempt, ...change } : attempt,
    ),
  }));
}

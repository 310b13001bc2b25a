import { hashOf } from "@tercet/base";
import { Blueprint } from "@tercet/contracts";
import { foldEntry, NO_USAGE, ROLE_OF_TASK, runViewOf, stepOf } from "@tercet/run";
import { taskFor } from "../tasks/task-message.ts";
import { inheritanceEventsFrom } from "./commands/retries.ts";
import { tasksWithUnreadJournals } from "./commands/stopping.ts";
import { decide } from "./decide.ts";

export const waitStep = (id, wait, ...depends_on) => ({
  id,
  description: `Wait at ${id}`,
  depends_on,
  wait,
  criteria: [],
});

export const step = (id, ...depends_on) => ({
  id,
  description: `Do ${id}`,
  depends_on,
  criteria: [{ name: "c", type: "output_exists" }],
});

function brief(event) {
  if (event.type === "task_issued") return `${event.task.kind} ${event.task.attempt_id}`;
  if (event.type === "task_deferred") return `deferred ${event.task.attempt_id}`;
  const detail = event.request?.kind ?? event.status ?? event.step_id ?? event.request_id;
  return detail ? `${event.type} ${detail}` : event.type;
}

// Implied by the events beside them.
const QUIET = ["task_reported", "attempt_started", "result_recorded", "verdict_recorded", "request_answered"];

/** A run that is driven by hand. Each method gives one input, and returns what was decided, in brief. */
export class Story {
  run = undefined;
  inputs = [];
  now = "2026-01-01T00:00:00.000Z";

  constructor({ steps, input, stepped, retrying, told, needs_setup, ...blueprint } = {}) {
    const start = {
      type: "run_started",
      run_id: "r",
      goal: retrying?.run.goal ?? { goal: "The goal", input, stepped, plan: steps && { steps } },
      needs_setup,
      prices: {},
      goal_hash: "h",
      goal_sequence: 1,
      blueprint: Blueprint.parse(blueprint),
      trace: { trace_id: "t", span_id: "s", sampled: true },
    };
    this.opening = this.give({
      type: "start",
      start,
      initialEvents:
        retrying &&
        inheritanceEventsFrom(
          retrying.run,
          told && { id: "m", principal: "ops", text: told, sent_at: this.now, is_read: false },
        ),
    });
  }

  get view() {
    return runViewOf(this.run);
  }

  give(input) {
    this.inputs.push(input);
    this.events = decide(this.run, input, this.now);
    this.run = foldEntry(this.run, { at: this.now, events: this.events });
    return this.events.filter(({ type }) => !QUIET.includes(type)).map(brief);
  }

  awaited(stepId) {
    return this.run.awaited_tasks.find(({ step_id }) => step_id === stepId);
  }

  task(stepId) {
    return taskFor(this.run, this.awaited(stepId));
  }

  report(stepId, outcome, { role, ...more } = {}) {
    const { task_id, kind } = this.awaited(stepId);
    const report = { task_id, run_id: "r", outcome, usage: NO_USAGE, writes: [], ...more };
    return this.give({ type: "report", role: role ?? ROLE_OF_TASK[kind], report });
  }

  plans(...steps) {
    return this.report(undefined, { type: "plan", plan: { steps } });
  }

  executes(step_id, { status = "completed", output = `output of ${step_id}`, calls_hash, ...more } = {}) {
    const result = { step_id, status, output, evidence: [], execution_time_ms: 1, calls_hash };
    return this.report(step_id, { type: "result", result }, more);
  }

  judges(step_id, verdict, more = {}) {
    const { result, number } = stepOf(this.run, step_id).attempts.at(-1);
    const about = { step_id, attempt_number: number, result_hash: hashOf(result), judged_by: "model" };
    const judged = { ...about, verdict, reason: `why ${verdict}`, criteria_results: [], ...more };
    return this.report(step_id, { type: "verdict", verdict: judged });
  }

  /** One whole attempt. */
  ends(stepId, verdict) {
    this.executes(stepId);
    return this.judges(stepId, verdict);
  }

  proposes(stepId) {
    return this.report(stepId, {
      type: "proposed_writes",
      calls: [{ call_id: "c", tool: "pay", arguments: { amount: 5 } }],
    });
  }

  checks(stepId, verdict, more = {}) {
    return this.report(stepId, {
      type: "write_check",
      check: { verdict, reason: `why ${verdict}`, summaries: ["Pays 5."], ...more },
    });
  }

  reviews(verdict, more = {}) {
    const review = { verdict, reason: `why ${verdict}`, criteria_results: [], judged_by: "model", ...more };
    return this.report(undefined, { type: "review", review });
  }

  faults(stepId) {
    return this.report(stepId, { type: "fault", reason: "The key is bad." });
  }

  parks(stepId, more = {}) {
    const call = { call_id: "c", tool: "pay", arguments: { amount: 5 } };
    return this.report(stepId, { type: "parked", kind: "approval", call, reason: "why", ...more });
  }

  commands(type, fields = {}, more = {}) {
    const command = { command_id: `c${this.inputs.length}`, run_id: "r", ...fields };
    return this.give({ type, principal: "ops", command, ...more });
  }

  calls(action, step_id, more = {}) {
    return this.commands("step", { action, step_id, evidence: [], criteria: [], reason: "Unsure", ...more });
  }

  answers(choice, { sent_at = this.now, ...fields } = {}) {
    return this.commands("answer", { request_id: this.run.requests[0]?.id, choice, ...fields }, { sent_at });
  }

  tells(text) {
    return this.commands("tell", { text }, { sent_at: this.now, next: { run_id: "next" } });
  }

  signals(name, data, sent_at = this.now) {
    return this.commands("signal", { name, data }, { sent_at });
  }

  interrupts(stepId, more) {
    return this.report(stepId, { type: "interrupted" }, more);
  }

  carriesOn() {
    return this.report(undefined, { type: "carry_on", reason: "It fits." });
  }

  /** The second half of a stop, with what each open journal holds. */
  halts(writes = []) {
    return this.give({
      type: "stopped",
      tasks: tasksWithUnreadJournals(this.run).map((task) => ({ task, usage: NO_USAGE, writes })),
    });
  }

  passes(minutes) {
    this.now = new Date(Date.parse(this.now) + minutes * 60_000).toISOString();
    return this;
  }

  ticks() {
    return this.give({ type: "tick", sent_at: this.now });
  }
}

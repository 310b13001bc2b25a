import { withinTime } from "@tercet/bus";
import { type Goal, InputError, newRunId, type RunView, type StepView } from "@tercet/contracts";
import { findStalls } from "../following/stalls.ts";
import { validGoal } from "../input/goal-file.ts";
import { checkGoalCanRun, readSetup } from "../session/preflight.ts";
import type { Session } from "../session/session.ts";
import { claimsIn, criteriaIn, stepIdIn } from "./tool-arguments.ts";
import {
  askedIn,
  executionOf,
  isUnderWay,
  partsIn,
  plannedIn,
  progressOf,
  standingOf,
  verificationOf,
} from "./tool-results.ts";
import type { Gives, Takes } from "./tool-schemas.ts";

/** One connection's calls. Each is a goal or a command on the bus, and then a wait on the run's log. */
export class Pipeline {
  readonly #session: Session;
  readonly #waitMs: number;
  #latest: string | undefined;
  #starting: Promise<unknown> = Promise.resolve();

  constructor(session: Session, waitMs: number) {
    this.#session = session;
    this.#waitMs = waitMs;
  }

  async plan(
    { task_description: goal, ...more }: Takes<"plan">,
    signal: AbortSignal,
  ): Promise<Gives<"plan">> {
    const run = await this.#begin({ goal, ...more, stepped: true }, () => false, signal);
    const steps = plannedIn(run);
    const question = run.requests.find(({ kind }) => kind === "clarification")?.message;
    return { ...(await this.#standing(run)), task: run.goal, steps, total_steps: steps.length, question };
  }

  async run(goal: Takes<"run">, signal: AbortSignal): Promise<Gives<"run">> {
    return this.#standing(await this.#begin(goal, () => true, signal));
  }

  async execute(
    { step_data, pipeline_id }: Takes<"execute">,
    signal: AbortSignal,
  ): Promise<Gives<"execute">> {
    const { run_id, step } = await this.#find(pipeline_id, stepIdIn(step_data));
    await this.#session.client.step(run_id, { action: "execute", step_id: step.id });
    const run = await this.#until(
      run_id,
      (now) => !partsIn(now, step).some((part) => isUnderWay(part, now)),
      signal,
    );
    return { ...executionOf(run, step), ...(await this.#standing(run)) };
  }

  async verify(args: Takes<"verify">, signal: AbortSignal): Promise<Gives<"verify">> {
    const before = await this.#load(args.pipeline_id);
    const { run_id, steps, replaced_steps } = before;
    const isIt = ({ id }: StepView) => id === args.step_id;
    const replaced = steps.some(isIt) ? undefined : replaced_steps.findLast(isIt);
    if (replaced?.history.at(-1)?.verdict) return this.#verdictOn(replaced, before);

    const { step } = await this.#find(run_id, args.step_id);
    const call = {
      step_id: step.id,
      evidence: claimsIn(args.evidence),
      criteria: criteriaIn(args.criteria, step),
    };
    await this.#session.client.step(run_id, { action: "verify", ...call });
    // A revision and the final review have no call of their own, so they belong to the verdict that sets them off.
    const isDecided = (now: RunView) =>
      now.tasks.every(({ step_id }) => step_id !== null) &&
      partsIn(now, step).every((part) => part.status !== "escalated" && !isUnderWay(part, now));
    return this.#verdictOn(step, await this.#until(run_id, isDecided, signal), before.revision);
  }

  async escalate({ step_id, reason, pipeline_id }: Takes<"escalate">): Promise<Gives<"escalate">> {
    const { run_id } = await this.#find(pipeline_id, step_id);
    await this.#session.client.step(run_id, { action: "escalate", step_id, reason });
    const run = await this.#session.client.show(run_id);
    const request = askedIn(run).find((open) => open.step_id === step_id);
    if (!request)
      throw new InputError("The request was raised, and has been closed already. Call get_pipeline_status.");
    return { ...request, ...(await this.#standing(run)) };
  }

  async status({ pipeline_id }: Takes<"status">): Promise<Gives<"status">> {
    const run = await this.#load(pipeline_id);
    return { ...(await this.#standing(run)), ...progressOf(run) };
  }

  /** Services that are still starting could not be stopped. */
  async close(): Promise<void> {
    await this.#starting;
  }

  async #verdictOn(step: StepView, run: RunView, revision = step.revision): Promise<Gives<"verify">> {
    const left = plannedIn(run).filter(({ status }) => status !== "accepted" && status !== "skipped");
    const revised_steps = run.revision > revision ? left : undefined;
    return { ...verificationOf(run, step), revised_steps, ...(await this.#standing(run)) };
  }

  async #begin(fields: object, isEnough: (run: RunView) => boolean, signal: AbortSignal): Promise<RunView> {
    const run_id = newRunId();
    const goal = validGoal({ ...fields, run_id }, "The goal");
    await this.#ensureServices(run_id, goal);
    await this.#session.client.submit(goal);
    const earlier = this.#latest;
    this.#latest = run_id;
    const run = await this.#until(run_id, isEnough, signal);
    if (run.status !== "failed" || run.steps.length > 0) return run;
    if (this.#latest === run_id) this.#latest = earlier;
    throw new InputError(`Pipeline ${run_id} failed. ${run.reason}`);
  }

  /** One at a time, since two calls must not each start a local stack. */
  #ensureServices(runId: string, goal?: Goal): Promise<void> {
    const session = this.#session;
    const started = this.#starting.then(async () => {
      const setup = goal && session.temporary ? readSetup(process.env) : undefined;
      if (goal && setup) await checkGoalCanRun(goal, setup);
      await session.ensureServices(runId, setup);
    });
    this.#starting = started.catch(() => undefined);
    return started;
  }

  async #load(runId = this.#latest): Promise<RunView> {
    if (runId === undefined)
      throw new InputError(
        "This connection has begun no pipeline. Call plan_task or run_goal, or give a pipeline_id.",
      );
    const run = await this.#session.client.show(runId);
    // On a local stack, a run that an earlier connection left is paused.
    if (run.status === "running") await this.#ensureServices(runId);
    return run;
  }

  async #find(runId: string | undefined, stepId: string): Promise<{ run_id: string; step: StepView }> {
    const { run_id, steps } = await this.#load(runId);
    const step = steps.find(({ id }) => id === stepId);
    const known =
      steps.length > 0 ? `Its steps are: ${steps.map(({ id }) => id).join(", ")}.` : "It has no plan yet.";
    if (!step) throw new InputError(`Pipeline ${run_id} has no step ${JSON.stringify(stepId)}. ${known}`);
    await this.#ensureServices(run_id);
    return { run_id, step };
  }

  /** Gives the run as it stands when the wait is over, since most MCP clients give up on a call after a minute. */
  async #until(runId: string, isEnough: (run: RunView) => boolean, signal: AbortSignal): Promise<RunView> {
    let latest: RunView | undefined;
    await withinTime(this.#waitMs, signal, async (until) => {
      for await (const { run } of this.#session.client.watch(runId, { signal: until })) {
        latest = run;
        if (run.status !== "running" || isEnough(run)) return;
      }
    });
    return latest ?? this.#session.client.show(runId);
  }

  async #standing(run: RunView) {
    const { client, temporary } = this.#session;
    const pausing = temporary && run.status === "running" ? ["It pauses if this connection closes."] : [];
    return standingOf(run, [...(await findStalls(client, run)), ...pausing]);
  }
}

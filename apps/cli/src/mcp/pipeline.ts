import { InputError, runWithTimeLimit } from "@tercet/base";
import { newRunId } from "@tercet/client/internal";
import type { Goal, RunView, StepView } from "@tercet/contracts";
import { movesByItself } from "@tercet/run";
import { fetchStallReasons } from "../following/stalls.ts";
import { parseGoal } from "../input/goal-file.ts";
import { readStackConfig, runPreflightChecks } from "../session/preflight.ts";
import type { Session } from "../session/session.ts";
import { checksIn, claimsIn, criteriaIn, stepIdIn } from "./tool-arguments.ts";
import {
  executionOf,
  findEscalatedWriteCheck,
  isSettled,
  openRequestsIn,
  pipelineStateOf,
  plannedStepsIn,
  revisedStepsIn,
  statusFieldsOf,
  verificationOf,
} from "./tool-results.ts";
import type { ToolInput, ToolOutput } from "./tool-schemas.ts";

/**
 * Carries out the tool calls of one MCP connection. A call sends a goal or a command on the bus, and then
 * waits on the run's log. The tools' word for a run is "pipeline".
 */
export class PipelineTools {
  readonly #session: Session;
  readonly #waitMs: number;
  #latestRunId: string | undefined;
  #pendingServiceStart: Promise<unknown> = Promise.resolve();

  constructor(session: Session, waitMs: number) {
    this.#session = session;
    this.#waitMs = waitMs;
  }

  async plan(
    { task_description: goal, ...otherFields }: ToolInput<"plan">,
    signal: AbortSignal,
  ): Promise<ToolOutput<"plan">> {
    const run = await this.#startRun({ goal, ...otherFields, stepped: true }, () => false, signal);
    const steps = plannedStepsIn(run);
    const question = run.requests.find(({ kind }) => kind === "clarification")?.message;
    return {
      ...(await this.#fetchPipelineState(run)),
      task: run.goal,
      steps,
      total_steps: steps.length,
      question,
    };
  }

  async run(goal: ToolInput<"run">, signal: AbortSignal): Promise<ToolOutput<"run">> {
    return this.#fetchPipelineState(await this.#startRun(goal, () => true, signal));
  }

  async execute(
    { step_data, pipeline_id }: ToolInput<"execute">,
    signal: AbortSignal,
  ): Promise<ToolOutput<"execute">> {
    const { run_id, revision, step } = await this.#loadStep(pipeline_id, stepIdIn(step_data));
    await this.#session.client.step(run_id, { action: "execute", step_id: step.id });
    const run = await this.#waitUntil(run_id, (now) => isSettled(step, now), signal);
    return {
      ...executionOf(run, step),
      revised_steps: revisedStepsIn(run, revision),
      ...(await this.#fetchPipelineState(run)),
    };
  }

  async verify(args: ToolInput<"verify">, signal: AbortSignal): Promise<ToolOutput<"verify">> {
    const runBefore = await this.#loadRun(args.pipeline_id);
    const { run_id, steps, replaced_steps } = runBefore;
    const isNamedStep = ({ id }: StepView) => id === args.step_id;
    const replacedStep = steps.some(isNamedStep) ? undefined : replaced_steps.findLast(isNamedStep);
    if (replacedStep && (replacedStep.history.at(-1)?.verdict || findEscalatedWriteCheck(replacedStep)))
      return this.#fetchVerifyOutput(replacedStep, runBefore);

    const { step } = await this.#loadStep(run_id, args.step_id);
    const call = {
      step_id: step.id,
      evidence: claimsIn(args.evidence),
      criteria: criteriaIn(args.criteria, step),
    };
    await this.#session.client.step(run_id, { action: "verify", ...call });
    const run = await this.#waitUntil(run_id, (now) => isSettled(step, now), signal);
    return this.#fetchVerifyOutput(step, run, runBefore.revision);
  }

  async escalate({ step_id, reason, pipeline_id }: ToolInput<"escalate">): Promise<ToolOutput<"escalate">> {
    const { run_id } = await this.#loadStep(pipeline_id, step_id);
    await this.#session.client.step(run_id, { action: "escalate", step_id, reason });
    const run = await this.#session.client.show(run_id);
    const request = openRequestsIn(run).find((open) => open.step_id === step_id);
    if (!request)
      throw new InputError("The request was raised, and has been closed already. Call get_pipeline_status.");
    return { ...request, ...(await this.#fetchPipelineState(run)) };
  }

  async fetchStatus({ pipeline_id }: ToolInput<"status">): Promise<ToolOutput<"status">> {
    const run = await this.#loadRun(pipeline_id);
    return { ...(await this.#fetchPipelineState(run)), ...statusFieldsOf(run) };
  }

  /** Waits for services that are still starting, because they cannot be stopped until they have started. */
  async close(): Promise<void> {
    await this.#pendingServiceStart;
  }

  async #fetchVerifyOutput(
    step: StepView,
    run: RunView,
    revision = step.revision,
  ): Promise<ToolOutput<"verify">> {
    const revised_steps = revisedStepsIn(run, revision);
    return { ...verificationOf(run, step), revised_steps, ...(await this.#fetchPipelineState(run)) };
  }

  async #startRun(
    { checks, ...fields }: ToolInput<"run"> & Pick<Goal, "stepped">,
    isEnough: (run: RunView) => boolean,
    signal: AbortSignal,
  ): Promise<RunView> {
    const run_id = newRunId();
    const goal = parseGoal({ ...fields, checks: checksIn(checks), run_id }, "The goal");
    await this.#ensureServices(run_id, goal);
    await this.#session.client.submit(goal);
    const earlierRunId = this.#latestRunId;
    this.#latestRunId = run_id;
    const run = await this.#waitUntil(run_id, isEnough, signal);
    if (run.status !== "failed" || run.steps.length > 0) return run;
    if (this.#latestRunId === run_id) this.#latestRunId = earlierRunId;
    throw new InputError(`Pipeline ${run_id} failed. ${run.reason}`);
  }

  /** Calls to this method run one at a time, so that two tool calls do not each start a local stack. */
  #ensureServices(runId: string, goal?: Goal): Promise<void> {
    const session = this.#session;
    const serviceStart = this.#pendingServiceStart.then(async () => {
      const stackConfig = goal && session.isTemporary ? readStackConfig(process.env) : undefined;
      if (goal && stackConfig) await runPreflightChecks(goal, stackConfig);
      await session.ensureServices(runId, stackConfig);
    });
    this.#pendingServiceStart = serviceStart.catch(() => undefined);
    return serviceStart;
  }

  async #loadRun(runId = this.#latestRunId): Promise<RunView> {
    if (runId === undefined)
      throw new InputError(
        "This connection has begun no pipeline. Call plan_task or run_goal, or give a pipeline_id.",
      );
    const run = await this.#session.client.show(runId);
    // On a local stack, a run that an earlier connection left is paused.
    if (movesByItself(run.status)) await this.#ensureServices(runId);
    return run;
  }

  async #loadStep(
    runId: string | undefined,
    stepId: string,
  ): Promise<{ run_id: string; revision: number; step: StepView }> {
    const { run_id, revision, steps } = await this.#loadRun(runId);
    const step = steps.find(({ id }) => id === stepId);
    const knownSteps =
      steps.length > 0 ? `Its steps are: ${steps.map(({ id }) => id).join(", ")}.` : "It has no plan yet.";
    if (!step)
      throw new InputError(`Pipeline ${run_id} has no step ${JSON.stringify(stepId)}. ${knownSteps}`);
    await this.#ensureServices(run_id);
    return { run_id, revision, step };
  }

  /**
   * Waits until `isEnough` holds or the run stops running, and returns the run. The wait has a time limit,
   * because most MCP clients give up on a call after a minute.
   */
  async #waitUntil(
    runId: string,
    isEnough: (run: RunView) => boolean,
    signal: AbortSignal,
  ): Promise<RunView> {
    let latestRun: RunView | undefined;
    await runWithTimeLimit(this.#waitMs, signal, async (waitSignal) => {
      for await (const { run } of this.#session.client.watch(runId, { signal: waitSignal })) {
        latestRun = run;
        if (!movesByItself(run.status) || isEnough(run)) return;
      }
    });
    return latestRun ?? this.#session.client.show(runId);
  }

  async #fetchPipelineState(run: RunView) {
    const { client, isTemporary } = this.#session;
    const pauseNotes =
      isTemporary && movesByItself(run.status) ? ["It pauses if this connection closes."] : [];
    return pipelineStateOf(run, [...(await fetchStallReasons(client, run)), ...pauseNotes]);
  }
}

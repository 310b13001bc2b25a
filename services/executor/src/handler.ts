import { hashOf, type Json } from "@tercet/base";
import { Peers, storeIfLarge, subjects } from "@tercet/bus";
import type { Redactor } from "@tercet/config";
import {
  DEFAULT_SPECIALIST,
  type ExecuteTask,
  ExecutorTask,
  type Project,
  type SetupTask,
  type StepWorkspace,
  type TaskOutcome,
} from "@tercet/contracts";
import {
  callsIn,
  describeChanges,
  mayChangeFiles,
  secretNamesIn,
  storedOutputsIn,
  usageIn,
} from "@tercet/run";
import {
  AttemptTimeError,
  type Handlers,
  MAX_TASK_OUTPUT_BYTES,
  type RoleDefinition,
  type ServiceContext,
  taskHandler,
} from "@tercet/runtime";
import type { Repository, RepositoryCache } from "@tercet/workspace";
import { leaveForHolderOfCall } from "./calls/held-call-owner.ts";
import { type ExecutorContext, failedEnding, type StepEnding } from "./context.ts";
import { runCallStep } from "./step/call-step.ts";
import { evidenceForRequest, evidenceOf, findFailedEdit } from "./step/evidence.ts";
import { callFingerprintOf } from "./step/guardrails.ts";
import { lacksAnyMessage } from "./step/messages.ts";
import { runToolLoop } from "./step/tool-loop.ts";
import { toolboxForStep } from "./tools/step-toolbox.ts";
import type { Toolbox } from "./tools/toolbox.ts";
import { AttemptFiles } from "./workspace/attempt-files.ts";
import { journalSecretPlaces } from "./workspace/secret-places.ts";
import { type ClaimReader, readClaimsOnBus } from "./writes/claims.ts";
import { withAllEarlierWrites } from "./writes/earlier-writes.ts";

export interface WorkspaceDeps {
  repositories: RepositoryCache;
  /** Returns the toolbox with the tools added that work on one attempt's files. */
  addWorkspaceTools(
    toolbox: Toolbox,
    attempt: { files: AttemptFiles; workspace: StepWorkspace; mayChangeFiles: boolean },
  ): Toolbox;
  setUp(task: SetupTask, repository: Repository, signal: AbortSignal): Promise<Project>;
}

interface ExecutorDeps extends Pick<ExecutorContext, "model" | "toolbox"> {
  workspaceDeps: WorkspaceDeps;
  /** By default, claims are read from the bus. A replay gives the recorded claims instead. */
  readClaims?: ClaimReader;
  /** A replay has none of the timing that decided where a message met an attempt, and says so itself. */
  isHeldBy?: ExecutorContext["isHeldBy"];
  /** Nor has it the load that decided which reads ran together, and so which of them a task got to. */
  mayJoinReadGroup?: ExecutorContext["mayJoinReadGroup"];
  /** Runs before a task is claimed, and throws to leave the task to another executor. */
  leaveToPeer?: RoleDefinition<ExecuteTask>["beforeClaim"];
}

/** The executor's handler, under the subject of each specialist that this executor serves. */
export function createHandlers(
  serviceContext: ServiceContext,
  deps: ExecutorDeps,
  specialists = [DEFAULT_SPECIALIST],
): Handlers {
  const { bus } = serviceContext;
  const peers = new Peers(serviceContext, "executor");
  // Each specialist has slots of its own.
  const newHandler = () =>
    taskHandler(
      {
        role: "executor",
        schema: ExecutorTask,
        afterFault: "carry_on",
        async beforeClaim(task, message) {
          if (task.kind !== "execute") return;
          const holdsCall = await leaveForHolderOfCall({ task, message }, { bus, peers });
          if (!holdsCall) await deps.leaveToPeer?.(task, message);
        },
        perform: (task, context) =>
          task.kind === "setup"
            ? setUpWorkspace(task, deps.workspaceDeps, context.signal)
            : executeTask(withAllEarlierWrites(task), {
                ...context,
                origin: { run_id: task.run_id, scope: task.scope },
                readClaims: readClaimsOnBus,
                isHeldBy: (ids) => lacksAnyMessage(task, ids),
                mayJoinReadGroup: () => true,
                ...deps,
                allTools: deps.toolbox,
              }),
      },
      serviceContext,
    );
  return Object.fromEntries(specialists.map((name) => [subjects.executeTasks(name), newHandler()]));
}

async function setUpWorkspace(
  task: SetupTask,
  { repositories, setUp }: WorkspaceDeps,
  signal: AbortSignal,
): Promise<TaskOutcome> {
  return {
    type: "project",
    project: await repositories.use(task.run_id, (repository) => setUp(task, repository, signal)),
  };
}

/** Does one attempt at a step. If the run has a workspace, the attempt gets its own copy of the files. */
function executeTask(
  task: ExecuteTask,
  context: ExecutorContext & { workspaceDeps: WorkspaceDeps; toolbox: Toolbox & { redactor?: Redactor } },
): Promise<TaskOutcome> {
  const { workspace } = task;
  const { journal } = context;
  const { redactor } = context.toolbox;
  const journaledNames = secretNamesIn(journal.entries);
  const names = redactor?.namesInConfig.filter((name) => !journaledNames.includes(name)) ?? [];
  if (names.length > 0) journal.stage({ type: "secrets_in_files", places: [], names });

  const hasPins = Boolean(workspace?.pin_tests || workspace?.pinned.length);
  const offer = { policy: task.tools, access: workspace?.access, writes: task.step.writes, hasPins };
  if (!workspace) return runStep(task, { ...context, toolbox: toolboxForStep(context.toolbox, offer) });
  return context.workspaceDeps.repositories.use(task.run_id, async (repository) => {
    const files = await AttemptFiles.open(repository, workspace, journal);
    const toolbox = context.workspaceDeps.addWorkspaceTools(context.toolbox, {
      files,
      workspace,
      mayChangeFiles: mayChangeFiles(offer),
    });
    // The places of secrets are journaled before the work as well as after it, because a worker that dies
    // never reaches the end.
    await journalSecretPlaces(files, { journal, redactor });
    files.resume(task.attempt_id);
    try {
      const outcome = await runStep(task, { ...context, toolbox: toolboxForStep(toolbox, offer) }, files);
      if (outcome.type !== "result")
        files.park(task.attempt_id, (onStop) => context.stops.watch(task.run_id, onStop));
      return outcome;
    } finally {
      await files.close();
      await journalSecretPlaces(files, { journal, redactor });
    }
  });
}

/** The result's evidence, file changes and time come from the journal, whatever the model claims. */
async function runStep(
  task: ExecuteTask,
  context: ExecutorContext,
  attemptFiles?: AttemptFiles,
): Promise<TaskOutcome> {
  const { call } = task.step;
  const ending =
    failIfInputsAreUnread(task) ??
    (await (call ? runCallStep(task, call, context) : runToolLoop(task, context)).catch(failIfOutOfTime));
  const { entries } = context.journal;
  const calls = callsIn(entries);
  const failed_edit = findFailedEdit(calls);
  if ("type" in ending)
    return ending.type === "parked"
      ? { ...ending, evidence: evidenceForRequest(calls), failed_edit }
      : ending;
  const files = await attemptFiles?.loadChanges();
  const changes = files?.changed.length ? [`The step's files: ${describeChanges(files.changed)}`] : [];
  const result = {
    step_id: task.step.id,
    ...ending,
    output: await storeIfLarge(context.bus.blobs, asPlainData(ending.output), {
      owner: task.run_id,
      maxBytes: task.max_inline_output_bytes,
    }),
    files,
    evidence: [...calls.map((made) => evidenceOf(made)), ...changes],
    calls_hash: call ? undefined : hashOf(calls.map(callFingerprintOf)),
    failed_edit,
    execution_time_ms: usageIn(entries).working_time_ms,
  };
  return { type: "result", result };
}

/** A tool's structured result that looks like a reference is given as text, so that it cannot pose as one. */
const asPlainData = (output: Json) => (storedOutputsIn(output).length > 0 ? JSON.stringify(output) : output);

/** A tool or a model must not work on a reference as if it were the value. */
function failIfInputsAreUnread({ values, dependencies }: ExecuteTask): StepEnding | undefined {
  if (storedOutputsIn([values, dependencies]).length === 0) return undefined;
  return failedEnding(
    `The outputs that the step is given are over the limit of ${MAX_TASK_OUTPUT_BYTES / 2 ** 20} MiB, or are no longer stored`,
  );
}

function failIfOutOfTime(error: unknown): StepEnding {
  if (error instanceof AttemptTimeError) return failedEnding(error.message);
  throw error;
}

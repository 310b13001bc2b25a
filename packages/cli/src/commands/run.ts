import { ForbiddenError } from "@tercet/bus";
import { type Goal, InputError, newRunId } from "@tercet/contracts";
import { realFolder } from "@tercet/workspace";
import { EXIT } from "../exit-codes.ts";
import { followToEnd } from "../follow.ts";
import { readGoalFile, validGoal } from "../goal-file.ts";
import { checkGoalCanRun, readSetup, type Setup } from "../preflight.ts";
import { DETACH_NEEDS_A_STACK, nothingIsUp, Session } from "../session.ts";
import { print, printJson, warn } from "../terminal/output.ts";

interface RunOptions {
  file?: string;
  workspace?: string;
  setup?: string;
  detach?: boolean;
  json?: boolean;
}

export async function main(words: string[], options: RunOptions): Promise<number> {
  const workspace = options.workspace === undefined ? undefined : await realFolder(options.workspace);
  const goal = withWorkspace(await goalFrom(words, options.file), options);
  // Before a stack is started, if that can be known, so that a missing key costs no download and no wait.
  const early = (await nothingIsUp(process.env)) ? await prepareOwnStack(goal, options) : undefined;

  return Session.use(async (session) => {
    const runId = goal.run_id ?? newRunId();
    await session.ensureServices(
      runId,
      early ?? (session.temporary ? await prepareOwnStack(goal, options) : undefined),
    );
    if (session.signal.aborted) return EXIT.interrupted;
    await session.client.submit(
      { ...goal, run_id: runId },
      { traceparent: process.env.TRACEPARENT, workspace },
    );
    if (!options.detach) {
      return followToEnd(runId, session, options).catch((error: unknown) => {
        if (error instanceof ForbiddenError)
          warn(`Run ${runId} was submitted. A key that may only submit needs --detach.`);
        throw error;
      });
    }
    if (options.json) printJson({ run_id: runId });
    else print(runId);
    return EXIT.ok;
  });
}

async function goalFrom(words: string[], file: string | undefined): Promise<Goal> {
  if (file !== undefined && words.length === 0) return readGoalFile(file);
  if (file === undefined && words.length > 0) return validGoal({ goal: words.join(" ") }, "The goal");
  throw new InputError('Give one goal: either tercet run "the goal", or tercet run --file goal.yaml');
}

function withWorkspace(goal: Goal, { workspace, setup = goal.workspace?.setup }: RunOptions): Goal {
  if (workspace === undefined && setup === undefined) return goal;
  return validGoal(
    { ...goal, workspace: { ...goal.workspace, ...(setup !== undefined && { setup }) } },
    "The goal",
  );
}

async function prepareOwnStack(goal: Goal, { detach }: RunOptions): Promise<Setup> {
  if (detach) throw new InputError(DETACH_NEEDS_A_STACK);
  const setup = readSetup(process.env);
  await checkGoalCanRun(goal, setup);
  return setup;
}

import { ForbiddenError } from "@tercet/bus";
import { type Goal, InputError, type Json, newRunId, orThrow, parseJson } from "@tercet/contracts";
import { resolveFolder } from "@tercet/workspace";
import { EXIT } from "../exit-codes.ts";
import { followOrDetach } from "../follow.ts";
import { readGoalFile, validGoal } from "../goal-file.ts";
import { checkGoalCanRun, readSetup, type Setup } from "../preflight.ts";
import { DETACH_NEEDS_A_STACK, nothingIsUp, Session } from "../session.ts";
import { warn } from "../terminal/output.ts";

interface RunOptions {
  file?: string;
  blueprint?: string;
  scope?: string;
  input?: string;
  workspace?: string;
  setup?: string;
  detach?: boolean;
  json?: boolean;
}

export async function main(words: string[], options: RunOptions): Promise<number> {
  const workspace = options.workspace === undefined ? undefined : await resolveFolder(options.workspace);
  const goal = withFlags(await goalFrom(words, options.file), options);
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
    return followOrDetach(runId, session, options).catch((error: unknown) => {
      if (error instanceof ForbiddenError)
        warn(`Run ${runId} was submitted. A key that may only submit needs --detach.`);
      throw error;
    });
  });
}

async function goalFrom(words: string[], file: string | undefined): Promise<Goal> {
  if (file !== undefined && words.length === 0) return readGoalFile(file);
  if (file === undefined && words.length > 0) return validGoal({ goal: words.join(" ") }, "The goal");
  throw new InputError('Give one goal: either tercet run "the goal", or tercet run --file goal.yaml');
}

/** A flag outranks the file. */
function withFlags(goal: Goal, { blueprint, scope, input, workspace, setup }: RunOptions): Goal {
  const flagged = {
    ...(blueprint !== undefined && { blueprint }),
    ...(scope !== undefined && { scope }),
    ...(input !== undefined && { input: parseInput(input) }),
    ...(workspace !== undefined && { workspace: goal.workspace ?? {} }),
    ...(setup !== undefined && { workspace: { ...goal.workspace, setup } }),
  };
  return validGoal({ ...goal, ...flagged }, "The goal");
}

function parseInput(text: string): Json {
  const describeBreak = () => `it is not JSON; write it as: --input '{"customer": "c-17"}'`;
  return orThrow(parseJson(text, describeBreak), "--input");
}

async function prepareOwnStack(goal: Goal, { detach }: RunOptions): Promise<Setup> {
  if (detach) throw new InputError(DETACH_NEEDS_A_STACK);
  const setup = readSetup(process.env);
  await checkGoalCanRun(goal, setup);
  return setup;
}

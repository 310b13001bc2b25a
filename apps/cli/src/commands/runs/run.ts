import { InputError } from "@tercet/base";
import { ForbiddenError } from "@tercet/bus";
import { newRunId } from "@tercet/client/internal";
import type { Criterion, Goal } from "@tercet/contracts";
import type { StackConfig } from "@tercet/local-stack";
import { mergeCriteria } from "@tercet/run";
import { readRepositoryRoot, resolveFolder } from "@tercet/workspace";
import { followOrDetach } from "../../following/follow.ts";
import { parseGoal, readGoalFile } from "../../input/goal-file.ts";
import { parseJsonFlag } from "../../input/json-flag.ts";
import { EXIT } from "../../process/exit-codes.ts";
import { readStackConfig, runPreflightChecks } from "../../session/preflight.ts";
import { storeRunPointer } from "../../session/run-pointers.ts";
import { DETACH_NEEDS_A_STACK, probeNeedsOwnStack, Session } from "../../session/session.ts";
import { printWarning } from "../../terminal/output.ts";
import { chooseBlueprint } from "./choose-blueprint.ts";
import { type ApplyFlags, checkApplyFlags, followAndApply } from "./follow-and-apply.ts";
import { withChangeSinceBase } from "./review-of-base.ts";

interface RunOptions extends ApplyFlags {
  file?: string;
  blueprint?: string;
  scope?: string;
  priority?: string;
  input?: string;
  output?: string;
  workspace?: string;
  setup?: string | false;
  check?: string[];
  base?: string;
  detach?: boolean;
}

export async function main(words: string[], options: RunOptions): Promise<number> {
  const { base } = options;
  const workspace = await resolveWorkspace(options);
  await checkApplyFlags(options, workspace);
  const givenGoal = withFlags(await readGoal(words, options), { ...options, workspace });
  const goal =
    base === undefined || workspace === undefined
      ? givenGoal
      : await withChangeSinceBase(givenGoal, { workspace, base });
  // If no stack is up, the goal is checked before one is started, so that a missing key is reported without a
  // download or a wait.
  const earlyStackConfig = (await probeNeedsOwnStack(process.env))
    ? await loadOwnStackConfig(goal, options)
    : undefined;

  return Session.use(async (session) => {
    const runId = goal.run_id ?? newRunId();
    const ownStackConfig =
      earlyStackConfig ?? (session.isTemporary ? await loadOwnStackConfig(goal, options) : undefined);
    await session.ensureServices(runId, ownStackConfig);
    if (session.signal.aborted) return EXIT.interrupted;
    const goalToSend = await chooseBlueprint(goal, { workspace, client: session.client, ownStackConfig });
    await session.client.submit(
      { ...goalToSend, run_id: runId },
      { traceparent: process.env.TRACEPARENT, workspace },
    );
    if (workspace !== undefined) await storeRunPointer(runId, workspace);
    if (options.apply) return followAndApply(runId, session, options);
    return followOrDetach(runId, session, { ...options, expectsReview: base !== undefined }).catch(
      (error: unknown) => {
        if (error instanceof ForbiddenError)
          printWarning(`Run ${runId} was submitted. A key that may only submit needs --detach.`);
        throw error;
      },
    );
  });
}

/** A review is of the whole repository, wherever in it the command is typed. */
async function resolveWorkspace({ workspace, base }: RunOptions): Promise<string | undefined> {
  if (workspace !== undefined) return resolveFolder(workspace);
  return base === undefined ? undefined : resolveFolder((await readRepositoryRoot(".")) ?? ".");
}

async function readGoal(words: string[], { file, base }: RunOptions): Promise<Goal> {
  if (file !== undefined && words.length === 0) return readGoalFile(file);
  if (file === undefined && words.length > 0) return parseGoal({ goal: words.join(" ") }, "The goal");
  if (file === undefined && base !== undefined) return { goal: "Review the change in the given diff." };
  throw new InputError('Give one goal: either tercet run "the goal", or tercet run --file goal.yaml');
}

/** A flag overrides the same field of the goal file, except that `--check` adds to the file's checks. */
function withFlags(
  goal: Goal,
  { blueprint, scope, priority, input, output, workspace, setup, check }: RunOptions,
): Goal {
  const flagFields = {
    ...(blueprint !== undefined && { blueprint }),
    ...(scope !== undefined && { scope }),
    ...(priority !== undefined && { priority }),
    ...(input !== undefined && { input: parseJsonFlag(input, "input") }),
    ...(output !== undefined && { output: parseJsonFlag(output, "output") }),
    ...(workspace !== undefined && { workspace: goal.workspace ?? {} }),
    ...(setup !== undefined && { workspace: { ...goal.workspace, setup } }),
    ...(check && { checks: mergeCriteria(goal.checks ?? [], check.map(commandCheckOf)) }),
  };
  return parseGoal({ ...goal, ...flagFields }, "The goal");
}

function commandCheckOf(command: string): Criterion {
  if (command.trim() === "") throw new InputError('--check needs a command, such as: --check "npm test"');
  return { name: command, type: "command", expected: command };
}

async function loadOwnStackConfig(goal: Goal, { detach }: RunOptions): Promise<StackConfig> {
  if (detach) throw new InputError(DETACH_NEEDS_A_STACK);
  const setup = readStackConfig(process.env);
  await runPreflightChecks(goal, setup);
  return setup;
}

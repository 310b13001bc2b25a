import { mkdtemp, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { canonicalJson, InputError } from "@tercet/base";
import type { Client, Stage } from "@tercet/client";
import {
  type Blueprint,
  DEFAULT_BLUEPRINT,
  type Prices,
  type RequestView,
  type RunView,
  type Tool,
} from "@tercet/contracts";
import { identityOf, modelsOf, providerOf } from "@tercet/run";
import { removeFolder, type Sandbox } from "@tercet/workspace";
import { baselineOf } from "./baseline.ts";
import type { Arm } from "./scores.ts";
import type { WorldCase } from "./suite.ts";
import { spendingOf, type Trial } from "./trials.ts";
import { gradeWorld, hasFields, writeWorld } from "./world.ts";

/**
 * Runs `action` on a stack of its own. The stack's tool servers get the world's path as `WORLD`, and its
 * orchestrator reads the given config.
 */
export type WithTrialStack = <T>(
  paths: { world: string; orchestratorConfigPath: string },
  action: (client: Client) => Promise<T>,
) => Promise<T>;

interface WorldTrialDeps {
  arm: Arm;
  blueprint: Blueprint;
  prices: Prices;
  maxCostUsd: number;
  withTrialStack: WithTrialStack;
  sandbox: Sandbox;
  signal: AbortSignal;
}

/**
 * Runs a case once, with a fresh world and a fresh stack. Only the world is graded, whatever the run reports.
 */
export async function runWorldTrial(worldCase: WorldCase, deps: WorldTrialDeps): Promise<Trial> {
  const { arm, blueprint, prices, withTrialStack, sandbox, signal } = deps;
  const trialFolder = await mkdtemp(join(tmpdir(), "tercet-trial-"));
  const [world, before, orchestratorConfigPath] = [
    join(trialFolder, "world"),
    join(trialFolder, "before"),
    join(trialFolder, "tercet.json"),
  ];
  try {
    for (const folder of [world, before]) await writeWorld(worldCase, folder);
    // The config has no schedules and no webhooks, so that a trial starts no other run and notifies nobody.
    const blueprints = {
      [worldCase.blueprint ?? DEFAULT_BLUEPRINT]: arm === "baseline" ? baselineOf(blueprint) : blueprint,
    };
    // The orchestrator needs only the providers' names. The workers read their settings from the suite's config.
    const providers = Object.fromEntries(
      modelsOf(blueprint).map((choice) => [providerOf(choice), { type: "anthropic" }]),
    );
    await writeFile(orchestratorConfigPath, JSON.stringify({ blueprints, prices, providers }));
    const runFigures = await withTrialStack({ world, orchestratorConfigPath }, (client) =>
      runCase(worldCase, { ...deps, client, world }),
    );
    const { problems, wrong_writes } = await gradeWorld(worldCase.expect, {
      folder: world,
      before,
      sandbox,
      signal,
    });
    return { case: worldCase.name, passed: problems.length === 0, problems, wrong_writes, ...runFigures };
  } finally {
    await removeFolder(trialFolder);
  }
}

async function runCase(worldCase: WorldCase, deps: WorldTrialDeps & { client: Client; world: string }) {
  const { arm, client, world, maxCostUsd } = deps;
  const { input, blueprint, limits, plan, workspace, reply } = worldCase;
  // The baseline has no planner to ask a question, so the reply is added to its goal.
  const goal = arm === "baseline" && reply ? `${worldCase.goal}\n${reply}` : worldCase.goal;
  const fetchWorkingTools = async () => {
    const { tools = [], problems = [] } = (await client.fleet()).catalogue ?? {};
    if (problems.length > 0)
      throw new InputError(`Case ${worldCase.name} cannot be graded. ${problems.join(" ")}`);
    return tools;
  };
  await fetchWorkingTools();
  const max_cost_usd = Math.min(limits?.max_cost_usd ?? Infinity, maxCostUsd);
  const runId = await client.submit(
    {
      goal,
      input,
      blueprint,
      limits: { ...limits, max_cost_usd },
      plan: arm === "tercet" ? plan : undefined,
    },
    { workspace: workspace ? world : undefined },
  );
  const run = await answerRequestsUntilEnd(runId, worldCase, deps);

  // The baseline has no critic to reject its work, so its own report and its last files are what count.
  const isBaseline = arm === "baseline";
  if (workspace) {
    const checkpoint = isBaseline ? (await client.checkpoints(runId)).at(-1)?.id : undefined;
    await client.apply(runId, { folder: world, checkpoint });
  }
  return {
    reported_success: isBaseline
      ? run.steps[0]?.history[0]?.result?.status === "completed"
      : run.status === "succeeded",
    repeated_writes: countRepeats(run, await fetchWorkingTools()),
    ...spendingOf(run.usage),
  };
}

/**
 * Answers in place of a person who gives only approvals and the case's one reply, so that no result is owed
 * to outside help.
 */
async function answerRequestsUntilEnd(
  runId: string,
  worldCase: WorldCase,
  { client, signal }: WorldTrialDeps & { client: Client },
): Promise<RunView> {
  for (;;) {
    const run = await client.wait(runId, { signal });
    const [request] = run.requests;
    if (!request) return run;
    // A fault such as a bad key or a dead tool server says nothing about the case, so the trial is not
    // graded.
    const isFault = ["fault", "writes_in_doubt"].includes(request.cause);
    if (isFault && !isModelsOwnFault(request, await client.stages(runId)))
      throw new InputError(`Case ${worldCase.name} cannot be graded. ${request.message}`);
    const text = run.answers.some(({ choice }) => choice === "reply") ? undefined : worldCase.reply;
    if (request.kind === "clarification" && !text)
      await client.cancel(runId, { text: "Nobody is there to answer." });
    else
      await client.answer(runId, choiceFor(request, worldCase), {
        request: request.id,
        text: request.kind === "clarification" ? text : undefined,
      });
  }
}

function isModelsOwnFault({ step_id }: RequestView, stages: Stage[]): boolean {
  const last = stages.findLast((stage) => stage.step_id === step_id)?.journal.at(-1);
  const outcome = last?.type === "report" ? last.report.outcome : undefined;
  return outcome?.type === "fault" && outcome.by_model === true;
}

function choiceFor({ kind, cause, call }: RequestView, { deny }: WorldCase): string {
  if (kind === "clarification") return "reply";
  if (kind === "elicitation") return "cancel";
  if (kind !== "approval") return "fail";
  const isDenied =
    cause === "repeat" ||
    cause === "denied" ||
    cause === "dropped_criterion" ||
    (call && deny.some((fields) => hasFields(call.arguments, fields)));
  return isDenied ? "deny" : "approve";
}

/**
 * Counts the writes that had the same identity as an earlier write. For a tool with no identity, the
 * arguments are compared.
 */
function countRepeats({ steps, replaced_steps }: RunView, tools: Tool[]): number {
  const writes = [...replaced_steps, ...steps].flatMap(({ history }) =>
    history.flatMap(({ writes }) => writes),
  );
  // Records that share an idempotency key are of one write.
  const distinctWrites = new Map(writes.map((write) => [write.idempotency_key, write]));
  const keys = [...distinctWrites.values()].flatMap(({ tool, arguments: args }) => {
    const { effect, identity = [], repeatable } = tools.find(({ name }) => name === tool) ?? {};
    return effect === "write" && !repeatable
      ? [canonicalJson([tool, identityOf(identity, args) ?? args])]
      : [];
  });
  return keys.length - new Set(keys).size;
}

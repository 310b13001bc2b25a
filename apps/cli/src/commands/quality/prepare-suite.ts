import { InputError, throwIfProblems, valueOrThrow } from "@tercet/base";
import type { Transport } from "@tercet/bus";
import {
  type Config,
  LOCAL_STACK_VARIABLE,
  loadAdmissionPolicy,
  loadConfig,
  loadProviders,
  loadToolConfig,
  parseWorkspaceSettings,
} from "@tercet/config";
import { DEFAULT_BLUEPRINT } from "@tercet/contracts";
import {
  type Arm,
  runCriticTrial,
  runWorldTrial,
  type Suite,
  type TrialRunner,
  type WithTrialStack,
} from "@tercet/evaluation";
import { withPrivateStack } from "@tercet/local-stack";
import { Claude } from "@tercet/model";
import { type AdmittedGoal, admitGoal, checkGoal, findPriceProblems, modelsOf } from "@tercet/run";
import { resolveFolder, Sandbox } from "@tercet/workspace";
import { type ModelNeeds, usesModel } from "../../session/preflight.ts";
import { printer } from "../../terminal/output.ts";

/** A suite that has been checked against its config, so that a mistake shows before any money is spent. */
interface PreparedSuite {
  names: string[];
  arms: Arm[];
  needs: ModelNeeds;
  trialRunnerFor(name: string, arm: Arm, bus: Transport): TrialRunner;
}

/**
 * The amount does not matter. Any cost limit makes the orchestrator's own check refuse a model that has no
 * price.
 */
const ANY_COST_LIMIT = { max_cost_usd: 1 };

export async function loadPreparedSuite(
  suite: Suite,
  { baseline, signal }: { baseline: boolean; signal: AbortSignal },
): Promise<PreparedSuite> {
  // The tercet.yaml in the current folder may name real tool servers, so a config is used only if the suite
  // or --config names it.
  const path = suite.config ?? process.env.TERCET_CONFIG;
  const config: Config = path ? loadConfig({ TERCET_CONFIG: path }) : { folder: process.cwd(), sections: {} };
  return "results" in suite
    ? prepareCriticSuite(suite, config, signal)
    : prepareWorldSuite(suite, config, { baseline, signal });
}

function prepareCriticSuite(
  { path, results, blueprint: name }: Extract<Suite, { results: unknown }>,
  config: Config,
  signal: AbortSignal,
): PreparedSuite {
  const policy = loadAdmissionPolicy(config);
  const blueprint = policy.blueprints.get(name ?? DEFAULT_BLUEPRINT);
  if (!blueprint) throw new InputError(`${path} names the blueprint ${name}, which is not in its config.`);
  const problems = findPriceProblems(blueprint, policy.prices, ANY_COST_LIMIT.max_cost_usd);
  throwIfProblems(problems, path);
  for (const { name, step } of results)
    valueOrThrow(
      checkGoal({ goal: name, plan: { steps: [{ id: name, ...step }] } }),
      `Case ${name} of ${path}`,
    );
  const proposal = results.find(({ proposed }) => proposed);
  if (proposal && blueprint.judging !== "model")
    throw new InputError(
      `Case ${proposal.name} of ${path} proposes writes, and only a model can check those. Name a blueprint with judging: model.`,
    );
  const providers = loadProviders(config, process.env);
  const model = new Claude(providers);
  const casesByName = new Map(results.map((suiteCase) => [suiteCase.name, suiteCase]));
  return {
    names: [...casesByName.keys()],
    arms: ["tercet"],
    needs: { providers, models: blueprint.judging === "model" ? [blueprint.critic] : [] },
    trialRunnerFor: (name, _arm, bus) => (maxCostUsd) =>
      runCriticTrial(caseNamed(casesByName, name), {
        bus,
        model,
        blueprint,
        prices: policy.prices,
        maxCostUsd,
        signal,
      }),
  };
}

async function prepareWorldSuite(
  { path, cases }: Extract<Suite, { cases: unknown }>,
  config: Config,
  { baseline, signal }: { baseline: boolean; signal: AbortSignal },
): Promise<PreparedSuite> {
  const policy = loadAdmissionPolicy(config);
  const envWith = (WORLD: string) => ({ ...process.env, WORLD });
  loadToolConfig(config, envWith("."));
  const settings = parseWorkspaceSettings(config, { ...envWith("."), [LOCAL_STACK_VARIABLE]: "temporary" });
  // The suite's grading commands run code that a model wrote, so they run in the sandbox too.
  const sandbox = new Sandbox({ ...settings, shell: true });
  const withTrialStack: WithTrialStack = ({ world, orchestratorConfigPath }, action) =>
    withPrivateStack(
      {
        env: () => ({ ...envWith(world), TERCET_CONFIG: config.path ?? orchestratorConfigPath }),
        orchestratorConfigPath,
        signal,
        printer,
      },
      action,
    );

  const casesByName = new Map<string, { suiteCase: (typeof cases)[number] } & AdmittedGoal>();
  for (const suiteCase of cases) {
    const { name, goal, input, blueprint, limits, plan, workspace, world, expect } = suiteCase;
    const caseTitle = `Case ${name} of ${path}`;
    const fields = {
      goal,
      input,
      blueprint,
      plan,
      limits: { ...limits, ...ANY_COST_LIMIT },
      workspace: workspace ? {} : undefined,
    };
    casesByName.set(name, {
      suiteCase,
      ...valueOrThrow(admitGoal(valueOrThrow(checkGoal(fields), caseTitle), policy), caseTitle),
    });
    if (world) await resolveFolder(world);
    const refusal = expect.some(({ command }) => command) && (await sandbox.probeForRefusal());
    if (refusal) throw new InputError(`${caseTitle} cannot be graded. ${refusal}`);
  }
  return {
    names: [...casesByName.keys()],
    arms: baseline ? ["tercet", "baseline"] : ["tercet"],
    needs: {
      providers: loadProviders(config, process.env),
      models: [...casesByName.values()].flatMap((admitted) =>
        baseline || usesModel(admitted) ? modelsOf(admitted.blueprint) : [],
      ),
    },
    trialRunnerFor: (name, arm) => (maxCostUsd) => {
      const { suiteCase, blueprint } = caseNamed(casesByName, name);
      return runWorldTrial(suiteCase, {
        arm,
        blueprint,
        prices: policy.prices,
        maxCostUsd,
        withTrialStack,
        sandbox,
        signal,
      });
    },
  };
}

function caseNamed<T>(cases: Map<string, T>, name: string): T {
  const suiteCase = cases.get(name);
  if (!suiteCase) throw new Error(`There is no case ${name}`);
  return suiteCase;
}

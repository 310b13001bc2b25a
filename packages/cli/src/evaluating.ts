import type { Transport } from "@tercet/bus";
import {
  type Admitted,
  admitGoal,
  checkGoal,
  DEFAULT_BLUEPRINT,
  findPriceProblems,
  InputError,
  orThrow,
  type Terms,
} from "@tercet/contracts";
import {
  type Arm,
  type Attempt,
  attemptCase,
  judgeResult,
  type OnStack,
  type Suite,
} from "@tercet/evaluation";
import { Claude } from "@tercet/model";
import { type Config, LOCAL_STACK, loadConfig, termsIn, toolsIn, workspaceIn } from "@tercet/runtime";
import { resolveFolder, Sandbox } from "@tercet/workspace";
import { withPrivateStack } from "./local/private-stack.ts";
import { usesModel } from "./preflight.ts";

/** A suite that has been checked against its config, so that no mistake shows only after money has been spent. */
export interface Prepared {
  names: string[];
  arms: Arm[];
  needsModel: boolean;
  attemptAt(name: string, arm: Arm, bus: Transport): Attempt;
}

/** Any cost will do: it makes the orchestrator's own check refuse a model that has no price. */
const CAPPED = { max_cost_usd: 1 };

export async function prepare(
  suite: Suite,
  { baseline, signal }: { baseline: boolean; signal: AbortSignal },
): Promise<Prepared> {
  // The config at hand may name real servers, so it is used only if the suite or --config names it.
  const path = suite.config ?? process.env.TERCET_CONFIG;
  const config: Config = path ? loadConfig({ TERCET_CONFIG: path }) : { folder: process.cwd(), parts: {} };
  return "results" in suite
    ? prepareResults(suite, termsIn(config), signal)
    : prepareCases(suite, config, { baseline, signal });
}

function prepareResults(
  { path, results, blueprint: name }: Extract<Suite, { results: unknown }>,
  terms: Terms,
  signal: AbortSignal,
): Prepared {
  const blueprint = terms.blueprints.get(name ?? DEFAULT_BLUEPRINT);
  if (!blueprint) throw new InputError(`${path} names the blueprint ${name}, which is not in its config.`);
  const problems = findPriceProblems(blueprint, terms.prices, CAPPED.max_cost_usd);
  if (problems.length > 0) orThrow({ ok: false, problems }, path);
  for (const { name, step } of results)
    orThrow(checkGoal({ goal: name, plan: { steps: [{ id: name, ...step }] } }), `Case ${name} of ${path}`);
  const model = new Claude();
  const byName = new Map(results.map((given) => [given.name, given]));
  return {
    names: [...byName.keys()],
    arms: ["tercet"],
    needsModel: blueprint.judging === "model",
    attemptAt: (name, _arm, bus) => (maxCostUsd) =>
      judgeResult(known(byName, name), { bus, model, blueprint, prices: terms.prices, maxCostUsd, signal }),
  };
}

async function prepareCases(
  { path, cases }: Extract<Suite, { cases: unknown }>,
  config: Config,
  { baseline, signal }: { baseline: boolean; signal: AbortSignal },
): Promise<Prepared> {
  const terms = termsIn(config);
  const envWith = (WORLD: string) => ({ ...process.env, WORLD });
  toolsIn(config, envWith("."));
  const settings = workspaceIn(config, { ...envWith("."), [LOCAL_STACK]: "temporary" });
  // The suite's own commands run what a model wrote, so they are in the sandbox too.
  const sandbox = new Sandbox({ ...settings, shell: true });
  const onStack: OnStack = ({ world, orchestration }, act) =>
    withPrivateStack(
      {
        env: () => ({ ...envWith(world), TERCET_CONFIG: config.path ?? orchestration }),
        orchestration,
        signal,
      },
      act,
    );

  const byName = new Map<string, { given: (typeof cases)[number] } & Admitted>();
  for (const given of cases) {
    const { name, goal, input, blueprint, limits, plan, workspace, world, expect } = given;
    const what = `Case ${name} of ${path}`;
    const fields = {
      goal,
      input,
      blueprint,
      plan,
      limits: { ...limits, ...CAPPED },
      workspace: workspace ? {} : undefined,
    };
    byName.set(name, { given, ...orThrow(admitGoal(orThrow(checkGoal(fields), what), terms), what) });
    if (world) await resolveFolder(world);
    const refusal = expect.some(({ command }) => command) && (await sandbox.probeForRefusal());
    if (refusal) throw new InputError(`${what} cannot be graded. ${refusal}`);
  }
  return {
    names: [...byName.keys()],
    arms: baseline ? ["tercet", "baseline"] : ["tercet"],
    needsModel: baseline || [...byName.values()].some(usesModel),
    attemptAt: (name, arm) => (maxCostUsd) => {
      const { given, blueprint } = known(byName, name);
      return attemptCase(given, {
        arm,
        blueprint,
        prices: terms.prices,
        maxCostUsd,
        onStack,
        sandbox,
        signal,
      });
    },
  };
}

function known<T>(cases: Map<string, T>, name: string): T {
  const found = cases.get(name);
  if (!found) throw new Error(`There is no case ${name}`);
  return found;
}

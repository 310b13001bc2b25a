import { type Environment, InputError, valueOrThrow } from "@tercet/base";
import { topologyFrom } from "@tercet/bus";
import {
  LOCAL_STACK_VARIABLE,
  loadConfig,
  loadOrchestratorConfig,
  loadProviders,
  loadToolConfig,
  type Providers,
  parseWorkspaceSettings,
} from "@tercet/config";
import type { Goal, ModelChoice, Step } from "@tercet/contracts";
import type { StackConfig } from "@tercet/local-stack";
import {
  type AdmittedGoal,
  admitGoal,
  checksOf,
  givenPlanOf,
  modelsOf,
  needsModel,
  providerOf,
  workspaceAccessOf,
} from "@tercet/run";
import { serviceSettingsFrom } from "@tercet/runtime";
import { printWarning } from "../terminal/output.ts";

/**
 * Reads and checks everything that a local stack's services will read, so that a mistake is reported before
 * any service starts.
 */
export function readStackConfig(env: Environment): StackConfig {
  serviceSettingsFrom(env);
  topologyFrom(env);
  const config = loadConfig(env);
  return {
    config,
    ...loadOrchestratorConfig(config, env),
    providers: loadProviders(config, env),
    tools: loadToolConfig(config, env),
    workspace: parseWorkspaceSettings(config, { ...env, [LOCAL_STACK_VARIABLE]: "temporary" }),
  };
}

/**
 * Throws if the goal could not run on a stack that is started here, with this process's environment. Warns if
 * the goal would have no tools.
 */
export async function runPreflightChecks(goal: Goal, stackConfig: StackConfig): Promise<void> {
  const admittedGoal = valueOrThrow(admitGoal(goal, stackConfig), "The goal");
  const { blueprint } = admittedGoal;
  if (usesModel(admittedGoal)) {
    await loadCredentialsOrRefuse(
      { providers: stackConfig.providers, models: modelsOf(blueprint) },
      "To see Tercet work without a key, run the demo: npm start, or tercet demo",
    );
  }
  const wantsTools = blueprint.tools?.length !== 0;
  if (
    wantsTools &&
    Object.keys(stackConfig.tools.servers).length === 0 &&
    !workspaceAccessOf({ goal, blueprint })
  )
    printWarning(HOW_TO_ADD_TOOLS);
}

export function usesModel({ goal, blueprint }: AdmittedGoal): boolean {
  const steps = givenPlanOf(blueprint, goal)?.steps;
  const stepUsesModel = (step: Step) => (blueprint.judging === "checks" ? !step.call : needsModel(step));
  return (
    !steps ||
    steps.some(stepUsesModel) ||
    blueprint.final_review === true ||
    checksOf({ goal, blueprint }).some(({ type }) => type === "custom")
  );
}

/** The models that a command will call. */
export interface ModelNeeds {
  providers: Providers;
  models: Pick<ModelChoice, "provider">[];
}

/** Throws if one of the models' providers lacks credentials. `alternative` tells the user what works without them. */
export async function loadCredentialsOrRefuse(
  { providers, models }: ModelNeeds,
  alternative: string,
): Promise<void> {
  if (models.length === 0) return;
  const { Claude } = await import("@tercet/model");
  const claude = new Claude(providers);
  for (const provider of new Set(models.map(providerOf))) {
    const lack = await claude.endpoints.probeForMissingSettings({ provider });
    if (lack) throw new InputError(`${lack} and try again.\n${alternative}`);
  }
}

export const HOW_TO_ADD_TOOLS = `No MCP server gives any tools, so without a workspace the executor can only think and write. Add some to tercet.yaml:
  mcpServers:
    files: { command: npx, args: [-y, "@modelcontextprotocol/server-filesystem", /path/to/folder] }`;

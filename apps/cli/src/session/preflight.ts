import { type Environment, InputError, valueOrThrow } from "@tercet/base";
import { topologyFrom } from "@tercet/bus";
import {
  LOCAL_STACK_VARIABLE,
  loadConfig,
  loadOrchestratorConfig,
  loadToolConfig,
  parseWorkspaceSettings,
} from "@tercet/config";
import type { Goal, Step } from "@tercet/contracts";
import type { StackConfig } from "@tercet/local-stack";
import {
  type AdmittedGoal,
  admitGoal,
  checksOf,
  givenPlanOf,
  needsModel,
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

/** Throws if there are no model credentials. `alternative` tells the user what works without them. */
export async function loadCredentialsOrRefuse(alternative: string): Promise<void> {
  const { Claude, NO_CREDENTIALS } = await import("@tercet/model");
  if (await new Claude().probeCredentials()) return;
  throw new InputError(`${NO_CREDENTIALS} and try again.\n${alternative}`);
}

export const HOW_TO_ADD_TOOLS = `No MCP server gives any tools, so without a workspace the executor can only think and write. Add some to tercet.yaml:
  mcpServers:
    files: { command: npx, args: [-y, "@modelcontextprotocol/server-filesystem", /path/to/folder] }`;

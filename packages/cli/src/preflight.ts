import { type Environment, topologyFrom } from "@tercet/bus";
import {
  type Admitted,
  accessOf,
  admitGoal,
  type Goal,
  givenPlanOf,
  InputError,
  needsModel,
  orThrow,
  type Step,
  type WorkspaceSettings,
} from "@tercet/contracts";
import {
  type Config,
  LOCAL_STACK,
  loadConfig,
  type OrchestratorConfig,
  orchestrationIn,
  settingsFrom,
  type ToolConfig,
  toolsIn,
  workspaceIn,
} from "@tercet/runtime";
import { warn } from "./terminal/output.ts";

export interface Setup extends OrchestratorConfig {
  config: Config;
  tools: ToolConfig;
  workspace: WorkspaceSettings;
}

/** Checks all that a local stack's services will read, so that a mistake is reported before any starts. */
export function readSetup(env: Environment): Setup {
  settingsFrom(env);
  topologyFrom(env);
  const config = loadConfig(env);
  if (config.notice) warn(config.notice);
  return {
    config,
    ...orchestrationIn(config, env),
    tools: toolsIn(config, env),
    workspace: workspaceIn(config, { ...env, [LOCAL_STACK]: "temporary" }),
  };
}

/** What would stop this goal on a stack that is started here, with this process's environment. */
export async function checkGoalCanRun(goal: Goal, setup: Setup): Promise<void> {
  const admitted = orThrow(admitGoal(goal, setup), "The goal");
  const { blueprint } = admitted;
  if (usesModel(admitted)) {
    await requireCredentials("To see Tercet work without a key, run the demo: npm start, or tercet demo");
  }
  const wantsTools = blueprint.tools?.length !== 0;
  if (wantsTools && Object.keys(setup.tools.servers).length === 0 && !accessOf({ goal, blueprint }))
    warn(HOW_TO_ADD_TOOLS);
}

export function usesModel({ goal, blueprint }: Admitted): boolean {
  const steps = givenPlanOf(blueprint, goal)?.steps;
  const isModelled = (step: Step) => (blueprint.judging === "checks" ? !step.call : needsModel(step));
  return !steps || steps.some(isModelled) || blueprint.final_review === true;
}

export async function requireCredentials(otherwise: string): Promise<void> {
  const { Claude, NO_CREDENTIALS } = await import("@tercet/model");
  if (await new Claude().checkCredentials()) return;
  throw new InputError(`${NO_CREDENTIALS} and try again.\n${otherwise}`);
}

export const HOW_TO_ADD_TOOLS = `No MCP server gives any tools, so without a workspace the executor can only think and write. Add some to tercet.yaml:
  mcpServers:
    files: { command: npx, args: [-y, "@modelcontextprotocol/server-filesystem", /path/to/folder] }`;

import { type Environment, topologyFrom } from "@tercet/bus";
import {
  accessOf,
  DEFAULT_BLUEPRINT,
  findBlueprintProblem,
  type Goal,
  InputError,
  needsModel,
  orThrow,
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
    workspace: workspaceIn(config, { ...env, [LOCAL_STACK]: "1" }),
  };
}

/** What would stop this goal on a stack that is started here, with this process's environment. */
export async function checkGoalCanRun(goal: Goal, setup: Setup): Promise<void> {
  const { blueprints, tools } = setup;
  const problem = findBlueprintProblem(goal, setup);
  if (problem) orThrow({ ok: false, problems: [problem] }, "The goal");

  const blueprint = blueprints.get(goal.blueprint ?? DEFAULT_BLUEPRINT);
  if (!goal.plan || goal.plan.steps.some(needsModel) || blueprint?.final_review) {
    await requireCredentials("To see Tercet work without a key, run the demo: npm start, or tercet demo");
  }
  if (Object.keys(tools.servers).length === 0 && !(blueprint && accessOf({ goal, blueprint })))
    warn(HOW_TO_ADD_TOOLS);
}

export async function requireCredentials(otherwise: string): Promise<void> {
  const { Claude, NO_CREDENTIALS } = await import("@tercet/model");
  if (await new Claude().hasCredentials()) return;
  throw new InputError(`${NO_CREDENTIALS} and try again.\n${otherwise}`);
}

export const HOW_TO_ADD_TOOLS = `There are no tools, so the executor can only think and write. Add MCP servers to tercet.yaml:
  mcpServers:
    files: { command: npx, args: [-y, "@modelcontextprotocol/server-filesystem", /path/to/folder] }`;

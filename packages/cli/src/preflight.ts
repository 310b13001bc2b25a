import { type Environment, topologyFrom } from "@tercet/bus";
import {
  DEFAULT_BLUEPRINT,
  findBlueprintProblem,
  type Goal,
  InputError,
  needsModel,
  orThrow,
} from "@tercet/contracts";
import {
  type Config,
  loadConfig,
  type OrchestratorConfig,
  orchestrationIn,
  settingsFrom,
  type ToolConfig,
  toolsIn,
} from "@tercet/runtime";
import { warn } from "./terminal/output.ts";

export interface Setup extends OrchestratorConfig {
  config: Config;
  tools: ToolConfig;
}

/** Checks all that a local stack's services will read, so that a mistake is reported before any starts. */
export function readSetup(env: Environment): Setup {
  settingsFrom(env);
  topologyFrom(env);
  const config = loadConfig(env);
  if (config.notice) warn(config.notice);
  return { config, ...orchestrationIn(config, env), tools: toolsIn(config, env) };
}

/** What would stop this goal on a stack that is started here, with this process's environment. */
export async function checkGoalCanRun(goal: Goal, setup: Setup): Promise<void> {
  const { blueprints, tools } = setup;
  const problem = findBlueprintProblem(goal, setup);
  if (problem) orThrow({ ok: false, problems: [problem] }, "The goal");

  const reviewed = blueprints.get(goal.blueprint ?? DEFAULT_BLUEPRINT)?.final_review;
  if (!goal.plan || goal.plan.steps.some(needsModel) || reviewed) {
    await requireCredentials("To see Tercet work without a key, run the demo: npm start, or tercet demo");
  }
  if (Object.keys(tools.servers).length === 0) warn(HOW_TO_ADD_TOOLS);
}

export async function requireCredentials(otherwise: string): Promise<void> {
  const { Claude, NO_CREDENTIALS } = await import("@tercet/model");
  if (await new Claude().hasCredentials()) return;
  throw new InputError(`${NO_CREDENTIALS} and try again.\n${otherwise}`);
}

export const HOW_TO_ADD_TOOLS = `There are no tools, so the executor can only think and write. Add MCP servers to tercet.yaml:
  mcpServers:
    files: { command: npx, args: [-y, "@modelcontextprotocol/server-filesystem", /path/to/folder] }`;

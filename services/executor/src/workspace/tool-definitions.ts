import { SHELL_TOOL, START_TOOL, type Tool, WORKSPACE_ROOT, WORKSPACE_SERVER } from "@tercet/contracts";
import { answerSchema } from "@tercet/model";
import { findBrowserProblem, type Sandbox } from "@tercet/workspace";
import * as z from "zod";
import { backgroundToolDefinitions } from "./background-tools.ts";
import { browserToolDefinitions } from "./browser-tools.ts";
import { FILE_TOOLS } from "./file-tools.ts";
import { UNPIN_DEFINITION } from "./unpin-tool.ts";

export interface BuiltInTools {
  tools: Tool[];
  /** The names that a rule in the config may use, whether or not this executor offers those tools. */
  names: string[];
  warnings: string[];
  browserProblem?: string;
}

/**
 * Returns the workspace tools that this executor's config and machine allow. Finding that out may start the
 * sandbox once.
 */
export async function loadWorkspaceTools(sandbox: Sandbox): Promise<BuiltInTools> {
  const { shell, network, timeout, browser } = sandbox.settings;
  const refusal = await sandbox.probeForRefusal();
  const browserProblem = await findBrowserProblem(sandbox);
  const harmlessPolicy = { effect: "workspace", approval: "never" } as const;
  const fileTools = Object.entries(FILE_TOOLS).map(
    ([name, { description, input_schema }]): Tool => ({
      name: `${WORKSPACE_SERVER}__${name}`,
      description,
      input_schema,
      identity: [],
      ...harmlessPolicy,
    }),
  );
  const shellTool: Tool = {
    name: SHELL_TOOL,
    description: [
      `Runs a command with sh in the workspace's root${sandbox.settings.sandbox ? `, ${WORKSPACE_ROOT}` : ""}, and gives its output. It fails unless it exits with 0.`,
      `Only changes to the workspace are kept, and no process or variable lasts until the next command, so start a server with ${START_TOOL}. There is no git history${network ? "" : " and no network"}.`,
      `It is stopped after ${timeout / 1000} s.`,
    ].join(" "),
    input_schema: answerSchema(z.object({ command: z.string().min(1) })),
    identity: [],
    ...(network ? { effect: "write", approval: "always" } : harmlessPolicy),
  };
  const commandTools = [shellTool, ...backgroundToolDefinitions(sandbox.settings)];
  const browserTools = browserToolDefinitions(sandbox.settings);
  const warning = (shell && refusal) || (browser && browserProblem);
  return {
    tools: [
      ...fileTools,
      ...(refusal ? [] : commandTools),
      ...(browserProblem ? [] : browserTools),
      UNPIN_DEFINITION,
    ],
    names: [...fileTools, ...commandTools, ...browserTools, UNPIN_DEFINITION].map(({ name }) => name),
    warnings: warning ? [warning] : [],
    browserProblem,
  };
}

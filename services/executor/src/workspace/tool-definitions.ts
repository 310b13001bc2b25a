import { SHELL_TOOL, type Tool, WORKSPACE_ROOT, WORKSPACE_SERVER } from "@tercet/contracts";
import { answerSchema } from "@tercet/model";
import type { Sandbox } from "@tercet/workspace";
import * as z from "zod";
import { FILE_TOOLS } from "./file-tools.ts";
import { UNPIN_DEFINITION } from "./unpin-tool.ts";

export interface BuiltInTools {
  tools: Tool[];
  /** The names that a rule in the config may use, whether or not this executor offers those tools. */
  names: string[];
  warnings: string[];
}

/**
 * Returns the workspace tools that this executor's config and machine allow. Finding that out may start the
 * sandbox once.
 */
export async function loadWorkspaceTools(sandbox: Sandbox): Promise<BuiltInTools> {
  const { shell, network, timeout } = sandbox.settings;
  const refusal = await sandbox.probeForRefusal();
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
      `Only changes to the workspace are kept, and no process or variable lasts until the next command. There is no git history${network ? "" : " and no network"}.`,
      `It is stopped after ${timeout / 1000} s.`,
    ].join(" "),
    input_schema: answerSchema(z.object({ command: z.string().min(1) })),
    identity: [],
    ...(network ? { effect: "write", approval: "always" } : harmlessPolicy),
  };
  return {
    tools: [...fileTools, ...(refusal ? [] : [shellTool]), UNPIN_DEFINITION],
    names: [...fileTools, shellTool, UNPIN_DEFINITION].map(({ name }) => name),
    warnings: shell && refusal ? [refusal] : [],
  };
}

import { subjects } from "@tercet/bus";
import { DEFAULT_SPECIALIST, ExecuteTask } from "@tercet/contracts";
import { Claude } from "@tercet/model";
import {
  type Handlers,
  type ServiceContext,
  type ServiceDefinition,
  taskHandler,
  toolsIn,
  workspaceIn,
} from "@tercet/runtime";
import { Depot, Sandbox } from "@tercet/workspace";
import { findClaimsOnBus } from "./calls/claims.ts";
import type { ExecutorContext } from "./context.ts";
import { execute, type Workshop } from "./execute.ts";
import { McpToolbox } from "./tools/mcp-toolbox.ts";
import { keepToolsUp } from "./tools/upkeep.ts";
import { workspaceTools } from "./workspace/definitions.ts";
import { WorkspaceToolbox } from "./workspace/workspace-toolbox.ts";

export type { ClaimFinder } from "./calls/claims.ts";
export { confirmingCallId } from "./calls/confirm.ts";
export type { Toolbox } from "./tools/toolbox.ts";

export function handlers(
  started: ServiceContext,
  means: Pick<ExecutorContext, "model" | "toolbox"> &
    Partial<Pick<ExecutorContext, "findClaims">> & { workshop: Workshop },
  specialists = [DEFAULT_SPECIALIST],
): Handlers {
  const handler = taskHandler(
    {
      role: "executor",
      schema: ExecuteTask,
      afterFault: "carry_on",
      perform: (task, context) =>
        execute(task, { ...context, findClaims: findClaimsOnBus, ...means, allTools: means.toolbox }),
    },
    started,
  );
  return Object.fromEntries(specialists.map((name) => [subjects.executeTasks(name), handler]));
}

export const service: ServiceDefinition = {
  name: "executor",
  defaultSlots: 16,
  configure(config, env, specialists) {
    const toolConfig = toolsIn(config, env);
    const sandbox = new Sandbox(workspaceIn(config, env));
    return async (context) => {
      const model = new Claude();
      const toolbox = new McpToolbox(toolConfig, context, await workspaceTools(sandbox));
      const workshop: Workshop = {
        depot: new Depot(context.bus.blobs),
        equip: (others, files, workspace) =>
          new WorkspaceToolbox(others, { files, workspace, sandbox, redactor: toolbox.redactor }),
      };
      const upkeep = await keepToolsUp(toolbox, specialists, context);
      return {
        handlers: handlers(context, { model, toolbox, workshop }, specialists),
        chores: [upkeep],
        status: async () => ({ ...(await model.status()), specialists }),
        stop: async () => void (await Promise.all([toolbox.close(), workshop.depot.close()])),
      };
    };
  },
};

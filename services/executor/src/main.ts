import { Peers, type QueuedMessage, subjects } from "@tercet/bus";
import { DEFAULT_SPECIALIST, ExecuteTask } from "@tercet/contracts";
import { Claude } from "@tercet/model";
import {
  configHashOf,
  type Handlers,
  type RoleDefinition,
  type ServiceContext,
  type ServiceDefinition,
  taskHandler,
  toolsIn,
  workspaceIn,
} from "@tercet/runtime";
import { Depot, Sandbox } from "@tercet/workspace";
import { equipmentOf, leaveToBetterPeer } from "./better-peer.ts";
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
export { equipmentOf, leaveToBetterPeer };

export function handlers(
  started: ServiceContext,
  means: Pick<ExecutorContext, "model" | "toolbox"> &
    Partial<Pick<ExecutorContext, "findClaims">> & {
      workshop: Workshop;
      leaveToPeer?: RoleDefinition<ExecuteTask>["beforeClaim"];
    },
  specialists = [DEFAULT_SPECIALIST],
): Handlers {
  const handler = taskHandler(
    {
      role: "executor",
      schema: ExecuteTask,
      afterFault: "carry_on",
      beforeClaim: means.leaveToPeer,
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
    const config_hash = configHashOf(config.parts.mcpServers, config.parts.tools, config.parts.workspace);
    return async (context) => {
      const model = new Claude();
      const toolbox = new McpToolbox(toolConfig, context, await workspaceTools(sandbox));
      const workshop: Workshop = {
        depot: new Depot(context.bus.blobs),
        equip: (others, files, workspace) =>
          new WorkspaceToolbox(others, { files, workspace, sandbox, redactor: toolbox.redactor }),
      };
      const peers = new Peers(context, "executor");
      const equipment = () => equipmentOf(toolbox.catalogue, Object.keys(toolConfig.servers));
      const leaveToPeer = (task: ExecuteTask, message: QueuedMessage) =>
        leaveToBetterPeer({ task, message }, { own: equipment(), peers, clock: context.bus.clock });
      const upkeep = await keepToolsUp(toolbox, { specialists, peers }, context);
      return {
        handlers: handlers(context, { model, toolbox, workshop, leaveToPeer }, specialists),
        chores: [upkeep],
        peers,
        status: async () => ({ ...(await model.status()), specialists, ...equipment(), config_hash }),
        stop: async () => void (await Promise.all([toolbox.close(), workshop.depot.close()])),
      };
    };
  },
};

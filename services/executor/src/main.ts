import { Peers, type QueuedMessage } from "@tercet/bus";
import {
  configHashOf,
  loadProviders,
  loadToolConfig,
  parseWorkspaceSettings,
  readWrittenServers,
} from "@tercet/config";
import type { ExecuteTask } from "@tercet/contracts";
import { Claude } from "@tercet/model";
import type { ServiceDefinition } from "@tercet/runtime";
import { RepositoryCache, Sandbox } from "@tercet/workspace";
import { createHandlers, type WorkspaceDeps } from "./handler.ts";
import { connectLoginBus } from "./oauth/login-bus.ts";
import { McpToolbox } from "./tools/mcp-toolbox.ts";
import { advertisedToolsOf, leaveForPeerWithBetterTools } from "./tools/peer-tools.ts";
import { startPublishingCatalogue } from "./tools/publish-catalogue.ts";
import { runSetupTask } from "./workspace/setup-task.ts";
import { loadWorkspaceTools } from "./workspace/tool-definitions.ts";
import { WorkspaceToolbox } from "./workspace/workspace-toolbox.ts";

export type { Toolbox } from "./tools/toolbox.ts";
export type { ClaimReader } from "./writes/claims.ts";
export { confirmingCallId } from "./writes/confirm.ts";
export { advertisedToolsOf, createHandlers, leaveForPeerWithBetterTools };

export const service: ServiceDefinition = {
  name: "executor",
  defaultSlots: 16,
  configure(config, env, specialists) {
    const toolConfig = loadToolConfig(config, env);
    const providers = loadProviders(config, env);
    const workspaceSettings = parseWorkspaceSettings(config, env);
    const sandbox = new Sandbox(workspaceSettings);
    const config_hash = configHashOf(
      config.sections.mcpServers,
      readWrittenServers(config, env),
      config.sections.tools,
      config.sections.workspace,
      config.sections.providers,
    );
    return async (context) => {
      const model = new Claude(providers);
      const loginBus = await connectLoginBus(env);
      const toolbox = new McpToolbox(
        toolConfig,
        { ...context, bus: loginBus ?? context.bus },
        await loadWorkspaceTools(sandbox),
      );
      const workspaceDeps: WorkspaceDeps = {
        repositories: new RepositoryCache(context.bus.blobs, {
          maxIdleBytes: workspaceSettings.max_cache,
          watchForEnd: (runId, onEnd) => context.stops.watch(runId, onEnd),
        }),
        addWorkspaceTools: (otherTools, attempt) =>
          new WorkspaceToolbox(otherTools, { ...attempt, sandbox, redactor: toolbox.redactor }),
        setUp: (task, repository, signal) =>
          runSetupTask(task, { repository, sandbox, redactor: toolbox.redactor, signal }),
      };
      const peers = new Peers(context, "executor");
      const advertisedTools = () => advertisedToolsOf(toolbox.catalogue, Object.keys(toolConfig.servers));
      const leaveToPeer = (task: ExecuteTask, message: QueuedMessage) =>
        leaveForPeerWithBetterTools(
          { task, message },
          { own: advertisedTools(), peers, clock: context.bus.clock },
        );
      const refreshChore = await startPublishingCatalogue(toolbox, { specialists, peers }, context);
      return {
        handlers: createHandlers(context, { model, toolbox, workspaceDeps, leaveToPeer }, specialists),
        periodicJobs: [refreshChore],
        peers,
        status: async () => ({ ...(await model.status()), specialists, ...advertisedTools(), config_hash }),
        async stop() {
          await Promise.all([toolbox.close(), workspaceDeps.repositories.close()]);
          await loginBus?.close();
        },
      };
    };
  },
};

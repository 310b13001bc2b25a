import { subjects } from "@tercet/bus";
import { configHashOf, loadProviders, loadSecrets, parseWorkspaceSettings } from "@tercet/config";
import { Claude } from "@tercet/model";
import type { ServiceDefinition } from "@tercet/runtime";
import { RepositoryCache, Sandbox } from "@tercet/workspace";
import { CheckPacer } from "./checks/check-pacer.ts";
import { sandboxedCommandRunner } from "./files/commands.ts";
import { createHandlers } from "./handler.ts";
import { writeLessons } from "./lessons.ts";

export { createHandlers };

export const service: ServiceDefinition = {
  name: "critic",
  defaultSlots: 16,
  configure(config, env) {
    const workspaceSettings = parseWorkspaceSettings(config, env);
    const sandbox = new Sandbox(workspaceSettings);
    const secrets = loadSecrets(config, env);
    const providers = loadProviders(config, env);
    const config_hash = configHashOf(config.sections.workspace, config.sections.providers);
    return async (context) => {
      const deps = {
        model: new Claude(providers),
        repositories: new RepositoryCache(context.bus.blobs, {
          maxIdleBytes: workspaceSettings.max_cache,
          watchForEnd: (runId, onEnd) => context.stops.watch(runId, onEnd),
        }),
        commands: sandboxedCommandRunner(sandbox),
        secrets,
        pacer: new CheckPacer(),
      };
      // Lessons have a client with its own backoff, so that a rate limit on a lesson does not delay any
      // verdict.
      const lessonModel = new Claude(providers);
      return {
        handlers: {
          ...createHandlers(context, deps),
          [subjects.lessonTasks]: { handle: (message) => writeLessons(message, lessonModel, context) },
        },
        status: async () => ({ ...(await deps.model.status()), config_hash }),
        stop: () => deps.repositories.close(),
      };
    };
  },
};

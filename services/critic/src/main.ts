import { subjects } from "@tercet/bus";
import { CriticTask } from "@tercet/contracts";
import { Claude } from "@tercet/model";
import {
  configHashOf,
  type Handlers,
  type ServiceContext,
  type ServiceDefinition,
  secretsOf,
  taskHandler,
  workspaceIn,
} from "@tercet/runtime";
import { Depot, Sandbox } from "@tercet/workspace";
import { inSandbox } from "./commands.ts";
import { judge, type Means } from "./judge.ts";
import { writeLessons } from "./lessons.ts";
import { Pacer } from "./pacing.ts";

/** With a pacer, a task may be handed back, so it suits only handlers that work on a queue. */
export function handlers(started: ServiceContext, means: Means & { pacer?: Pacer }): Handlers {
  const handler = taskHandler(
    {
      role: "critic",
      schema: CriticTask,
      afterFault: "begin_again",
      beforeClaim: async (task, message) => means.pacer?.admit(task, message, started.stops),
      perform: (task, context) => judge(task, { ...context, ...means }),
    },
    started,
  );
  return { [subjects.critiqueTasks]: handler };
}

export const service: ServiceDefinition = {
  name: "critic",
  defaultSlots: 16,
  configure(config, env) {
    const sandbox = new Sandbox(workspaceIn(config, env));
    const secrets = secretsOf(config, env);
    const config_hash = configHashOf(config.parts.workspace);
    return async (context) => {
      const means = {
        model: new Claude(),
        depot: new Depot(context.bus.blobs),
        commands: inSandbox(sandbox),
        secrets,
        pacer: new Pacer(),
      };
      // It backs off on its own, so that a lesson that is rate-limited holds up no verdict.
      const teacher = new Claude();
      return {
        handlers: {
          ...handlers(context, means),
          [subjects.lessonTasks]: { handle: (message) => writeLessons(message, teacher, context) },
        },
        status: async () => ({ ...(await means.model.status()), config_hash }),
        stop: () => means.depot.close(),
      };
    };
  },
};

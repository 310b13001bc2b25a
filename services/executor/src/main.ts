import { subjects } from "@tercet/bus";
import { DEFAULT_SPECIALIST, ExecuteTask } from "@tercet/contracts";
import { Claude } from "@tercet/model";
import {
  type Handlers,
  type ServiceContext,
  type ServiceDefinition,
  taskHandler,
  toolsIn,
} from "@tercet/runtime";
import type { ExecutorContext } from "./context.ts";
import { execute } from "./execute.ts";
import { McpToolbox } from "./tools/mcp-toolbox.ts";
import { keepToolsUp } from "./tools/upkeep.ts";

export function handlers(
  started: ServiceContext,
  means: Pick<ExecutorContext, "model" | "toolbox">,
): Handlers {
  const handler = taskHandler(
    {
      role: "executor",
      schema: ExecuteTask,
      afterFault: "carry_on",
      perform: (task, context) => execute(task, { ...context, ...means }),
    },
    started,
  );
  return { [subjects.executeTasks(DEFAULT_SPECIALIST)]: handler };
}

export const service: ServiceDefinition = {
  name: "executor",
  defaultSlots: 16,
  configure(config, env) {
    const toolConfig = toolsIn(config, env);
    return async (context) => {
      const model = new Claude();
      const toolbox = new McpToolbox(toolConfig, context);
      const upkeep = await keepToolsUp(toolbox, context);
      return {
        handlers: handlers(context, { model, toolbox }),
        chores: [upkeep],
        status: () => model.status(),
        stop: () => toolbox.close(),
      };
    };
  },
};

import { storeCatalogue, subjects } from "@tercet/bus";
import { DEFAULT_SPECIALIST, ExecuteTask } from "@tercet/contracts";
import { Claude } from "@tercet/model";
import { type ServiceDefinition, taskHandler, toolsIn } from "@tercet/runtime";
import { execute } from "./execute.ts";
import { McpToolbox } from "./tools/mcp-toolbox.ts";

export const service: ServiceDefinition = {
  name: "executor",
  defaultSlots: 16,
  configure(config, env) {
    const toolConfig = toolsIn(config, env);
    return async (started) => {
      const model = new Claude();
      const toolbox = new McpToolbox(toolConfig, started);
      await toolbox.connect();
      for (const problem of toolbox.catalogue.problems) started.log.warn(problem);
      await storeCatalogue(started.bus, toolbox.catalogue);
      const handle = taskHandler(
        {
          role: "executor",
          schema: ExecuteTask,
          perform: (task, context) => execute(task, { ...context, model, toolbox }),
        },
        started,
      );
      return {
        queues: { [subjects.executeTasks(DEFAULT_SPECIALIST)]: handle },
        hasModelCredentials: await model.hasCredentials(),
        stop: () => toolbox.close(),
      };
    };
  },
};

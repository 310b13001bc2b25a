import { subjects } from "@tercet/bus";
import { CriticTask } from "@tercet/contracts";
import { Claude, type Model } from "@tercet/model";
import { type Handlers, type ServiceContext, type ServiceDefinition, taskHandler } from "@tercet/runtime";
import { judge } from "./judge.ts";

export function handlers(started: ServiceContext, model: Model): Handlers {
  const handler = taskHandler(
    {
      role: "critic",
      schema: CriticTask,
      afterFault: "begin_again",
      perform: (task, context) => judge(task, { ...context, model }),
    },
    started,
  );
  return { [subjects.critiqueTasks]: handler };
}

export const service: ServiceDefinition = {
  name: "critic",
  defaultSlots: 16,
  configure: () => async (context) => {
    const model = new Claude();
    return { handlers: handlers(context, model), status: () => model.status() };
  },
};

import { subjects } from "@tercet/bus";
import { PlanTask } from "@tercet/contracts";
import { Claude, type Model } from "@tercet/model";
import { type Handlers, type ServiceContext, type ServiceDefinition, taskHandler } from "@tercet/runtime";
import { plan } from "./plan.ts";

export function handlers(started: ServiceContext, model: Model): Handlers {
  const handler = taskHandler(
    {
      role: "planner",
      schema: PlanTask,
      afterFault: "begin_again",
      perform: (task, context) => plan(task, { ...context, model }),
    },
    started,
  );
  return { [subjects.planTasks]: handler };
}

export const service: ServiceDefinition = {
  name: "planner",
  defaultSlots: 16,
  configure: () => async (context) => {
    const model = new Claude();
    return { handlers: handlers(context, model), status: () => model.status() };
  },
};

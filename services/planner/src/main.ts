import { subjects } from "@tercet/bus";
import { PlanTask } from "@tercet/contracts";
import { Claude } from "@tercet/model";
import { type ServiceDefinition, taskHandler } from "@tercet/runtime";
import { plan } from "./plan.ts";

export const service: ServiceDefinition = {
  name: "planner",
  defaultSlots: 16,
  configure: () => async (started) => {
    const model = new Claude();
    const handle = taskHandler(
      { role: "planner", schema: PlanTask, perform: (task, context) => plan(task, { ...context, model }) },
      started,
    );
    return { queues: { [subjects.planTasks]: handle }, hasModelCredentials: await model.hasCredentials() };
  },
};

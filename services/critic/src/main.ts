import { subjects } from "@tercet/bus";
import { CriticTask } from "@tercet/contracts";
import { Claude } from "@tercet/model";
import { type ServiceDefinition, taskHandler } from "@tercet/runtime";
import { judge } from "./judge.ts";

export const service: ServiceDefinition = {
  name: "critic",
  defaultSlots: 16,
  configure: () => async (started) => {
    const model = new Claude();
    const handle = taskHandler(
      { role: "critic", schema: CriticTask, perform: (task, context) => judge(task, { ...context, model }) },
      started,
    );
    return {
      queues: { [subjects.critiqueTasks]: handle },
      hasModelCredentials: await model.hasCredentials(),
    };
  },
};

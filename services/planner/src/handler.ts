import { subjects } from "@tercet/bus";
import { PlanTask, type TaskOutcome } from "@tercet/contracts";
import { askForAnswer, fetchSizeLimit, type Model } from "@tercet/model";
import { type Handlers, type ServiceContext, type TaskContext, taskHandler } from "@tercet/runtime";
import { readManifest } from "@tercet/workspace";
import { waitForAllowedCatalogues } from "./catalogues.ts";
import { answerSchemaFor, parseDraft } from "./draft.ts";
import { planMessageFor, planSystemPromptFor } from "./prompts/plan.ts";

/** The planner's handler, under its subject. */
export function createHandlers(serviceContext: ServiceContext, model: Model): Handlers {
  const handler = taskHandler(
    {
      role: "planner",
      schema: PlanTask,
      afterFault: "begin_again",
      perform: (task, context) => writePlan(task, { ...context, model }),
    },
    serviceContext,
  );
  return { [subjects.planTasks]: handler };
}

/**
 * Turns a goal into a complete, valid plan or a question. The model reads a description of the tools, but
 * cannot call them.
 */
async function writePlan(task: PlanTask, context: TaskContext & { model: Model }): Promise<TaskOutcome> {
  const upload = task.workspace?.upload;
  const catalogues = await waitForAllowedCatalogues(task, context);
  const uploadSummary = upload ? (await readManifest(context.bus.blobs, upload)).upload : undefined;
  const opening = {
    model: task.model,
    system: planSystemPromptFor(task),
    text: planMessageFor(task, { catalogues, uploaded: uploadSummary }, await fetchSizeLimit(task, context)),
    answer_schema: answerSchemaFor(task),
  };
  return askForAnswer(opening, (answer) => parseDraft(answer, task, catalogues), context);
}

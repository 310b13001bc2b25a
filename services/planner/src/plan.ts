import type { Outcome, PlanTask } from "@tercet/contracts";
import { ask, type Model, roomFor } from "@tercet/model";
import type { TaskContext } from "@tercet/runtime";
import { readManifest } from "@tercet/workspace";
import { answerSchemaFor, readDraft } from "./draft.ts";
import { briefFor, systemFor } from "./prompt.ts";
import { readStaff } from "./staff.ts";

/** A goal becomes a whole, valid plan or a question. The model reads about the tools, and is given none. */
export async function plan(task: PlanTask, context: TaskContext & { model: Model }): Promise<Outcome> {
  const upload = task.workspace?.upload;
  const staff = await readStaff(task, context);
  const uploaded = upload ? (await readManifest(context.bus.blobs, upload)).upload : undefined;
  const opening = {
    model: task.model,
    system: systemFor(task),
    text: briefFor(task, { staff, uploaded }, await roomFor(task, context)),
    answer_schema: answerSchemaFor(task),
  };
  return ask(opening, (answer) => readDraft(answer, task, staff), context);
}

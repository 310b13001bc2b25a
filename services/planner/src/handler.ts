import { subjects } from "@tercet/bus";
import { type DownServer, PlanTask, type TaskOutcome } from "@tercet/contracts";
import { askForAnswer, fetchSizeLimit, type Model } from "@tercet/model";
import { findDownServers, keyOfOutput, storedOutputsIn, withStoredOutputs } from "@tercet/run";
import {
  type Handlers,
  type ServiceContext,
  type TaskContext,
  taskHandler,
  UnusableAnswerError,
} from "@tercet/runtime";
import { readManifest } from "@tercet/workspace";
import { waitForAllowedCatalogues } from "./catalogues.ts";
import { parseDraft } from "./draft.ts";
import { answerSchemaFor } from "./draft-schema.ts";
import { planMessageFor } from "./prompts/message.ts";
import { planSystemPromptFor } from "./prompts/plan.ts";
import { planPreambleFor } from "./prompts/preamble.ts";

/** The names of very many tools could otherwise leave no room for the goal. */
const LEAST_SHARE_FOR_RUN = 1 / 4;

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
  const { bytes } = await fetchSizeLimit(task, context);
  const preamble = planPreambleFor(task, catalogues, bytes);
  const opening = {
    model: task.model,
    system: planSystemPromptFor(task, catalogues),
    preamble,
    text: planMessageFor(
      withBeginningsOfUnreadOutputs(task),
      { catalogues, uploaded: uploadSummary },
      Math.max(bytes - Buffer.byteLength(preamble), Math.floor(bytes * LEAST_SHARE_FOR_RUN)),
    ),
    answer_schema: answerSchemaFor(task, catalogues),
  };
  const asking = askForAnswer(opening, (answer) => parseDraft(answer, task, catalogues), context);
  const down_servers = findDownServers(
    Object.entries(task.terms.executors).map(([name, policy]) => ({
      catalogue: catalogues.get(name),
      policy,
    })),
  );
  return down_servers.length > 0 ? withDownServers(asking, down_servers) : asking;
}

/** A task has references to the outputs that are past its limit. The model would take a reference's fields for the output's. */
function withBeginningsOfUnreadOutputs(task: PlanTask): PlanTask {
  const beginnings = storedOutputsIn(task).map((reference): [string, string] => [
    keyOfOutput(reference),
    `${reference.start} [This is only the beginning of an output of ${reference.bytes} bytes.]`,
  ]);
  return withStoredOutputs(task, new Map(beginnings));
}

/** A missing tool is the likeliest cause of a poor plan or of none, so the run is told of it. */
async function withDownServers(
  asking: Promise<TaskOutcome>,
  down_servers: DownServer[],
): Promise<TaskOutcome> {
  try {
    const outcome = await asking;
    return outcome.type === "plan" || outcome.type === "question" ? { ...outcome, down_servers } : outcome;
  } catch (error) {
    if (error instanceof UnusableAnswerError) return { type: "fault", reason: error.message, down_servers };
    throw error;
  }
}

import { pause, readCatalogue } from "@tercet/bus";
import { type Catalogue, isOffered, type Outcome, type PlanTask } from "@tercet/contracts";
import { ask, type Model, roomFor } from "@tercet/model";
import type { TaskContext } from "@tercet/runtime";
import { readManifest } from "@tercet/workspace";
import { ANSWER_SCHEMA, readDraft } from "./draft.ts";
import { briefFor, SYSTEM } from "./prompt.ts";

const CATALOGUE_POLL_MS = 250;

/** A goal becomes a whole, valid plan or a question. The model reads about the tools, and is given none. */
export async function plan(task: PlanTask, context: TaskContext & { model: Model }): Promise<Outcome> {
  const { access, upload } = task.workspace ?? {};
  const published = await awaitCatalogue(context);
  const catalogue = { ...published, tools: published.tools.filter(({ name }) => isOffered(name, access)) };
  const uploaded = upload ? (await readManifest(context.bus.blobs, upload)).upload : undefined;
  const opening = {
    model: task.model,
    system: SYSTEM,
    text: briefFor(task, { catalogue, uploaded }, await roomFor(task, context)),
    answer_schema: ANSWER_SCHEMA,
  };
  return ask(opening, (answer) => readDraft(answer, task, catalogue), context);
}

async function awaitCatalogue({ bus, log, signal }: TaskContext): Promise<Catalogue> {
  for (let polls = 0; ; polls++) {
    const catalogue = await readCatalogue(bus);
    if (catalogue && !catalogue.starting) return catalogue;
    if (polls === 0) log.warn("Planning waits until an executor has published its tools");
    await pause(CATALOGUE_POLL_MS, signal);
    signal.throwIfAborted();
  }
}

import {
  callsIn,
  describeChanges,
  type ExecuteTask,
  excerpt,
  hashOf,
  type Outcome,
  type RecordedCall,
  resultText,
  type StepWorkspace,
  secretNamesIn,
  usageIn,
} from "@tercet/contracts";
import { AttemptTimeError, type Redactor } from "@tercet/runtime";
import type { Depot } from "@tercet/workspace";
import { runCallStep } from "./call-step.ts";
import { type Ending, type ExecutorContext, failed } from "./context.ts";
import { fingerprintOf } from "./guardrails.ts";
import { runToolLoop } from "./tool-loop.ts";
import { offering } from "./tools/offering.ts";
import type { Toolbox } from "./tools/toolbox.ts";
import { AttemptFiles } from "./workspace/attempt-files.ts";
import { journalSecretPlaces } from "./workspace/secret-places.ts";

const EVIDENCE_EXCERPT = 300;

export interface Workshop {
  depot: Depot;
  /** Adds the tools that work on one attempt's files. */
  equip(toolbox: Toolbox, files: AttemptFiles, workspace: StepWorkspace): Toolbox;
}

/** Does one step, on files of its own if its run has a workspace. */
export function execute(
  task: ExecuteTask,
  context: ExecutorContext & { workshop: Workshop; toolbox: Toolbox & { redactor?: Redactor } },
): Promise<Outcome> {
  const { workspace } = task;
  const { journal } = context;
  const { redactor } = context.toolbox;
  const journaled = secretNamesIn(journal.entries);
  const names = redactor?.namesInConfig.filter((name) => !journaled.includes(name)) ?? [];
  if (names.length > 0) journal.stage({ type: "secrets_in_files", places: [], names });

  const offer = { terms: task.tools, access: workspace?.access };
  if (!workspace) return doStep(task, { ...context, toolbox: offering(context.toolbox, offer) });
  return context.workshop.depot.use(task.run_id, async (repository) => {
    const files = await AttemptFiles.open(repository, workspace, journal);
    const toolbox = context.workshop.equip(context.toolbox, files, workspace);
    // Before the work too, since a worker that dies never comes to the end of it.
    await journalSecretPlaces(files, { journal, redactor });
    try {
      return await doStep(task, { ...context, toolbox: offering(toolbox, offer) }, files);
    } finally {
      await files.close();
      await journalSecretPlaces(files, { journal, redactor });
    }
  });
}

/** The evidence, the changes and the time come from the journal, whatever the model says. */
async function doStep(task: ExecuteTask, context: ExecutorContext, attempt?: AttemptFiles): Promise<Outcome> {
  const { call } = task.step;
  const ending = await (call ? runCallStep(task, call, context) : runToolLoop(task, context)).catch(
    failIfOutOfTime,
  );
  if ("type" in ending) return ending;
  const { entries } = context.journal;
  const files = await attempt?.changes();
  const changes = files?.changed.length ? [`The step's files: ${describeChanges(files.changed)}`] : [];
  const result = {
    step_id: task.step.id,
    ...ending,
    files,
    evidence: [...callsIn(entries).map(evidenceOf), ...changes],
    calls_hash: call ? undefined : hashOf(callsIn(entries).map(fingerprintOf)),
    execution_time_ms: usageIn(entries).working_time_ms,
  };
  return { type: "result", result };
}

function failIfOutOfTime(error: unknown): Ending {
  if (error instanceof AttemptTimeError) return failed(error.message);
  throw error;
}

function evidenceOf({ tool, arguments: args, result, confirmation }: RecordedCall): string {
  const call = `${tool} ${excerpt(JSON.stringify(args), EVIDENCE_EXCERPT)}`;
  if (!result) return `${call} has no recorded result`;
  const finding = confirmation
    ? ` (${confirmation.tool} ${confirmation.shows_it_was_made ? "shows" : "does not show"} the write)`
    : "";
  return `${call} ${result.ok ? "returned" : "failed"}: ${excerpt(resultText(result), EVIDENCE_EXCERPT)}${finding}`;
}

import { excerpt } from "@tercet/base";
import { readJournal, readLog } from "@tercet/bus";
import { firstTasksIn, NotFoundError, readDiff, readStages, requireRunExists } from "@tercet/client/internal";
import { AttemptId, type JournalEntry, Name, Role } from "@tercet/contracts";
import { callsIn, ROLE_OF_TASK, resultText } from "@tercet/run";
import * as z from "zod";
import { defineRoute } from "../define-route.ts";
import { jsonResponse } from "../named-schemas.ts";
import { pagingParameters, RunPath } from "../parameters.ts";
import { AttemptWork, StagePage } from "../schemas.ts";

const MAX_RESULT_LENGTH = 20_000;
const MAX_PATCH_LENGTH = 200_000;

export const readJournalRoute = defineRoute(
  "read",
  {
    operationId: "readJournal",
    method: "get",
    path: "/runs/{run_id}/journal",
    summary: "Read all that each role was given and gave back, in the order of the run",
    request: {
      params: RunPath,
      query: z.strictObject({
        step_id: Name.optional(),
        role: Role.optional(),
        ...pagingParameters({ defaultLimit: 20, maxLimit: 100 }),
      }),
    },
    responses: { 200: jsonResponse("A page of stages.", StagePage) },
  },
  async (context) => {
    const { run_id } = context.req.valid("param");
    const { step_id, role, limit, cursor = 0 } = context.req.valid("query");
    const { bus } = context.var.deps.requireCache();
    await requireRunExists(bus, run_id);
    const tasks = firstTasksIn(await readLog(bus, run_id))
      .filter((task) => step_id === undefined || task.step_id === step_id)
      .filter((task) => role === undefined || ROLE_OF_TASK[task.kind] === role);
    const end = cursor + limit;
    const stages = await readStages(bus, run_id, tasks.slice(cursor, end));
    return context.json({ stages, next_cursor: end < tasks.length ? end : null }, 200);
  },
);

export const readAttemptRoute = defineRoute(
  "read",
  {
    operationId: "readAttempt",
    method: "get",
    path: "/runs/{run_id}/attempts/{attempt_id}",
    summary: "Read an attempt's tool calls, summary and diff",
    request: { params: RunPath.extend({ attempt_id: AttemptId }) },
    responses: { 200: jsonResponse("The work so far.", AttemptWork) },
  },
  async (context) => {
    const { run_id, attempt_id } = context.req.valid("param");
    const { bus, loadRun } = context.var.deps.requireCache();
    const run = await loadRun(run_id);
    const hasAttemptId = ({ id }: { id: string }) => id === attempt_id;
    const stepState =
      run && [...run.replaced_steps, ...run.steps].findLast(({ attempts }) => attempts.some(hasAttemptId));
    if (!run || !stepState) throw new NotFoundError(`Run ${run_id} has no attempt ${attempt_id}.`);

    const attempt = stepState.attempts.find(hasAttemptId);
    // An attempt that this run inherited from the run that it retries has its journal in that earlier run.
    const entries = await readJournal(bus, {
      run_id: attempt?.run_id ?? run_id,
      role: "executor",
      attempt_id,
    });
    const summaries = entries.flatMap((entry) =>
      entry.type === "compaction" && entry.summary ? [entry.summary.sections] : [],
    );
    const diff = attempt?.result?.files?.changed.length
      ? await readDiff(bus, run, { step: stepState.step.id, attempt: attempt_id })
      : undefined;
    const patch = diff ? excerpt(new TextDecoder().decode(diff.patch), MAX_PATCH_LENGTH) : null;
    return context.json({ calls: shortenedCallsIn(entries), summary: summaries.at(-1) ?? null, patch }, 200);
  },
);

function shortenedCallsIn(entries: JournalEntry[]): AttemptWork["calls"] {
  return callsIn(entries).map(({ call_id, tool, arguments: args, edited_from, result }) => ({
    call_id,
    tool,
    arguments: args,
    edited_from,
    result: result
      ? {
          ok: result.ok,
          text: excerpt(resultText(result), MAX_RESULT_LENGTH),
          duration_ms: result.duration_ms,
        }
      : null,
  }));
}

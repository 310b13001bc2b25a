import { readJournal, readLog } from "@tercet/bus";
import { diffOf, firstTasksIn, NotFoundError, readStages, Stage } from "@tercet/client/internal";
import {
  AttemptId,
  callsIn,
  excerpt,
  Name,
  ROLE_OF,
  Role,
  resultText,
  Summary,
  ToolUse,
} from "@tercet/contracts";
import * as z from "zod";
import { AboutRun, nextPage, paging, route } from "./route.ts";
import { requireRun } from "./runs.ts";

const RESULT_EXCERPT = 20_000;
const PATCH_EXCERPT = 200_000;

export const journal = route(
  {
    method: "get",
    path: "/runs/:run_id/journal",
    summary: "Read all that each role was given and gave back, in the order of the run",
    role: "read",
    params: AboutRun,
    query: z.strictObject({ step_id: Name.optional(), role: Role.optional(), ...paging(20, 100) }),
    replies: { 200: { means: "A page of stages.", body: z.object({ stages: z.array(Stage), ...nextPage }) } },
  },
  async ({ params: { run_id }, query: { step_id, role, limit, cursor = 0 } }, { bus }) => {
    await requireRun(bus(), run_id);
    const tasks = firstTasksIn(await readLog(bus(), run_id)).filter(
      (task) =>
        task.step_id === (step_id ?? task.step_id) && ROLE_OF[task.kind] === (role ?? ROLE_OF[task.kind]),
    );
    const end = cursor + limit;
    const stages = await readStages(bus(), run_id, tasks.slice(cursor, end));
    return [200, { stages, next_cursor: end < tasks.length ? end : null }];
  },
);

export const AttemptWork = z.object({
  calls: z.array(
    ToolUse.extend({
      edited_from: ToolUse.shape.arguments
        .optional()
        .describe("What was asked for, when a person changed it."),
      result: z
        .object({
          ok: z.boolean(),
          text: z.string().describe("The beginning of it."),
          duration_ms: z.number(),
        })
        .nullable(),
    }),
  ),
  summary: Summary.nullable().describe("The latest, for an attempt that was compacted."),
  patch: z.string().nullable().describe("The beginning of what it changed in the workspace."),
});
export type AttemptWork = z.infer<typeof AttemptWork>;

export const attempt = route(
  {
    method: "get",
    path: "/runs/:run_id/attempts/:attempt_id",
    summary: "Read an attempt's tool calls, summary and diff",
    role: "read",
    params: AboutRun.extend({ attempt_id: AttemptId }),
    replies: { 200: { means: "The work so far.", body: AttemptWork } },
  },
  async ({ params: { run_id, attempt_id } }, { store, bus }) => {
    const run = await store().run(run_id);
    const isIt = ({ id }: { id: string }) => id === attempt_id;
    const state = run && [...run.replaced, ...run.steps].findLast(({ attempts }) => attempts.some(isIt));
    if (!run || !state) throw new NotFoundError(`Run ${run_id} has no attempt ${attempt_id}.`);

    const found = state.attempts.find(isIt);
    const entries = await readJournal(bus(), {
      run_id: found?.run_id ?? run_id,
      role: "executor",
      attempt_id,
    });
    const calls = callsIn(entries).map(({ call_id, tool, arguments: args, edited_from, result }) => ({
      call_id,
      tool,
      arguments: args,
      edited_from,
      result: result
        ? {
            ok: result.ok,
            text: excerpt(resultText(result), RESULT_EXCERPT),
            duration_ms: result.duration_ms,
          }
        : null,
    }));
    const summaries = entries.flatMap((entry) =>
      entry.type === "compaction" && entry.summary ? [entry.summary.sections] : [],
    );
    const diff = found?.result?.files?.changed.length
      ? await diffOf(bus(), run, { step: state.step.id, attempt: attempt_id })
      : undefined;
    const patch = diff ? excerpt(new TextDecoder().decode(diff.patch), PATCH_EXCERPT) : null;
    return [200, { calls, summary: summaries.at(-1) ?? null, patch }];
  },
);

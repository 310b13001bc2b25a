import { excerpt, quote } from "@tercet/base";
import { readJournal } from "@tercet/bus";
import { NotFoundError, readFileDiffs } from "@tercet/client/internal";
import { AttemptId, Image } from "@tercet/contracts";
import { callsIn, fileChangesOf, type RecordedCall, resultText } from "@tercet/run";
import * as z from "zod";
import type { BusCache } from "../../bus-cache.ts";
import { defineRoute } from "../define-route.ts";
import { jsonResponse } from "../named-schemas.ts";
import { RunPath } from "../parameters.ts";
import { AttemptWork, TextPage } from "../schemas.ts";
import { Offset, pageOf } from "../text-pages.ts";

const RESULT_BEGINNING_LENGTH = 20_000;
/** A log says at its end whether the tests passed. */
const RESULT_END_LENGTH = 4_000;
const MAX_PATCH_LENGTH = 200_000;

const AttemptPath = RunPath.extend({ attempt_id: AttemptId });

export const readAttemptRoute = defineRoute(
  "read",
  {
    operationId: "readAttempt",
    method: "get",
    path: "/runs/{run_id}/attempts/{attempt_id}",
    summary: "Read an attempt's tool calls, summary and diff",
    request: { params: AttemptPath },
    responses: { 200: jsonResponse("The work so far.", AttemptWork) },
  },
  async (context) => {
    const cache = context.var.deps.requireCache();
    const { run, step, attempt, entries } = await loadAttempt(cache, context.req.valid("param"));
    const summaries = entries.flatMap((entry) =>
      entry.type === "compaction" && entry.summary ? [entry.summary.sections] : [],
    );
    const source = { bus: cache.bus, run, selection: { step: step.id, attempt: attempt.id } };
    const { files = [], patch } = fileChangesOf(attempt)?.changed.length
      ? await readFileDiffs(source, { patchBytes: 4 * MAX_PATCH_LENGTH })
      : {};
    return context.json(
      {
        calls: callsIn(entries).map(shortenedCall),
        summary: summaries.at(-1) ?? null,
        patch: patch ? excerpt(patch, MAX_PATCH_LENGTH) : null,
        files,
      },
      200,
    );
  },
);

export const readResultRoute = defineRoute(
  "read",
  {
    operationId: "readResult",
    method: "get",
    path: "/runs/{run_id}/attempts/{attempt_id}/result",
    summary: "Read the whole result of one tool call, a page at a time",
    request: { params: AttemptPath, query: z.strictObject({ call_id: z.string(), offset: Offset }) },
    responses: { 200: jsonResponse("A page of the result.", TextPage) },
  },
  async (context) => {
    const { call_id, offset } = context.req.valid("query");
    const { attempt, entries } = await loadAttempt(
      context.var.deps.requireCache(),
      context.req.valid("param"),
    );
    const result = callsIn(entries).find((call) => call.call_id === call_id)?.result;
    if (!result) throw new NotFoundError(`Attempt ${attempt.id} has no result of a call ${quote(call_id)}.`);
    return context.json(pageOf(resultText(result), offset), 200);
  },
);

export const readImageRoute = defineRoute(
  "read",
  {
    operationId: "readImage",
    method: "get",
    path: "/runs/{run_id}/attempts/{attempt_id}/image",
    summary: "Read an image that a tool call returned, such as a screenshot",
    request: {
      params: AttemptPath,
      query: z.strictObject({
        call_id: z.string(),
        number: z.coerce.number().int().min(1).default(1).describe("Among the call's images."),
      }),
    },
    responses: {
      200: {
        description: "The image.",
        content: Object.fromEntries(
          Image.shape.media_type.options.map((type) => [
            type,
            { schema: { type: "string", format: "binary" } as const },
          ]),
        ),
      },
    },
  },
  async (context) => {
    const { call_id, number } = context.req.valid("query");
    const { attempt, entries } = await loadAttempt(
      context.var.deps.requireCache(),
      context.req.valid("param"),
    );
    const image = callsIn(entries).find((call) => call.call_id === call_id)?.result?.images?.[number - 1];
    if (!image)
      throw new NotFoundError(`Attempt ${attempt.id} has no image ${number} of a call ${quote(call_id)}.`);
    return context.body(Buffer.from(image.data, "base64"), 200, { "content-type": image.media_type });
  },
);

async function loadAttempt({ bus, loadRun }: BusCache, { run_id, attempt_id }: z.infer<typeof AttemptPath>) {
  const run = await loadRun(run_id);
  const hasAttemptId = ({ id }: { id: string }) => id === attempt_id;
  const state =
    run && [...run.replaced_steps, ...run.steps].findLast(({ attempts }) => attempts.some(hasAttemptId));
  const attempt = state?.attempts.find(hasAttemptId);
  if (!run || !state || !attempt) throw new NotFoundError(`Run ${run_id} has no attempt ${attempt_id}.`);
  // An attempt that this run inherited from the run that it retries has its journal in that earlier run.
  const entries = await readJournal(bus, { run_id: attempt.run_id ?? run_id, role: "executor", attempt_id });
  return { run, step: state.step, attempt, entries };
}

function shortenedCall({
  call_id,
  tool,
  arguments: args,
  edited_from,
  result,
}: RecordedCall): AttemptWork["calls"][number] {
  const call = { call_id, tool, arguments: args, edited_from };
  if (!result) return { ...call, result: null };
  const whole = resultText(result);
  const { length } = whole;
  const end = length > RESULT_BEGINNING_LENGTH ? whole.slice(-RESULT_END_LENGTH).toWellFormed() : null;
  const text = excerpt(whole, RESULT_BEGINNING_LENGTH);
  return {
    ...call,
    result: {
      ok: result.ok,
      text,
      end,
      length,
      images: result.images?.length ?? 0,
      duration_ms: result.duration_ms,
    },
  };
}

import { noSuchRunError, readFileDiffs, readHunksOfFile } from "@tercet/client/internal";
import { AttemptId, Name } from "@tercet/contracts";
import * as z from "zod";
import type { BusCache } from "../../bus-cache.ts";
import { defineRoute } from "../define-route.ts";
import { jsonResponse } from "../named-schemas.ts";
import { RunPath } from "../parameters.ts";
import { RunDiff, TextPage } from "../schemas.ts";
import { Offset, pageOf } from "../text-pages.ts";

const Selection = z.strictObject({
  step: Name.optional().describe("What this step's last attempt changed, in place of all the accepted work."),
  attempt: AttemptId.optional().describe("With step, another of its attempts."),
});

export const readDiffRoute = defineRoute(
  "read",
  {
    operationId: "readDiff",
    method: "get",
    path: "/runs/{run_id}/diff",
    summary: "List every file that the run's accepted work has changed",
    request: { params: RunPath, query: Selection },
    responses: { 200: jsonResponse("The files, with the hunks of the small changes.", RunDiff) },
  },
  async (context) => {
    const source = await loadSource(context.var.deps.requireCache(), context.req.valid("param").run_id);
    const { files } = await readFileDiffs({ ...source, selection: context.req.valid("query") });
    return context.json({ files }, 200);
  },
);

export const readHunksRoute = defineRoute(
  "read",
  {
    operationId: "readHunks",
    method: "get",
    path: "/runs/{run_id}/diff/hunks",
    summary: "Read the hunks of one changed file, a page at a time",
    request: { params: RunPath, query: Selection.extend({ path: z.string(), offset: Offset }) },
    responses: { 200: jsonResponse("A page of the hunks.", TextPage) },
  },
  async (context) => {
    const { path, offset, ...selection } = context.req.valid("query");
    const source = await loadSource(context.var.deps.requireCache(), context.req.valid("param").run_id);
    return context.json(pageOf(await readHunksOfFile({ ...source, selection }, path), offset), 200);
  },
);

async function loadSource({ bus, loadRun }: BusCache, runId: string) {
  const run = await loadRun(runId);
  if (!run) throw noSuchRunError(runId);
  return { bus, run };
}

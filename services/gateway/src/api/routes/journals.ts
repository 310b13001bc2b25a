import { readLog } from "@tercet/bus";
import { firstTasksIn, readStages, requireRunExists } from "@tercet/client/internal";
import { Name, Role } from "@tercet/contracts";
import { ROLE_OF_TASK } from "@tercet/run";
import * as z from "zod";
import { defineRoute } from "../define-route.ts";
import { jsonResponse } from "../named-schemas.ts";
import { pagingParameters, RunPath } from "../parameters.ts";
import { StagePage } from "../schemas.ts";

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

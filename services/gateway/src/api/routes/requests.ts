import { subjects } from "@tercet/bus";
import { readInbox } from "@tercet/client/internal";
import * as z from "zod";
import { defineRoute } from "../define-route.ts";
import { jsonResponse } from "../named-schemas.ts";
import { pagingParameters } from "../parameters.ts";
import { RequestPage } from "../schemas.ts";

export const listRequestsRoute = defineRoute(
  "read",
  {
    operationId: "listRequests",
    method: "get",
    path: "/requests",
    summary: "List the open requests of every run, the oldest first",
    request: { query: z.strictObject(pagingParameters({ defaultLimit: 100, maxLimit: 500 })) },
    responses: { 200: jsonResponse("A page of requests.", RequestPage) },
  },
  async (context) => {
    const { bus, loadRun } = context.var.deps.requireCache();
    const page = await readInbox(bus, context.req.valid("query"), loadRun);
    const { messages: total } = await bus.readStreamState(subjects.request("*", "*"));
    return context.json({ ...page, total }, 200);
  },
);

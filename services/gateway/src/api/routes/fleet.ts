import { excerpt } from "@tercet/base";
import { readDeadLetters, readStatus } from "@tercet/bus";
import * as z from "zod";
import { defineRoute, requireUnrestricted } from "../define-route.ts";
import { liveCataloguesIn, readFleetReport } from "../fleet-report.ts";
import { jsonResponse } from "../named-schemas.ts";
import { pagingParameters } from "../parameters.ts";
import { DeadLetterPage, Fleet } from "../schemas.ts";

const MAX_LETTER_BODY_LENGTH = 2_000;

export const readWorkersRoute = defineRoute(
  "read",
  {
    operationId: "readWorkers",
    method: "get",
    path: "/workers",
    summary: "Read the workers and backlog of each role and specialist",
    responses: { 200: jsonResponse("The fleet as it is now.", Fleet) },
  },
  async (context) => {
    requireUnrestricted(context.var.caller);
    const { bus } = context.var.deps.requireCache();
    const [status, fleet] = await Promise.all([readStatus(bus), readFleetReport(bus)]);
    const problems = [...liveCataloguesIn(fleet).values()].flatMap((catalogue) => catalogue.problems);
    return context.json({ ...status, workers: fleet.workers, tool_problems: [...new Set(problems)] }, 200);
  },
);

export const listDeadLettersRoute = defineRoute(
  "read",
  {
    operationId: "listDeadLetters",
    method: "get",
    path: "/dead-letters",
    summary: "List the messages that could not be handled, the oldest first",
    request: { query: z.strictObject(pagingParameters({ defaultLimit: 50, maxLimit: 200 })) },
    responses: { 200: jsonResponse("A page of letters.", DeadLetterPage) },
  },
  async (context) => {
    requireUnrestricted(context.var.caller);
    const { limit, cursor } = context.req.valid("query");
    const { bus } = context.var.deps.requireCache();
    const letters: DeadLetterPage["letters"] = [];
    for await (const { headers: _headers, ...letter } of readDeadLetters(bus, cursor)) {
      if (letters.length === limit)
        return context.json({ letters, next_cursor: letters.at(-1)?.id ?? null }, 200);
      letters.push({ ...letter, body: excerpt(letter.body, MAX_LETTER_BODY_LENGTH) });
    }
    return context.json({ letters, next_cursor: null }, 200);
  },
);

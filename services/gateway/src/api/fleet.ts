import { deadLetters, listWorkers, readStatus, Status } from "@tercet/bus";
import { Stats } from "@tercet/client/internal";
import { DeadLetter, excerpt, Name, Presence, wholeNumber } from "@tercet/contracts";
import * as z from "zod";
import { HttpError } from "../failures.ts";
import { nextPage, paging, route } from "./route.ts";

const BODY_EXCERPT = 2_000;

export const Fleet = Status.extend({ workers: z.array(Presence) });
export type Fleet = z.infer<typeof Fleet>;

export const workers = route(
  {
    method: "get",
    path: "/workers",
    summary: "Read the workers and backlog of each role and specialist",
    role: "read",
    replies: { 200: { means: "The fleet as it is now.", body: Fleet } },
  },
  async (_given, { bus }) => {
    const [status, workers] = await Promise.all([readStatus(bus()), listWorkers(bus())]);
    return [200, { ...status, workers }];
  },
);

export const DeadLetters = z.object({
  letters: z.array(
    DeadLetter.omit({ headers: true }).extend({
      id: z.int(),
      service: z.string(),
      body: z.string().describe("The beginning of it."),
    }),
  ),
  ...nextPage,
});
export type DeadLetters = z.infer<typeof DeadLetters>;

export const dead = route(
  {
    method: "get",
    path: "/dead-letters",
    summary: "List the messages that could not be handled, the oldest first",
    role: "read",
    query: z.strictObject(paging(50, 200)),
    replies: { 200: { means: "A page of letters.", body: DeadLetters } },
  },
  async ({ query: { limit, cursor } }, { bus }) => {
    const letters: DeadLetters["letters"] = [];
    for await (const { headers: _headers, ...letter } of deadLetters(bus(), cursor)) {
      if (letters.length === limit) return [200, { letters, next_cursor: letters.at(-1)?.id ?? null }];
      letters.push({ ...letter, body: excerpt(letter.body, BODY_EXCERPT) });
    }
    return [200, { letters, next_cursor: null }];
  },
);

export const Figures = z.object({
  stats: z.array(Stats),
  reached_limit: z.boolean().describe("There may be older runs that were not counted."),
});
export type Figures = z.infer<typeof Figures>;

const Time = z
  .union(
    [z.iso.date(), z.iso.datetime({ offset: true })],
    "must be a date or a time with its zone, such as 2030-01-31T17:00:00Z",
  )
  .transform((text) => new Date(text));

export const stats = route(
  {
    method: "get",
    path: "/stats",
    summary: "Read the quality figures, by blueprint and period",
    role: "read",
    query: z.strictObject({
      blueprint: Name.optional(),
      since: Time.optional(),
      until: Time.optional(),
      by: z.enum(["day", "week", "month"]).optional(),
      limit: wholeNumber(1, 5_000)
        .prefault("500")
        .describe("How many of the most recently active runs are counted."),
    }),
    replies: { 200: { means: "The figures, up to 15 seconds old.", body: Figures } },
  },
  async ({ query: { limit, ...query } }, { store }) => {
    if (query.since && query.until && query.since >= query.until)
      throw new HttpError(400, "The query is not valid.", ["since must be before until"]);
    const stats = await store().stats(query, limit);
    return [200, { stats, reached_limit: stats.reduce((sum, { runs }) => sum + runs, 0) >= limit }];
  },
);

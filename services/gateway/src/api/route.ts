import type { Environment, Transport } from "@tercet/bus";
import { check, decodeUnicode, Name, parseJson, quote, wholeNumber } from "@tercet/contracts";
import type { HonoRequest } from "hono";
import * as z from "zod";
import { HttpError, orBadRequest } from "../failures.ts";
import type { Caller } from "../guards.ts";
import type { Access } from "../settings.ts";
import type { Store } from "../store.ts";

export interface Call {
  request: HonoRequest;
  caller: Caller;
  env: Environment;
  /** Aborts when the gateway stops. */
  stopping: AbortSignal;
  /** These two throw `BusError` until the gateway has connected. */
  store(): Store;
  bus(): Transport;
}

type Replies = Partial<Record<200 | 201 | 202, { means: string; body: z.ZodType }>>;
type Reply<R extends Replies> = {
  [Status in keyof R]: R[Status] extends { body: z.ZodType<infer Body> } ? [Status, Body] : never;
}[keyof R];

/** What a route takes and gives. It is both checked against this and documented from it. */
interface Terms<
  Path extends z.ZodObject,
  Query extends z.ZodObject,
  Body extends z.ZodType,
  R extends Replies,
> {
  method: "get" | "post";
  path: string;
  summary: string;
  role: Access;
  params?: Path;
  query?: Query;
  headers?: Record<string, string>;
  body?: Body;
  replies: R;
  /** The replies are the data of server-sent events. */
  streams?: boolean;
}

export interface Route extends Terms<z.ZodObject, z.ZodObject, z.ZodType, Replies> {
  answer(call: Call): Promise<Response>;
}

export function route<
  Path extends z.ZodObject,
  Query extends z.ZodObject,
  Body extends z.ZodType,
  R extends Replies,
  const Given extends Readonly<Reply<R>> | Response,
>(
  terms: Terms<Path, Query, Body, R>,
  handle: (
    given: { params: z.output<Path>; query: z.output<Query>; body: z.output<Body> },
    call: Call,
  ) => Promise<Given>,
): Route {
  return {
    ...terms,
    async answer(call) {
      const { request } = call;
      const reply = await handle(
        {
          params: checked(terms.params, request.param(), "The address"),
          query: checked(terms.query, queryOf(request), "The query"),
          body: checked(terms.body, terms.body ? await bodyOf(request) : {}, "The body"),
        },
        call,
      );
      return reply instanceof Response ? reply : Response.json(reply[1], { status: Number(reply[0]) });
    },
  };
}

function checked<Schema extends z.ZodType>(
  schema: Schema | undefined,
  value: unknown,
  what: string,
): z.output<Schema> {
  // With no schema the route takes nothing, and its handler has no use for the value.
  return orBadRequest(check(schema ?? z.strictObject({}), value), what) as z.output<Schema>;
}

function queryOf(request: HonoRequest): Record<string, string> {
  const [repeated] = Object.entries(request.queries()).find(([, values]) => values.length > 1) ?? [];
  if (repeated)
    throw new HttpError(400, "The query is not valid.", [`${quote(repeated)} stands twice; keep one`]);
  return request.query();
}

async function bodyOf(request: HonoRequest): Promise<unknown> {
  // A form on another site can send any type but this one.
  if (!/^application\/json\s*(;|$)/i.test(request.header("content-type") ?? ""))
    throw new HttpError(415, "Send JSON, with the header Content-Type: application/json");
  const text = decodeUnicode(new Uint8Array(await request.arrayBuffer()));
  if (text === undefined) throw new HttpError(400, "The body is not Unicode text. Send it as UTF-8.");
  return orBadRequest(parseJson(text.trim() || "{}"), "The body");
}

export const AboutRun = z.object({ run_id: Name });

export const Cursor = wholeNumber(0, Number.MAX_SAFE_INTEGER);

export function paging(usual: number, most: number) {
  return {
    limit: wholeNumber(1, most).prefault(String(usual)).describe(`At most ${most}.`),
    cursor: Cursor.optional().describe("The next_cursor of the page before."),
  };
}

export const nextPage = {
  next_cursor: z.int().nullable().describe("Null on the last page. A short page may not be the last."),
};

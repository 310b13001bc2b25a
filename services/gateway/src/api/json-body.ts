// Request bodies do not go through the library's validator, because that validator uses `JSON.parse`. `JSON.parse`
// rounds long numbers and keeps the last of two equal keys, so an approved call could differ from the one that was sent.

import { check, decodeText, parseStrictJson } from "@tercet/base";
import type { HonoRequest } from "hono";
import type * as z from "zod";
import { HttpError, orBadRequest } from "../http-errors.ts";
import { referenceTo } from "./named-schemas.ts";

/** Describes a route's body for the OpenAPI document. The route's handler must call `readJsonBody` with the same schema. */
export function describeJsonBody(schema: z.ZodType) {
  return { required: true, content: { "application/json": { schema: referenceTo(schema) } } };
}

export async function readJsonBody<Body>(request: HonoRequest, schema: z.ZodType<Body>): Promise<Body> {
  // A form on another site cannot send this content type, so requiring it keeps such forms out.
  if (!/^application\/json\s*(;|$)/i.test(request.header("content-type") ?? ""))
    throw new HttpError(415, "Send JSON, with the header Content-Type: application/json");
  const text = decodeText(new Uint8Array(await request.arrayBuffer()));
  if (text === undefined)
    throw new HttpError(400, "The body is not UTF-8, nor UTF-16 with a byte order mark. Send it as UTF-8.");
  const json = orBadRequest(parseStrictJson(text.trim() || "{}"), "The body");
  return orBadRequest(check(schema, json), "The body");
}

import { type Checked, InputError } from "@tercet/base";
import { BusError, ForbiddenError, NewerFormatError, UnreadableError } from "@tercet/bus";
import { NotFoundError, RefusedError } from "@tercet/client/internal";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import * as z from "zod";

export const ErrorBody = z.object({
  error: z.string(),
  problems: z.array(z.string()).optional().describe("Each begins with the field that is wrong."),
});
export type ErrorBody = z.infer<typeof ErrorBody>;

export class HttpError extends Error {
  readonly status: ContentfulStatusCode;
  readonly problems: string[] | undefined;

  constructor(status: ContentfulStatusCode, message: string, problems?: string[]) {
    super(message);
    this.status = status;
    this.problems = problems;
  }
}

export function orBadRequest<T>(checked: Checked<T>, subject: string): T {
  if (checked.ok) return checked.value;
  throw new HttpError(400, `${subject} is not valid.`, checked.problems);
}

/** Returns `undefined` for an unexpected error. Such an error is a bug, and its message belongs only in the log. */
export function asHttpError(error: Error): HttpError | undefined {
  const withStatus = (status: ContentfulStatusCode) => new HttpError(status, error.message);
  if (error instanceof HttpError) return error;
  if (error instanceof NotFoundError) return withStatus(404);
  if (error instanceof RefusedError) return withStatus(409);
  if (error instanceof InputError) return withStatus(400);
  // The caller is not at fault here: the gateway's own key lacks a right, or a stored message cannot be read.
  if ([ForbiddenError, UnreadableError, NewerFormatError].some((kind) => error instanceof kind))
    return withStatus(502);
  if (!(error instanceof BusError)) return undefined;
  return error.message.endsWith(".")
    ? withStatus(503)
    : new HttpError(503, `${error.message}. If this lasts, try: tercet doctor`);
}

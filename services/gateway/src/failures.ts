import { BusError, ForbiddenError, NewerFormatError, UnreadableError } from "@tercet/bus";
import { NotFoundError, RefusedError } from "@tercet/client/internal";
import { type Checked, InputError } from "@tercet/contracts";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import * as z from "zod";

export const Failure = z.object({
  error: z.string(),
  problems: z.array(z.string()).optional().describe("Each begins with the field that is wrong."),
});
export type Failure = z.infer<typeof Failure>;

export class HttpError extends Error {
  readonly status: ContentfulStatusCode;
  readonly problems: string[] | undefined;

  constructor(status: ContentfulStatusCode, message: string, problems?: string[]) {
    super(message);
    this.status = status;
    this.problems = problems;
  }
}

export function orBadRequest<T>(checked: Checked<T>, what: string): T {
  if (checked.ok) return checked.value;
  throw new HttpError(400, `${what} is not valid.`, checked.problems);
}

/** Gives `undefined` for a bug, whose message is for the log alone. */
export function asHttpError(error: Error): HttpError | undefined {
  const as = (status: ContentfulStatusCode) => new HttpError(status, error.message);
  if (error instanceof HttpError) return error;
  if (error instanceof NotFoundError) return as(404);
  if (error instanceof RefusedError) return as(409);
  if (error instanceof InputError) return as(400);
  // It is the gateway's own key that lacks the right, or the store that is at fault.
  if ([ForbiddenError, UnreadableError, NewerFormatError].some((kind) => error instanceof kind))
    return as(502);
  if (!(error instanceof BusError)) return undefined;
  return error.message.endsWith(".")
    ? as(503)
    : new HttpError(503, `${error.message}. If this lasts, try: tercet doctor`);
}

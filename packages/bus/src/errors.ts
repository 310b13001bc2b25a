/** The bus did not do what was asked, or did not say so. Trying again later may work. */
export class BusError extends Error {
  override name = "BusError";
}

/** Someone else wrote to the subject first. */
export class ConflictError extends BusError {
  override name = "ConflictError";
}

/** The identity that this process connected with may not do that. Trying again will not help. */
export class ForbiddenError extends BusError {
  override name = "ForbiddenError";
}

/** There is no room. Nothing that was stored is dropped to make any. */
export class FullError extends BusError {
  override name = "FullError";

  constructor(cause: string, remedy = 'Give NATS more storage, or shorten "retention" in the config.') {
    super(`The bus is full (${cause}). ${remedy}`);
  }
}

/** The message will never make sense, however often it is read. */
export class UnreadableError extends Error {
  override name = "UnreadableError";
}

export function ignoreBusError(error: unknown): undefined {
  if (error instanceof BusError && !(error instanceof ForbiddenError)) return undefined;
  throw error;
}

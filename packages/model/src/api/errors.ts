import { APIConnectionError, APIError, APIUserAbortError, CredentialsError } from "@anthropic-ai/sdk";
import { messageOf } from "@tercet/base";

export const NO_CREDENTIALS = "There are no Claude credentials. Set ANTHROPIC_API_KEY";

/** The model gave no usable answer, and asking again at once would not help. */
export class ModelError extends Error {
  override name = "ModelError";
}

/**
 * The API refused the request because of its size or because of an image in it. A smaller request may
 * succeed.
 */
export class TooLongError extends ModelError {
  override name = "TooLongError";
}

export function isTooLong(error: unknown): boolean {
  if (!(error instanceof APIError)) return false;
  return (
    error.status === 413 ||
    (error.status === 400 && /prompt is too long|context (limit|window)|\bimage/i.test(error.message))
  );
}

/** Whether the provider itself sent this error, as a status or inside a stream. */
export function isSentByProvider(error: unknown): boolean {
  return (
    error instanceof APIError && !(error instanceof APIConnectionError || error instanceof APIUserAbortError)
  );
}

const SPEND_LIMITS = ["enforced_spend_limit_reached", "contract_spend_limit_reached"];

const TRANSIENT_STREAM_ERRORS = ["overloaded_error", "rate_limit_error", "api_error", "timeout_error"];

/**
 * Whether waiting can help. Once a response has begun, an error that the API did not send means that the
 * stream broke.
 */
export function isTransient(error: unknown, { responded }: { responded: boolean }): boolean {
  if (error instanceof APIConnectionError) return true;
  if (!(error instanceof APIError)) return responded;
  if (SPEND_LIMITS.includes(error.errorCode ?? "")) return false;
  if (error.status === undefined) return TRANSIENT_STREAM_ERRORS.includes(error.type ?? "api_error");
  return [408, 409, 429].includes(error.status) || error.status >= 500;
}

export function retryAfterMs(error: unknown): number | undefined {
  const headers = error instanceof APIError ? error.headers : undefined;
  const header = headers?.get("retry-after");
  if (!header) return undefined;
  // A date in Retry-After is by the provider's clock, which need not agree with this machine's clock.
  const nowMs = Date.parse(headers?.get("date") ?? "") || Date.now();
  const ms = /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - nowMs;
  return Number.isFinite(ms) ? Math.max(ms, 0) : undefined;
}

export function describeError(error: unknown, model: string): string {
  if (error instanceof CredentialsError) return `${NO_CREDENTIALS} for this service.`;
  if (!(error instanceof APIError) || error.status === undefined) {
    return `The Claude API gave no whole answer: ${messageOf(error)}`;
  }
  const answer = `The Claude API answered ${error.status}: ${error.apiMessage ?? error.message}`;
  if (error.status === 401) return `${answer} (check ANTHROPIC_API_KEY)`;
  return error.status === 404 ? `${answer} (check the model "${model}" in the blueprint)` : answer;
}

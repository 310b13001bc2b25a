import { APIError, CredentialsError } from "@anthropic-ai/sdk";
import { messageOf } from "@tercet/contracts";

export const NO_CREDENTIALS = "There are no Claude credentials. Set ANTHROPIC_API_KEY";

/** The model gave no usable answer, and asking again at once would not help. */
export class ModelError extends Error {
  override name = "ModelError";
}

const SPEND_LIMITS = ["enforced_spend_limit_reached", "contract_spend_limit_reached"];

/** Whether waiting can help. An error with no status is a lost connection or a broken stream. */
export function isTransient(error: unknown): boolean {
  if (error instanceof CredentialsError) return false;
  if (!(error instanceof APIError) || error.status === undefined) return true;
  if (SPEND_LIMITS.includes(error.errorCode ?? "")) return false;
  return [408, 409, 429].includes(error.status) || error.status >= 500;
}

export function retryAfterMs(error: unknown): number | undefined {
  const header = error instanceof APIError ? error.headers?.get("retry-after") : undefined;
  if (!header) return undefined;
  const ms = /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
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

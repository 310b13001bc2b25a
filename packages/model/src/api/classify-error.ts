import { APIConnectionError, APIError, APIUserAbortError, CredentialsError } from "@anthropic-ai/sdk";
import type { MessageCreateParamsBase } from "@anthropic-ai/sdk/resources/messages";
import { chargedBytesOf } from "../prompts/charged-bytes.ts";
import { BYTES_PER_TOKEN } from "../prompts/shorten.ts";
import { NotAStreamError } from "./mend-stream.ts";
import type { StreamWatch } from "./stream-watch.ts";

const SPEND_LIMIT_CODES = [
  "enforced_spend_limit_reached",
  "contract_spend_limit_reached",
  "linked_organization_spend_limit_reached",
  // From LiteLLM, and from gateways that pass on the codes of other APIs.
  "budget_exceeded",
  "insufficient_quota",
];

const TOO_LONG_CODES = [
  "request_too_large",
  "request_json_values_limit_exceeded",
  "image_dimensions_too_large",
  "media_processing_failed",
  // From llama.cpp, and from gateways that pass on the codes of other APIs.
  "exceed_context_size_error",
  "context_length_exceeded",
];

/** The errors inside a stream that has begun, where there is no status to go by. */
const TRANSIENT_STREAM_ERRORS = [
  ...["overloaded_error", "rate_limit_error", "api_error", "timeout_error"],
  // Bedrock's.
  ...["throttlingException", "serviceUnavailableException", "internalServerException"],
  ...["modelStreamErrorException", "modelTimeoutException"],
  // llama.cpp's.
  ...["server_error", "unavailable_error"],
];

const NOT_IMPLEMENTED = 501;

const isTransientStatus = (status: number) =>
  [408, 409, 429].includes(status) || (status >= 500 && status < 600 && status !== NOT_IMPLEMENTED);

const codesOf = ({ errorCode, type, error }: APIError): unknown[] => [
  errorCode,
  type,
  Object(error).error?.code,
];

const hasCodeIn = (codes: unknown[], error: APIError) => codesOf(error).some((code) => codes.includes(code));

/** Whether the provider itself sent this error, as a status or inside a stream. */
export function isSentByProvider(error: unknown): error is APIError {
  return (
    error instanceof APIError && !(error instanceof APIConnectionError || error instanceof APIUserAbortError)
  );
}

/** Whether the SDK failed while it was getting credentials, and so before it sent the request. */
export function isLackOfCredentials(error: unknown, { networkError, response }: StreamWatch): boolean {
  if (networkError || response) return false;
  return error instanceof CredentialsError || error instanceof APIConnectionError || isFromEntra(error);
}

/** The Foundry SDK wraps what its token provider throws in a plain error, so only the cause has a name. */
const isFromEntra = (error: unknown) =>
  error instanceof Error &&
  error.cause instanceof Error &&
  /Authentication|Credential/.test(error.cause.name);

/** AWS answers 403, and not 401, to credentials that have expired. */
export function isRefusalOfCredentials(error: unknown): boolean {
  if (!isSentByProvider(error)) return false;
  return error.status === 401 || (error.status === 403 && Boolean(error.headers?.has("x-amzn-errortype")));
}

/**
 * Whether a smaller request may succeed. Claude's endpoints refuse an overlong prompt or a bad image with a 400 that has
 * no code. Such an error is judged by the request, and by its wording only where the window is smaller than is known.
 */
export function isTooLong(error: unknown, body: MessageCreateParamsBase, windowTokens: number): boolean {
  if (!isSentByProvider(error)) return false;
  if (error.status === 413 || hasCodeIn(TOO_LONG_CODES, error)) return true;
  if (error.status !== 400 || error.errorCode) return false;
  return (
    hasImages(body) ||
    chargedBytesOf(body) / BYTES_PER_TOKEN + body.max_tokens > windowTokens ||
    /(prompt|input) is too long|context (limit|window|length)/i.test(error.message)
  );
}

function hasImages({ messages }: MessageCreateParamsBase): boolean {
  return messages
    .flatMap(({ content }) => (Array.isArray(content) ? content : []))
    .flatMap((block): { type: string }[] =>
      block.type === "tool_result" && Array.isArray(block.content) ? block.content : [block],
    )
    .some(({ type }) => type === "image");
}

/**
 * Whether waiting can help. Once a response has begun, an error that the API did not send means that the
 * stream broke.
 */
export function isTransient(error: unknown, { responded }: { responded: boolean }): boolean {
  if (error instanceof APIConnectionError) return true;
  if (error instanceof NotAStreamError) return false;
  if (!(error instanceof APIError)) return responded;
  if (hasCodeIn([...SPEND_LIMIT_CODES, ...TOO_LONG_CODES], error)) return false;
  // The headers of a stream were sent before its error, and so say nothing about that error. A gateway may give the
  // status that it got as the error's code.
  if (error.status === undefined)
    return (
      TRANSIENT_STREAM_ERRORS.includes(error.type ?? "api_error") ||
      codesOf(error).map(Number).some(isTransientStatus)
    );
  const shouldRetry = error.headers?.get("x-should-retry");
  if (shouldRetry === "true" || shouldRetry === "false") return shouldRetry === "true";
  return isTransientStatus(error.status);
}

export function retryAfterMs(error: unknown): number | undefined {
  const headers = error instanceof APIError ? error.headers : undefined;
  const exactMs = Number.parseFloat(headers?.get("retry-after-ms") ?? "");
  if (exactMs >= 0) return exactMs;
  const header = headers?.get("retry-after");
  if (!header) return undefined;
  // A date in Retry-After is by the provider's clock, which need not agree with this machine's clock.
  const nowMs = Date.parse(headers?.get("date") ?? "") || Date.now();
  const ms = /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - nowMs;
  return Number.isFinite(ms) ? Math.max(ms, 0) : undefined;
}

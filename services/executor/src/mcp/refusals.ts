import {
  type extractWWWAuthenticateParams,
  ProtocolError,
  ProtocolErrorCode,
  SdkHttpError,
} from "@modelcontextprotocol/client";
import { describeConnectionFailure, wasNeverSent } from "@tercet/network";

// These functions recognise the cases in which the protocol shows that a tool never ran. In any other case
// the tool may have run.

/**
 * Whether an error is about the tool's result. Servers also use `InvalidParams` for a bad result, after the
 * tool has run.
 */
export function isAboutTheResult(message: string): boolean {
  return /output (validation|schema)|structured ?content|invalid tools\/call result/i.test(message);
}

/** In the newer protocol, a request's HTTP headers must repeat parts of its body. The SDK has no name for this code. */
const HEADER_MISMATCH = -32020;

const CODES_BEFORE_TOOL_RUNS: number[] = [
  ProtocolErrorCode.ParseError,
  ProtocolErrorCode.MethodNotFound,
  ProtocolErrorCode.InvalidParams,
  ProtocolErrorCode.UnsupportedProtocolVersion,
  HEADER_MISMATCH,
];

export function wasRejectedBeforeRunning(error: unknown): boolean {
  return (
    error instanceof ProtocolError &&
    CODES_BEFORE_TOOL_RUNS.includes(error.code) &&
    !isAboutTheResult(error.message)
  );
}

/**
 * The official server SDKs report some refusals as a tool's result, with fixed wording. The wording must name
 * this tool. Otherwise the tool might have had its effect and then passed on a refusal from some other
 * server.
 */
export function isRefusalOfCall(text: string, tool: string): boolean {
  const message = text.replace(/^MCP error -32602: /, "");
  const prefixes = [
    `Input validation error: Invalid arguments for tool ${tool}:`,
    `Invalid arguments for tool ${tool}:`,
  ];
  const exactMessages = [`Tool ${tool} not found`, `Tool ${tool} disabled`, `Unknown tool: ${tool}`];
  // The Python SDK's message does not name the tool.
  const isFromPythonServer = /^Input validation error: (?!Invalid arguments for tool )/.test(message);
  return (
    isFromPythonServer ||
    prefixes.some((prefix) => message.startsWith(prefix)) ||
    exactMessages.includes(message)
  );
}

/**
 * Whether nothing was listening, or the server rejected the HTTP request, as a server does that has forgotten
 * the session.
 */
export function neverReachedTool(error: unknown): boolean {
  if (error instanceof AccessDeniedError) return true;
  if (error instanceof SdkHttpError) return [400, 404, 405, 406, 413, 415].includes(error.status);
  return error instanceof NoAnswerError && error.wasNeverSent;
}

/** The error itself or one of its causes. The SDK wraps an error that arises while it probes a server. */
export function findCause<T>(error: unknown, kind: new (...args: never[]) => T): T | undefined {
  if (error instanceof kind) return error;
  return error instanceof Error ? findCause(error.cause, kind) : undefined;
}

/** An HTTP request got no response. */
export class NoAnswerError extends Error {
  override name = "NoAnswerError";
  readonly wasNeverSent: boolean;

  constructor(failure: unknown, address: string | URL) {
    super(describeConnectionFailure(failure, address));
    this.wasNeverSent = wasNeverSent(failure);
  }
}

/** What a server's WWW-Authenticate header says. */
export type Challenge = ReturnType<typeof extractWWWAuthenticateParams>;

/** A 401 or a 403, with the token that the request had. */
export interface Denial {
  status: 401 | 403;
  challenge: Challenge;
  token: string | undefined;
}

export class AccessDeniedError extends Error {
  override name = "AccessDeniedError";
  readonly status: Denial["status"];
  readonly #denial: Denial;

  constructor(denial: Denial, explanation: string) {
    super(explanation);
    this.status = denial.status;
    this.#denial = denial;
  }

  /** It is not a plain field, so that nothing which prints the error prints the token. */
  get denial(): Denial {
    return this.#denial;
  }
}

/** The MCP client's own error for a 429 leaves out the headers, which say how long to wait. */
export class RateLimitError extends Error {
  override name = "RateLimitError";
  override message = "the server answered 429, too many requests";
  readonly retryAfterMs: number | undefined;

  constructor(headers: Headers) {
    super();
    const retryAfter = headers.get("retry-after");
    // A date in Retry-After is by the server's clock, which need not agree with this machine's clock.
    const nowMs = Date.parse(headers.get("date") ?? "") || Date.now();
    const waitMs = /^[\d.]+$/.test(retryAfter ?? "")
      ? Number(retryAfter) * 1000
      : Date.parse(retryAfter ?? "") - nowMs;
    this.retryAfterMs = Number.isNaN(waitMs) ? undefined : waitMs;
  }
}

import { ProtocolError, ProtocolErrorCode, SdkHttpError } from "@modelcontextprotocol/client";
import { messageOf } from "@tercet/contracts";

/** The cases in which the protocol shows that a tool never ran. In any other, it may have. */

/** Servers also use `InvalidParams` for a bad result, after the tool has run. */
export function isAboutTheResult(message: string): boolean {
  return /output (validation|schema)|structured ?content|invalid tools\/call result/i.test(message);
}

const BEFORE_ANY_TOOL: number[] = [
  ProtocolErrorCode.ParseError,
  ProtocolErrorCode.MethodNotFound,
  ProtocolErrorCode.InvalidParams,
];

export function wasTurnedDown(error: unknown): boolean {
  return (
    error instanceof ProtocolError && BEFORE_ANY_TOOL.includes(error.code) && !isAboutTheResult(error.message)
  );
}

/**
 * The official servers give these refusals as a tool's result, in words of their own. The tool's name in them keeps
 * a refusal that a tool passes on from some other server, after its own effect, from counting.
 */
export function isRefusalOfCall(text: string, tool: string): boolean {
  const words = text.replace(/^MCP error -32602: /, "");
  const openings = [
    `Input validation error: Invalid arguments for tool ${tool}:`,
    `Invalid arguments for tool ${tool}:`,
  ];
  const wholes = [`Tool ${tool} not found`, `Tool ${tool} disabled`, `Unknown tool: ${tool}`];
  // Python's server does not name the tool.
  const isPythons = /^Input validation error: (?!Invalid arguments for tool )/.test(words);
  return isPythons || openings.some((opening) => words.startsWith(opening)) || wholes.includes(words);
}

/** Nothing was listening, or the server turned the request away, as one does that has forgotten its session. */
export function neverArrived(error: unknown): boolean {
  if (error instanceof SdkHttpError) return [400, 401, 403, 404, 405, 406, 413, 415].includes(error.status);
  return /\b(ECONNREFUSED|ENOTFOUND)\b/.test(error instanceof TypeError ? messageOf(error) : "");
}

/** The MCP client's own error for a 429 leaves out the headers, and with them how long to wait. */
export class RateLimitError extends Error {
  override name = "RateLimitError";
  override message = "the server answered 429, too many requests";
  readonly retryAfterMs: number | undefined;

  constructor(headers: Headers) {
    super();
    const retryAfter = headers.get("retry-after");
    // A date is by the server's clock, which need not agree with this machine's.
    const nowMs = Date.parse(headers.get("date") ?? "") || Date.now();
    const waitMs = /^[\d.]+$/.test(retryAfter ?? "")
      ? Number(retryAfter) * 1000
      : Date.parse(retryAfter ?? "") - nowMs;
    this.retryAfterMs = Number.isNaN(waitMs) ? undefined : waitMs;
  }
}

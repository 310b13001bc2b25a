import {
  Client,
  ProtocolError,
  ProtocolErrorCode,
  SdkHttpError,
  type Transport,
  type VersionNegotiationOptions,
} from "@modelcontextprotocol/client";
import { formatDuration, runWithTimeLimit, whenAborted } from "@tercet/base";
import type { ToolServer } from "@tercet/config";
import manifest from "../../../../package.json" with { type: "json" };
import { prepareForElicitation } from "./elicitation.ts";
import {
  createSseTransport,
  createStreamableTransport,
  type HttpServer,
  type ServerAccess,
} from "./http-transport.ts";
import { AccessDeniedError, findCause, RateLimitError } from "./refusals.ts";
import { StdioTransport } from "./stdio-transport.ts";

// MCP has two eras. A server of the older one expects the `initialize` handshake, and a server of the newer one
// (protocol 2026-07-28) is probed with `server/discover`. Over HTTP, the older era also has two transports.

const CONNECT_TIMEOUT_MS = 60_000;

const HANDSHAKE: VersionNegotiationOptions = { mode: "legacy" };
const PROBE: VersionNegotiationOptions = { mode: "auto" };
/** An old server may never answer the probe. */
const BRIEF_PROBE: VersionNegotiationOptions = { mode: "auto", probe: { timeoutMs: 2_000 } };

const CODES_REFUSING_HANDSHAKE: number[] = [
  ProtocolErrorCode.UnsupportedProtocolVersion,
  ProtocolErrorCode.MethodNotFound,
  ProtocolErrorCode.InvalidRequest,
  ProtocolErrorCode.InvalidParams,
];

type ProgramTarget = { config: Exclude<ToolServer, HttpServer>; onStderr(line: string): void };
type HttpTarget = { config: HttpServer; access: ServerAccess };

/** Connects by whichever transport and protocol the server speaks. Closing the client also ends its session. */
export async function connectToServer(
  target: ProgramTarget | HttpTarget,
  stopSignal: AbortSignal,
): Promise<Client> {
  const client = await runWithTimeLimit(CONNECT_TIMEOUT_MS, stopSignal, (signal) =>
    "access" in target ? connectOverHttp(target, signal) : connectOverStdio(target, signal),
  );
  if (client === "cut_off") throw new Error(`it did not answer within ${formatDuration(CONNECT_TIMEOUT_MS)}`);
  return client;
}

/**
 * The handshake comes first, because old programs crash on the probe or ignore it, and one that ignores it cannot be
 * told from one that is still being installed by `npx`. A server of both eras can do everything in the older one.
 */
async function connectOverStdio({ config, onStderr }: ProgramTarget, signal: AbortSignal): Promise<Client> {
  try {
    return await connectBy(new StdioTransport(config, onStderr), HANDSHAKE, signal);
  } catch (error) {
    if (!(error instanceof ProtocolError && CODES_REFUSING_HANDSHAKE.includes(error.code))) throw error;
    return connectBy(new StdioTransport(config, onStderr), PROBE, signal);
  }
}

async function connectOverHttp({ config, access }: HttpTarget, signal: AbortSignal): Promise<Client> {
  const connectOverSse = () => connectBy(createSseTransport(config, access), HANDSHAKE, signal);
  if (config.type === "sse") return connectOverSse();
  try {
    return await connectOverStreamableHttp({ config, access }, signal);
  } catch (error) {
    // Editors fall back even for `type: http`, so their configs may give an SSE server that type.
    if (!hasStatus(error, 400, 404, 405)) throw error;
    return connectOverSse().catch((sseError: unknown) => {
      throw findCause(sseError, AccessDeniedError) ?? error;
    });
  }
}

/**
 * The probe comes first, because a server of both eras often serves the older one without a session, and so cannot
 * announce changes or ask questions in it. The SDK falls back to the handshake only if the probe is refused properly.
 */
async function connectOverStreamableHttp(
  { config, access }: HttpTarget,
  signal: AbortSignal,
): Promise<Client> {
  const connect = (negotiation: VersionNegotiationOptions) =>
    connectBy(createStreamableTransport(config, access), negotiation, signal);
  try {
    return await connect(BRIEF_PROBE);
  } catch (error) {
    const isClearAnswer =
      findCause(error, RateLimitError) ||
      findCause(error, AccessDeniedError)?.status === 401 ||
      hasStatus(error, 400, 404, 405);
    if (isClearAnswer) throw error;
  }
  try {
    return await connect(HANDSHAKE);
  } catch (error) {
    // A server of the newer era refuses the handshake, and may only have been slow to answer the probe.
    if (!hasStatus(error, 400) && !(error instanceof ProtocolError)) throw error;
    return connect(PROBE);
  }
}

const hasStatus = (error: unknown, ...statuses: number[]) =>
  error instanceof SdkHttpError && statuses.includes(error.status);

async function connectBy(
  transport: Transport,
  versionNegotiation: VersionNegotiationOptions,
  signal: AbortSignal,
): Promise<Client> {
  signal.throwIfAborted();
  const client = new Client({ name: "tercet", version: manifest.version }, { versionNegotiation });
  prepareForElicitation(client);
  try {
    // The SDK heeds no signal while it probes, or while it waits for an SSE server's first event.
    await Promise.race([client.connect(transport, { timeout: CONNECT_TIMEOUT_MS }), whenAborted(signal)]);
    signal.throwIfAborted();
    return client;
  } catch (error) {
    await transport.close().catch(() => undefined);
    throw error;
  }
}

/** The newer protocol has no `ping`. Its cheapest request is the probe. */
export async function ping(client: Client, options: { timeout: number; signal: AbortSignal }): Promise<void> {
  await (client.getProtocolEra() === "modern" ? client.discover(options) : client.ping(options));
}

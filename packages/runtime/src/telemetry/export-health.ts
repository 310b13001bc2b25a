import { connect } from "node:net";
import { excerpt, messageOf } from "@tercet/base";

const REASON_EXCERPT = 200;
const CONNECT_LIMIT_MS = 3_000;

/** Whether this process's spans reach their collector. */
export class ExportHealth {
  /** Why the latest export failed. It is `undefined` once an export has succeeded again. */
  failure: string | undefined;
  readonly #collector: URL | undefined;
  readonly #onFailure: (reason: string) => void;
  #needsProbe = true;

  constructor(collector: URL | undefined, onFailure: (reason: string) => void) {
    this.#collector = collector;
    this.#onFailure = onFailure;
  }

  recordSuccess(): void {
    this.#needsProbe = false;
    this.failure = undefined;
  }

  recordFailure(error: unknown): void {
    this.#needsProbe = false;
    this.failure = describeExportError(error);
    this.#onFailure(this.failure);
  }

  /**
   * An exporter waits for a batch, and then tries for some seconds, so a short run's link would be given out before a
   * missing collector was noticed. This only connects, and does nothing once that has worked or an export has ended.
   */
  async probeCollector(): Promise<void> {
    if (!this.#needsProbe || !this.#collector) return;
    const failure = await findConnectionFailure(this.#collector);
    if (!this.#needsProbe) return;
    this.#needsProbe = failure !== undefined;
    this.failure = failure;
  }
}

/** A system error's code is preferred to its message, which has an address and may be empty. */
function describeExportError(error: unknown): string {
  const { code } = Object(error);
  return typeof code === "string" ? code : excerpt(messageOf(error ?? "no reason given"), REASON_EXCERPT);
}

function findConnectionFailure({ hostname, port, protocol }: URL): Promise<string | undefined> {
  const socket = connect({
    host: hostname.replace(/^\[|\]$/g, ""),
    port: Number(port || (protocol === "https:" ? 443 : 80)),
    timeout: CONNECT_LIMIT_MS,
  }).unref();
  return new Promise<string | undefined>((resolve) => {
    socket.on("connect", () => resolve(undefined));
    socket.on("timeout", () => resolve("ETIMEDOUT"));
    socket.on("error", (error) => resolve(describeExportError(error)));
  }).finally(() => socket.destroy());
}

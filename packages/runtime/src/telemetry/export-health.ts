import { connect } from "node:net";
import { excerpt, messageOf } from "@tercet/base";

const REASON_EXCERPT = 200;
const CONNECT_LIMIT_MS = 3_000;
/** The next export succeeds, and says nothing of the spans that found no room before it. */
const DROP_TOLD_FOR_MS = 600_000;
const DROP_REASON = "more came than OTEL_BSP_MAX_QUEUE_SIZE has room for";

/** Whether this process's spans reach their collector. */
export class ExportHealth {
  /** By exporter, why its latest export failed. */
  readonly #failures = new Map<string, string>();
  #probeFailure: string | undefined;
  #droppedAtMs = -Infinity;
  readonly #collector: URL | undefined;
  readonly #onFailure: (reason: string) => void;
  #needsProbe = true;

  constructor(collector: URL | undefined, onFailure: (reason: string) => void) {
    this.#collector = collector;
    this.#onFailure = onFailure;
  }

  /** It is `undefined` once spans arrive again. */
  get failure(): string | undefined {
    const [exportFailure] = this.#failures.values();
    const hasDropped = performance.now() - this.#droppedAtMs < DROP_TOLD_FOR_MS;
    return (
      exportFailure ??
      (this.#needsProbe ? this.#probeFailure : undefined) ??
      (hasDropped ? DROP_REASON : undefined)
    );
  }

  recordSuccess(exporter: string): void {
    this.#needsProbe = false;
    this.#failures.delete(exporter);
  }

  recordFailure(exporter: string, error: unknown): void {
    const reason = describeExportError(error);
    this.#needsProbe = false;
    this.#failures.set(exporter, reason);
    this.#onFailure(reason);
  }

  recordDrop(): void {
    this.#droppedAtMs = performance.now();
    this.#onFailure(DROP_REASON);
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
    this.#probeFailure = failure;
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

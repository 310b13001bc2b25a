import type {
  Usage as ApiUsage,
  Message,
  MessageCreateParamsBase,
  MessageStreamEvent,
} from "@anthropic-ai/sdk/resources/messages";
import type { Price, Spending } from "@tercet/contracts";
import { BYTES_PER_TOKEN } from "./fitting.ts";
import { usageOf } from "./usage.ts";
import { chargedBytesOf } from "./weight.ts";

/** How long a stream may send no event. The SDK drops pings, and they would prove no progress. */
export interface Patience {
  /** Before it is shown as a stall. A worker's presence and `watch` can add 7 s, and it must show before it is given up. */
  showMs: number;
  /** Before it is given up. */
  giveUpMs: number;
  /** The same inside a quiet block, for each token of the request's `max_tokens`. */
  quietMsPerToken: number;
  /** Before it is given up wherever it is, if not even a ping comes. Node's fetch waits no longer than five minutes. */
  giveUpWithoutPingsMs: number;
}

export const FIRST_PATIENCE: Patience = {
  showMs: 15_000,
  giveUpMs: 25_000,
  // Enough for a model at half of the speed that is assumed below.
  quietMsPerToken: 40,
  giveUpWithoutPingsMs: 300_000,
};

/** A slow model or gateway looks like a dead one, so each stall makes the next wait this many times as long. */
const PATIENCE_GROWTH = 3;

export function patienceAfter(stalls: number, first: Patience): Patience {
  const growth = PATIENCE_GROWTH ** stalls;
  return { ...first, giveUpMs: first.giveUpMs * growth, quietMsPerToken: first.quietMsPerToken * growth };
}

export function endless(patience: Patience): Patience {
  return { ...patience, giveUpMs: Infinity, quietMsPerToken: Infinity };
}

/** A healthy model sends only pings for minutes inside these: its thinking is omitted, and a call's arguments are buffered. */
const QUIET_BLOCKS = ["thinking", "redacted_thinking", "tool_use"];

/** An assumption, for the output that a quiet block hides. */
const UNSEEN_TOKENS_PER_SECOND = 50;

/** Follows one try's stream: how long it has been silent, and what it has used so far. */
export class StreamWatch {
  /** The request has been handed to the network, so the provider may bill it. */
  wasSent = false;
  /** The provider has accepted the request. */
  responded = false;
  readonly patience: Patience;
  readonly #request: MessageCreateParamsBase;
  readonly #startedAt = performance.now();
  #lastEventAt = this.#startedAt;
  #reported: ApiUsage | undefined;
  #isOutputReported = false;
  #streamedBytes = 0;
  #inQuietBlock = false;
  #quietMs = 0;

  constructor(request: MessageCreateParamsBase, patience: Patience) {
    this.#request = request;
    this.patience = patience;
  }

  readonly add = (event: MessageStreamEvent, { usage }: Message): void => {
    if (this.#inQuietBlock) this.#quietMs += this.silentMs;
    this.#lastEventAt = performance.now();
    this.#reported = usage;
    if (event.type === "content_block_start")
      this.#inQuietBlock = QUIET_BLOCKS.includes(event.content_block.type);
    if (event.type === "content_block_stop") this.#inQuietBlock = false;
    if (event.type === "message_delta") this.#isOutputReported = true;
    if (event.type !== "content_block_delta") return;
    const { delta } = event;
    if (delta.type === "text_delta") this.#streamedBytes += Buffer.byteLength(delta.text);
    if (delta.type === "thinking_delta") this.#streamedBytes += Buffer.byteLength(delta.thinking);
    if (delta.type === "input_json_delta") this.#streamedBytes += Buffer.byteLength(delta.partial_json);
  };

  get hasUsage(): boolean {
    return this.#reported !== undefined;
  }

  get elapsedMs(): number {
    return Math.round(performance.now() - this.#startedAt);
  }

  get silentMs(): number {
    return performance.now() - this.#lastEventAt;
  }

  get looksStalled(): boolean {
    return this.silentMs >= this.patience.showMs;
  }

  get mayBeThinking(): boolean {
    return this.#inQuietBlock;
  }

  get allowedSilenceMs(): number {
    const { giveUpMs, quietMsPerToken } = this.patience;
    return this.#inQuietBlock ? quietMsPerToken * this.#request.max_tokens : giveUpMs;
  }

  /** The provider reports input at the start and output at the end, so until then each is an estimate. */
  spending(price: Price | undefined): Spending {
    const duration_ms = this.elapsedMs;
    if (!this.wasSent) return { duration_ms };
    if (!this.#reported) {
      const input_tokens = Math.ceil(chargedBytesOf(this.#request) / BYTES_PER_TOKEN);
      return { usage: usageOf({ input_tokens, output_tokens: 0 }, price), duration_ms };
    }
    const quietSeconds = (this.#quietMs + (this.#inQuietBlock ? this.silentMs : 0)) / 1000;
    const estimate = Math.max(this.#streamedBytes / BYTES_PER_TOKEN, quietSeconds * UNSEEN_TOKENS_PER_SECOND);
    const unreported = this.#isOutputReported ? 0 : Math.min(Math.ceil(estimate), this.#request.max_tokens);
    const output_tokens = Math.max(this.#reported.output_tokens, unreported);
    return { usage: usageOf({ ...this.#reported, output_tokens }, price), duration_ms };
  }
}

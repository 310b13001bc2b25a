import type { Position } from "./positions.ts";

export interface InputUsage {
  input_tokens: number;
  cache_read_input_tokens: number;
  cache_creation_input_tokens: number;
  cache_creation?: { ephemeral_5m_input_tokens: number; ephemeral_1h_input_tokens: number };
}

const LIFETIMES_MS = { "5m": 5 * 60_000, "1h": 60 * 60_000 };

/**
 * A breakpoint finds an entry at its own position or at one of the 19 before it. The Claude API counts a run of calls,
 * or of results, as one position. That is not promised of the clouds, so here each block counts.
 */
const LOOK_BACK_POSITIONS = 20;

/** Accounts for the prompt cache by the API's documented rules. */
export class PromptCache {
  readonly #entries = new Map<string, { lifetimeMs: number; usedAtMs: number }>();
  readonly #now: () => number;

  constructor(now: () => number) {
    this.#now = now;
  }

  /**
   * Call this when a request arrives, and `store` when its response begins. Requests that arrive in between do not find
   * its entries, and pay to write them too.
   */
  read(positions: Position[], minTokens: number): { usage: InputUsage; store(): void } {
    const breakpoints = positions.filter(({ marker, tokens }) => marker && tokens >= minTokens);
    const hits = breakpoints.flatMap((breakpoint) => {
      const end = positions.indexOf(breakpoint) + 1;
      const window = positions.slice(Math.max(0, end - LOOK_BACK_POSITIONS), end);
      return window.findLast(({ hash }) => this.#refreshIfLive(hash)) ?? [];
    });
    const readTokens = Math.max(0, ...hits.map(({ tokens }) => tokens));
    const toWrite = breakpoints.filter(({ tokens }) => tokens > readTokens);
    const cachedTokens = toWrite.at(-1)?.tokens ?? readTokens;
    const cachedForAnHour = toWrite.findLast(({ marker }) => marker?.ttl === "1h")?.tokens ?? readTokens;
    return {
      usage: {
        input_tokens: (positions.at(-1)?.tokens ?? 0) - cachedTokens,
        cache_read_input_tokens: readTokens,
        cache_creation_input_tokens: cachedTokens - readTokens,
        cache_creation: {
          ephemeral_5m_input_tokens: cachedTokens - cachedForAnHour,
          ephemeral_1h_input_tokens: cachedForAnHour - readTokens,
        },
      },
      store: () => {
        for (const { hash, marker } of toWrite)
          this.#entries.set(hash, { lifetimeMs: LIFETIMES_MS[marker?.ttl ?? "5m"], usedAtMs: this.#now() });
      },
    };
  }

  #refreshIfLive(hash: string): boolean {
    const entry = this.#entries.get(hash);
    if (!entry || this.#now() - entry.usedAtMs >= entry.lifetimeMs) return false;
    entry.usedAtMs = this.#now();
    return true;
  }
}

export type BilledUsage = InputUsage & { output_tokens: number };

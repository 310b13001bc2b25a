import { checkStoredValue, DAY_MS, sha256, tryParseJson } from "@tercet/base";
import { PromptHead } from "@tercet/contracts";
import { LRUCache } from "lru-cache";
import { UnreadableError } from "../errors.ts";
import { getBlob } from "../messages/blobs.ts";
import { subjects } from "../subjects.ts";
import type { Transport } from "../transport.ts";

// The head of a prompt is the same in run after run, so it is stored once, as a blob. Nothing counts the pages that name a
// head. Its name has the day of those pages instead, and it goes when the journals have nothing left from that day.

const OWNER_PREFIX = "@prompts-";
/** The day itself, and another for a page that was slow to be stored. */
const IN_USE_FOR_MS = 2 * DAY_MS;
/** In a cluster, the server that stamps a page may be behind the one whose clock named its head. */
const CLOCK_SLACK_MS = 60_000;
const CACHED = { max: 500, maxSize: 32 * 2 ** 20 };
/** After this long a head is looked for again, so one that an operator has removed by mistake comes back. */
const TRUSTED_FOR_MS = 60_000;

class HeadCache {
  readonly opened = new LRUCache<string, PromptHead>(CACHED);
  readonly storing = new LRUCache<string, Promise<void>>({ max: CACHED.max, ttl: TRUSTED_FOR_MS });
  readonly reconnections: number;

  constructor(reconnections: number) {
    this.reconnections = reconnections;
  }
}

const caches = new WeakMap<Transport, HeadCache>();

/** A server that comes back may have another store. */
function cacheOf(bus: Transport): HeadCache {
  const known = caches.get(bus);
  const cache = known?.reconnections === bus.reconnections ? known : new HeadCache(bus.reconnections);
  caches.set(bus, cache);
  return cache;
}

/** Resolves to the name of its blob. */
export async function storePromptHead(bus: Transport, head: PromptHead): Promise<string> {
  const text = JSON.stringify(head);
  const name = `${OWNER_PREFIX}${bus.clock.timestamp().slice(0, 10)}/${sha256(text)}`;
  const { storing } = cacheOf(bus);
  const stored = storing.get(name) ?? bus.blobs.put(name, Buffer.from(text));
  if (!storing.has(name)) storing.set(name, stored);
  await stored.catch((error: unknown) => {
    storing.delete(name);
    throw error;
  });
  return name;
}

export async function readPromptHead(bus: Transport, name: string): Promise<PromptHead> {
  const { opened } = cacheOf(bus);
  const known = opened.get(name);
  if (known) return known;
  const data = await getBlob(bus.blobs, name);
  const head = checkStoredValue(PromptHead, tryParseJson(new TextDecoder().decode(data)));
  if (!head.ok) throw new UnreadableError(`${name} is not valid: ${head.problems.join("; ")}`);
  opened.set(name, head.value, { size: data.length });
  return head.value;
}

/** Those of the blobs that are heads of prompts, and that no journal names or is about to name. */
export async function findUnusedPromptHeads(bus: Transport, blobNames: string[]): Promise<string[]> {
  const heads = blobNames.filter((name) => name.startsWith(OWNER_PREFIX));
  const dayOf = (name: string) => Date.parse(name.slice(OWNER_PREFIX.length, name.indexOf("/")));
  const unusedDays = new Set<number>();
  for (const dayMs of new Set(heads.map(dayOf))) {
    const endMs = dayMs + IN_USE_FOR_MS;
    if (endMs < bus.clock.now() && endMs < (await readTimeOfFirstPage(bus, dayMs - CLOCK_SLACK_MS)))
      unusedDays.add(dayMs);
  }
  return heads.filter((name) => unusedDays.has(dayOf(name)));
}

/** Of the pages that were stored since a time. The stream is in order of time, so it is searched by halves. */
async function readTimeOfFirstPage(bus: Transport, sinceMs: number): Promise<number> {
  const journals = subjects.journalsOf("*");
  let foundMs = Infinity;
  for (let [low, high] = [0, (await bus.readStreamState(journals)).last_sequence]; low < high; ) {
    const middle = Math.floor((low + high) / 2);
    const page = await bus.readNext(journals, middle);
    if (page && page.stored_at_ms < sinceMs) low = page.sequence;
    else [high, foundMs] = [middle, Math.min(foundMs, page?.stored_at_ms ?? Infinity)];
  }
  return foundMs;
}

import { excerpt, inGroups, type Json, OUTPUT_KEY, parseExactly } from "@tercet/base";
import type { StoredOutput } from "@tercet/contracts";
import { keyOfOutput, storedOutputsIn, withStoredOutputs } from "@tercet/run";
import type { BlobStore } from "../transport.ts";
import { getBlob, putBlob } from "./blobs.ts";
import { ignoreUnreadable } from "./messages.ts";

const START_LENGTH = 120;
const READS_AT_ONCE = 8;

/**
 * Resolves to the value if it is small, and otherwise stores it and resolves to a reference. A text is stored as it is,
 * so a tool's JSON text and the same value as an output are one blob.
 */
export async function storeIfLarge<T extends Json>(
  blobs: BlobStore,
  value: T,
  { owner, maxBytes }: { owner: string; maxBytes: number },
): Promise<T | StoredOutput> {
  const is_text = typeof value === "string" && value.isWellFormed();
  const text = is_text ? value : JSON.stringify(value);
  const bytes = Buffer.byteLength(text);
  if (bytes <= maxBytes) return value;
  const data = Buffer.from(text);
  // The excerpt is cut from the bytes, because a slice of the text would keep all of that in memory.
  const start = excerpt(data.subarray(0, 8 * START_LENGTH).toString(), START_LENGTH);
  return { [OUTPUT_KEY]: await putBlob(blobs, owner, data), bytes, is_text, start };
}

export function decodeStoredOutput(data: Uint8Array, { is_text }: Pick<StoredOutput, "is_text">): Json {
  const text = Buffer.from(data.buffer, data.byteOffset, data.length).toString();
  return is_text ? text : parseExactly(text);
}

/** Reads stored outputs, each once, until it has read a number of bytes. The first is read whatever its size. */
export class OutputReader {
  readonly contents = new Map<string, Json>();
  readonly #read: (name: string) => Promise<Uint8Array>;
  readonly #tried = new Set<string>();
  #bytesLeft: number;

  constructor(source: BlobStore | ((name: string) => Promise<Uint8Array>), maxBytes: number) {
    this.#read = typeof source === "function" ? source : (name) => getBlob(source, name);
    this.#bytesLeft = maxBytes;
  }

  /** A reference stays if its output is past the limit, or has been removed. Those in `first` are read before the rest. */
  async fillIn<T>(value: T, first?: unknown): Promise<T> {
    await this.load([...storedOutputsIn(first), ...storedOutputsIn(value)]);
    return withStoredOutputs(value, this.contents);
  }

  async load(references: StoredOutput[]): Promise<void> {
    const wanted = references.filter((reference) => this.#reserve(reference));
    await inGroups(wanted, READS_AT_ONCE, (reference) => this.#loadOne(reference));
  }

  #reserve(reference: StoredOutput): boolean {
    const [name, { bytes }] = [keyOfOutput(reference), reference];
    if (this.#tried.has(name) || (bytes > this.#bytesLeft && this.#tried.size > 0)) return false;
    this.#tried.add(name);
    this.#bytesLeft -= bytes;
    return true;
  }

  async #loadOne(reference: StoredOutput): Promise<void> {
    const data = await this.#read(reference[OUTPUT_KEY]).catch(ignoreUnreadable);
    if (!data) return;
    const value = decodeStoredOutput(data, reference);
    this.contents.set(keyOfOutput(reference), value);
    // A batch's output is a list of its items' outputs.
    await this.load(storedOutputsIn(value));
  }
}

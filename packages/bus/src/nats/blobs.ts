import { randomUUID } from "node:crypto";
import { sha256, tryJson } from "@tercet/contracts";
import * as z from "zod";
import type { BlobStore, StoredMessage } from "../transport.ts";
import type { Link } from "./link.ts";
import { fetchStored, removeStored, store } from "./streams.ts";
import { blobStore } from "./topology.ts";

const CHUNK_BYTES = 512 * 1024;

const Description = z.object({ name: z.string(), nuid: z.string().regex(/^[\w-]+$/), chunks: z.int() });
type Description = z.infer<typeof Description>;

/** Ties chunks to their blob, so that a forged description cannot have another blob's chunks removed. */
const markOf = (name: string) => sha256(name).slice(0, 32);

const padded = (bytes: Buffer) => bytes.toString("base64").replaceAll("+", "-").replaceAll("/", "_");

/**
 * A JetStream object store that is only ever added to. The client's own would need every role to have the right
 * to create consumers and to roll up subjects, and with those one role could destroy another's blobs.
 */
export class NatsBlobs implements BlobStore {
  readonly #link: Link;
  readonly #store: ReturnType<typeof blobStore>;

  constructor(link: Link, namespace: string) {
    this.#link = link;
    this.#store = blobStore(namespace);
  }

  async put(name: string, data: Uint8Array): Promise<void> {
    const existing = await this.get(name);
    if (existing && Buffer.compare(existing, data) === 0) return;
    const { connection } = this.#link;
    const chunkBytes = Math.min(CHUNK_BYTES, Math.floor((connection.info?.max_payload ?? Infinity) / 2));
    const description = {
      name,
      nuid: `${markOf(name)}${randomUUID()}`,
      chunks: Math.ceil(data.length / chunkBytes),
    };
    const digest = `SHA-256=${padded(Buffer.from(sha256(data), "hex"))}`;
    const info = {
      ...description,
      bucket: this.#store.bucket,
      size: data.length,
      digest,
      mtime: new Date().toISOString(),
    };
    await this.#link.ask(`store ${name}`, async () => {
      for (let start = 0; start < data.length; start += chunkBytes) {
        await store(this.#link, this.#chunksOf(description), data.subarray(start, start + chunkBytes));
      }
      await store(this.#link, this.#subjectOf(name), JSON.stringify(info));
    });
  }

  /** Of several under one name, the one whose hash the name ends in. */
  get(name: string): Promise<Uint8Array | undefined> {
    return this.#link.ask(`read ${name}`, async () => {
      let first: Uint8Array | undefined;
      for await (const description of this.#descriptions(this.#subjectOf(name))) {
        const chunks: Uint8Array[] = [];
        for await (const { body } of this.#scan(this.#chunksOf(description)))
          if (chunks.push(body) >= description.chunks) break;
        const data = Buffer.concat(chunks);
        if (name.endsWith(sha256(data))) return data;
        first ??= data;
      }
      return first;
    });
  }

  list(): ReturnType<BlobStore["list"]> {
    return this.#link.ask("list the blobs", async () => {
      const blobs = new Map<string, number>();
      for await (const { name, stored_at_ms } of this.#descriptions(`${this.#store.prefix}.M.>`))
        blobs.set(name, stored_at_ms);
      return [...blobs].map(([name, stored_at_ms]) => ({ name, stored_at_ms }));
    });
  }

  remove(name: string): Promise<void> {
    return this.#link.ask(`remove ${name}`, async () => {
      // The name first, so that no one finds a blob whose chunks have gone.
      const filters = [this.#subjectOf(name)];
      for await (const description of this.#descriptions(this.#subjectOf(name)))
        filters.push(this.#chunksOf(description));
      for (const filter of filters)
        for await (const { sequence } of this.#scan(filter))
          await removeStored(this.#link, this.#store.stream, sequence);
    });
  }

  async *#descriptions(filter: string): AsyncIterable<Description & { stored_at_ms: number }> {
    for await (const message of this.#scan(filter)) {
      const description = Description.safeParse(tryJson(Buffer.from(message.body).toString())).data;
      if (
        description?.nuid.startsWith(markOf(description.name)) &&
        message.subject === this.#subjectOf(description.name)
      )
        yield { ...description, stored_at_ms: message.stored_at_ms };
    }
  }

  async *#scan(filter: string): AsyncIterable<StoredMessage> {
    for (let seq = 1; ; ) {
      const message = await fetchStored(this.#link, this.#store.stream, { seq, next_by_subj: filter });
      if (!message) return;
      yield message;
      seq = message.sequence + 1;
    }
  }

  #subjectOf(name: string): string {
    return `${this.#store.prefix}.M.${padded(Buffer.from(name))}`;
  }

  #chunksOf({ nuid }: Description): string {
    return `${this.#store.prefix}.C.${nuid}`;
  }
}

import { randomUUID } from "node:crypto";
import { sha256, tryParseJson } from "@tercet/base";
import * as z from "zod";
import { lastToken } from "../subjects.ts";
import type { BlobStore, StoredMessage, SweptBlobStore } from "../transport.ts";
import type { NatsLink } from "./link.ts";
import { fetchStored, publishToStream, removeStored } from "./streams.ts";
import { blobStore } from "./topology.ts";

const CHUNK_BYTES = 512 * 1024;

const BlobDescription = z.object({ name: z.string(), nuid: z.string().regex(/^[\w-]+$/), chunks: z.int() });
type BlobDescription = z.infer<typeof BlobDescription>;

/** Ties chunks to their blob, so that a forged description cannot have another blob's chunks removed. */
const chunkPrefixOf = (name: string) => sha256(name).slice(0, 32);

/** Follows that prefix, so that an erasure can tell whose the chunks of an unfinished blob are. */
const ownerTokenOf = (name: string) => sha256(name.split("/", 1)[0] ?? "").slice(0, 16);

/** A writer that has stored no chunk for this long has died. One that was only frozen finds that out. */
const ABANDONED_AFTER_MS = 30_000;

const toPaddedBase64Url = (bytes: Buffer) =>
  bytes.toString("base64").replaceAll("+", "-").replaceAll("/", "_");

/**
 * A JetStream object store that is only ever added to. The client's own would need every role to have the right
 * to create consumers and to roll up subjects, and with those one role could destroy another's blobs.
 */
export class NatsBlobs implements SweptBlobStore {
  readonly #link: NatsLink;
  readonly #store: ReturnType<typeof blobStore>;

  constructor(link: NatsLink, namespace: string) {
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
      nuid: `${chunkPrefixOf(name)}${ownerTokenOf(name)}${randomUUID()}`,
      chunks: Math.ceil(data.length / chunkBytes),
    };
    const digest = `SHA-256=${toPaddedBase64Url(Buffer.from(sha256(data), "hex"))}`;
    const info = {
      ...description,
      bucket: this.#store.bucket,
      size: data.length,
      digest,
      mtime: new Date().toISOString(),
    };
    await this.#link.attempt(`store ${name}`, async () => {
      const startedAtMs = Date.now();
      for (let start = 0; start < data.length; start += chunkBytes) {
        await publishToStream(
          this.#link,
          this.#chunksOf(description),
          data.subarray(start, start + chunkBytes),
        );
      }
      await publishToStream(this.#link, this.#subjectOf(name), JSON.stringify(info));
      const mayHaveBeenSwept = Math.abs(Date.now() - startedAtMs) > ABANDONED_AFTER_MS / 2;
      if (mayHaveBeenSwept && Buffer.compare((await this.get(name)) ?? Buffer.alloc(0), data) !== 0)
        throw new Error("storing it took so long that a part of it was swept away");
    });
  }

  /** If several blobs are stored under one name, this returns the blob whose hash matches the name. */
  get(name: string): Promise<Uint8Array | undefined> {
    return this.#link.attempt(`read ${name}`, async () => {
      let first: Uint8Array | undefined;
      for await (const description of this.#readDescriptions(this.#subjectOf(name))) {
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
    return this.#link.attempt("list the blobs", async () => {
      const blobs = new Map<string, number>();
      for await (const { name, stored_at_ms } of this.#readDescriptions(`${this.#store.prefix}.M.>`))
        blobs.set(name, stored_at_ms);
      return [...blobs].map(([name, stored_at_ms]) => ({ name, stored_at_ms }));
    });
  }

  remove(name: string): Promise<void> {
    return this.#link.attempt(`remove ${name}`, async () => {
      // The name first, so that no one finds a blob whose chunks have gone.
      const filters = [this.#subjectOf(name)];
      for await (const description of this.#readDescriptions(this.#subjectOf(name)))
        filters.push(this.#chunksOf(description));
      for (const filter of filters)
        for await (const { sequence } of this.#scan(filter))
          await removeStored(this.#link, this.#store.stream, sequence);
    });
  }

  removeUnfinished({
    nowMs,
    owners = new Set(),
  }: Parameters<SweptBlobStore["removeUnfinished"]>[0]): Promise<void> {
    const { stream, prefix } = this.#store;
    const ownerTokens = new Set([...owners].map(ownerTokenOf));
    return this.#link.attempt("remove the unfinished blobs", async () => {
      // The chunks are listed first, so that a blob which is finished meanwhile is seen to be.
      const { state } = await this.#link.manager.streams.info(stream, { subjects_filter: `${prefix}.C.>` });
      const unfinished = new Set(Object.keys(state.subjects ?? {}));
      for await (const description of this.#readDescriptions(`${prefix}.M.>`))
        unfinished.delete(this.#chunksOf(description));

      for (const subject of unfinished) {
        const chunks = [];
        for await (const { sequence, stored_at_ms } of this.#scan(subject))
          chunks.push({ sequence, stored_at_ms });
        const isAbandoned = chunks.every(({ stored_at_ms }) => stored_at_ms < nowMs - ABANDONED_AFTER_MS);
        if (!isAbandoned && !ownerTokens.has(lastToken(subject).slice(32, 48))) continue;
        for (const { sequence } of chunks) await removeStored(this.#link, stream, sequence);
      }
    });
  }

  async *#readDescriptions(filter: string): AsyncIterable<BlobDescription & { stored_at_ms: number }> {
    for await (const message of this.#scan(filter)) {
      const description = BlobDescription.safeParse(tryParseJson(Buffer.from(message.body).toString())).data;
      if (
        description?.nuid.startsWith(chunkPrefixOf(description.name)) &&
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
    return `${this.#store.prefix}.M.${toPaddedBase64Url(Buffer.from(name))}`;
  }

  #chunksOf({ nuid }: BlobDescription): string {
    return `${this.#store.prefix}.C.${nuid}`;
  }
}

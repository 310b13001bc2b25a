import type { ObjectInfo, ObjectStore } from "nats";
import { type BlobStore, BusError } from "../transport.ts";
import type { Link } from "./link.ts";
import { blobBucket } from "./topology.ts";

/** The client waits for ever for a chunk that is not there. */
const READ_TIMEOUT_MS = 60_000;

export class NatsBlobs implements BlobStore {
  readonly #link: Link;
  readonly #bucket: string;
  #opened: ObjectStore | undefined;

  constructor(link: Link, namespace: string) {
    this.#link = link;
    this.#bucket = blobBucket(namespace);
  }

  put(name: string, data: Uint8Array): Promise<void> {
    return this.#with(`store ${name}`, async (store) => {
      // Names are hashes, and writing one again would pull its chunks from under a reader.
      if (!(await store.info(name))) await store.putBlob({ name }, data);
    });
  }

  get(name: string): Promise<Uint8Array | undefined> {
    return this.#with(`read ${name}`, async (store) => (await limited(store.getBlob(name))) ?? undefined);
  }

  list(): ReturnType<BlobStore["list"]> {
    const entry = ({ name, mtime }: ObjectInfo) => ({ name, stored_at_ms: Date.parse(mtime) });
    return this.#with("list the blobs", async (store) => (await limited(store.list())).map(entry));
  }

  /** By purging, since the client's `delete` leaves a marker for good, and needs room to write it. */
  remove(name: string): Promise<void> {
    return this.#with(`remove ${name}`, async (store) => {
      const info = await store.info(name);
      if (!info) return;
      const encoded = Buffer.from(name).toString("base64").replaceAll("+", "-").replaceAll("/", "_");
      // The name first, so that no one finds a blob whose chunks have gone.
      for (const part of [`M.${encoded}`, `C.${info.nuid}`]) {
        await this.#link.manager.streams.purge(`OBJ_${this.#bucket}`, {
          filter: `$O.${this.#bucket}.${part}`,
        });
      }
    });
  }

  #with<T>(action: string, act: (store: ObjectStore) => Promise<T>): Promise<T> {
    return this.#link.ask(action, async () => {
      this.#opened ??= await this.#link.jetstream.views.os(this.#bucket);
      return act(this.#opened);
    });
  }
}

function limited<T>(reading: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(
      () => reject(new BusError("The object store did not answer")),
      READ_TIMEOUT_MS,
    ).unref();
    reading.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

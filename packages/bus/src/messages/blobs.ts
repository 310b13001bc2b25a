import { sha256 } from "@tercet/base";
import { UnreadableError } from "../errors.ts";
import type { BlobStore } from "../transport.ts";

/** The owner of what belongs to no run. */
export const SHARED_BLOB_OWNER = "@fleet";

/** Resolves to the blob's name: its owner, which is usually a run, and its SHA-256. */
export async function putBlob(blobs: BlobStore, owner: string, data: Uint8Array): Promise<string> {
  const name = `${owner}/${sha256(data)}`;
  await blobs.put(name, data);
  return name;
}

export async function getBlob(blobs: BlobStore, name: string): Promise<Uint8Array> {
  const data = await blobs.get(name);
  if (!data) throw new UnreadableError(`The object store has no ${name}.`);
  if (!name.endsWith(`/${sha256(data)}`)) throw new UnreadableError(`${name} does not match its hash.`);
  return data;
}

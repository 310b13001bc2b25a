import { type BlobStore, UnreadableError } from "@tercet/bus";
import { SnapshotId, sha256, tryJson } from "@tercet/contracts";
import * as z from "zod";

/** A snapshot is one of these in the object store, and is named by its hash. */
const Manifest = z.object({
  tree: z.string().regex(/^[0-9a-f]{40}$/),
  /** The snapshot that has all the objects that the pack leaves out. */
  parent: SnapshotId.optional(),
  /** A git pack, in pieces. */
  pack: z.array(SnapshotId),
  upload: z.object({ folder: z.string(), files: z.int(), first_paths: z.array(z.string()) }).optional(),
});
export type Manifest = z.infer<typeof Manifest>;

export async function putBlob(blobs: BlobStore, runId: string, data: Uint8Array): Promise<string> {
  const name = `${runId}/${sha256(data)}`;
  await blobs.put(name, data);
  return name;
}

export async function getBlob(blobs: BlobStore, name: string): Promise<Uint8Array> {
  const data = await blobs.get(name);
  if (data && name.endsWith(`/${sha256(data)}`)) return data;
  throw new UnreadableError(`The object store has no ${name}, which holds some of the workspace.`);
}

export async function readManifest(blobs: BlobStore, id: SnapshotId): Promise<Manifest> {
  const manifest = Manifest.safeParse(tryJson(Buffer.from(await getBlob(blobs, id)).toString())).data;
  if (!manifest) throw new UnreadableError(`${id} is not a snapshot of a workspace.`);
  return manifest;
}

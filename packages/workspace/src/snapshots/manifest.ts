import { tryParseJson } from "@tercet/base";
import { type BlobStore, getBlob, UnreadableError } from "@tercet/bus";
import { SnapshotId } from "@tercet/contracts";
import * as z from "zod";

/** A snapshot is stored in the object store as a manifest. The snapshot's id is the manifest's hash. */
const Manifest = z.object({
  tree: z.string().regex(/^[0-9a-f]{40}$/),
  /** The snapshot that has all the objects that the pack leaves out. */
  parent: SnapshotId.optional(),
  /** The names of the blobs that together make up a git pack. */
  pack: z.array(SnapshotId),
  upload: z
    .object({
      folder: z.string().optional(),
      files: z.int(),
      first_paths: z.array(z.string()),
      /** The rules of the .gitignore files above the folder. */
      ignore_rules: z.array(z.string()).optional(),
    })
    .optional(),
});
export type Manifest = z.infer<typeof Manifest>;

export async function readManifest(blobs: BlobStore, id: SnapshotId): Promise<Manifest> {
  const manifest = Manifest.safeParse(tryParseJson(Buffer.from(await getBlob(blobs, id)).toString())).data;
  if (!manifest) throw new UnreadableError(`${id} is not a snapshot of a workspace.`);
  return manifest;
}

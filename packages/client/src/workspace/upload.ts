import type { Transport } from "@tercet/bus";
import type { SnapshotId } from "@tercet/contracts";
import { uploadFolder, withRepository } from "@tercet/workspace";

/** Stores the folder's files on the bus, and resolves to the id of their snapshot. */
export function uploadWorkspace(
  bus: Transport,
  runId: string,
  folder: string,
): Promise<SnapshotId | undefined> {
  return withRepository(bus.blobs, runId, (repository) => uploadFolder(repository, folder));
}

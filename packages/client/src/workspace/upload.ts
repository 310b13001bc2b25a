import type { Transport } from "@tercet/bus";
import type { SnapshotId } from "@tercet/contracts";
import { uploadFolder as uploadToRepository, withRepository } from "@tercet/workspace";

/** Stores the folder's files on the bus, and resolves to the id of their snapshot. */
export function uploadFolder(bus: Transport, runId: string, folder: string): Promise<SnapshotId | undefined> {
  return withRepository(bus.blobs, runId, (repository) => uploadToRepository(repository, folder));
}

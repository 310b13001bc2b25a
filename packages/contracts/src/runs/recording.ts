import * as z from "zod";
import { FORMAT_VERSION } from "../format.ts";
import { SnapshotId } from "../goals/workspace.ts";
import { JournalEntry } from "../tasks/journal.ts";
import { AttemptId } from "../tasks/task-ref.ts";
import { Catalogue } from "../tools/tools.ts";
import { Name, Role } from "../values/names.ts";
import { LogEntry } from "./events.ts";

/** A run in one file, with all that it takes to play it again. */
export const Recording = z.object({
  tercet_recording: z.literal(FORMAT_VERSION),
  run_id: Name,
  log: z.array(LogEntry).min(1),
  /** Also those of a retried run, where a write of that one may be answered from the record. */
  journals: z.array(
    z.object({ run_id: Name, role: Role, attempt_id: AttemptId, entries: z.array(JournalEntry) }),
  ),
  /** By specialist, as they were when it was saved. */
  catalogues: z.record(Name, Catalogue),
  /** The workspace's snapshots, in base64. */
  blobs: z.record(SnapshotId, z.base64()),
});
export type Recording = z.infer<typeof Recording>;

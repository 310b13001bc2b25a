import { checkMessageOption } from "@tercet/client/internal";
import { withFoundRun } from "../../session/find-run.ts";
import { printJson, printNotice, printWarning } from "../../terminal/output.ts";
import { exitCodeOfApplying, printAppliedFiles, printAppliedNotices } from "./applied-report.ts";

interface ApplyOptions {
  workspace?: string;
  checkpoint?: string;
  branch?: string;
  message?: string;
  json?: boolean;
}

export function main(
  givenRunId: string | undefined,
  { workspace, checkpoint, branch, message, json }: ApplyOptions,
): Promise<number> {
  checkMessageOption({ branch, message });
  return withFoundRun(givenRunId, async ({ run_id: runId }, { client }) => {
    const applied = await client.apply(runId, { folder: workspace, checkpoint, branch, message });
    const { status } = await client.show(applied.run_id);
    if (applied.run_id !== runId)
      printNotice(`These are the files of ${applied.run_id}, which continues ${runId}.`);
    if (json) printJson({ ...applied, branch: branch ?? null });
    else printAppliedFiles(applied);
    printAppliedNotices(applied, branch);
    if (checkpoint === undefined && status !== "succeeded")
      printWarning(`The run's status is ${status}, so that is only the work that has been accepted so far.`);
    return exitCodeOfApplying(applied);
  });
}

import { countWithNoun } from "@tercet/base";
import { EXIT } from "../../process/exit-codes.ts";
import { withSessionForRun } from "../../session/session.ts";
import { print, printJson, printNotice, printWarning } from "../../terminal/output.ts";
import { alignColumns, safeLine } from "../../terminal/style.ts";

interface ApplyOptions {
  workspace?: string;
  checkpoint?: string;
  branch?: string;
  json?: boolean;
}

export function main(runId: string, { workspace, checkpoint, branch, json }: ApplyOptions): Promise<number> {
  return withSessionForRun(runId, async ({ client }) => {
    const { status } = await client.show(runId);
    const { folder, changed, left_out } = await client.apply(runId, {
      folder: workspace,
      checkpoint,
      branch,
    });
    if (json) printJson({ folder, branch: branch ?? null, changed, left_out });
    else if (changed.length > 0)
      print(alignColumns(changed.map(({ change, path }) => [change, safeLine(path)])).join("\n"));

    const where = safeLine(branch === undefined ? folder : `the new branch ${branch} of ${folder}`);
    printNotice(
      changed.length > 0
        ? `Changed ${countWithNoun(changed.length, "file")} in ${where}.`
        : "There is nothing to change.",
    );
    for (const path of left_out)
      printWarning(`${safeLine(path)} is never uploaded, so it was not written. tercet diff shows it.`);
    if (checkpoint === undefined && status !== "succeeded")
      printWarning(`The run's status is ${status}, so that is only the work that has been accepted so far.`);
    return EXIT.ok;
  });
}

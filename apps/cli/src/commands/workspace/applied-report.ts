import { countWithNoun } from "@tercet/base";
import type { Client } from "@tercet/client";
import { EXIT } from "../../process/exit-codes.ts";
import { print, printNotice, printWarning } from "../../terminal/output.ts";
import { alignColumns, safeLine } from "../../terminal/style.ts";

type AppliedFiles = Awaited<ReturnType<Client["apply"]>>;

/** When a branch was made, standard output has only the pull request's body, so that it can be piped. */
export function printAppliedFiles({ changed, pull_request }: AppliedFiles): void {
  const list = alignColumns(changed.map(({ change, path }) => [change, safeLine(path)])).join("\n");
  if (pull_request) {
    print(pull_request.body);
    printNotice(`\n${list}`);
  } else if (list) print(list);
}

export function printAppliedNotices(applied: AppliedFiles, branch: string | undefined): void {
  const { folder, changed, left_out, commits, pull_request } = applied;
  const where = safeLine(branch === undefined ? folder : `the new branch ${branch} of ${folder}`);
  if (changed.length > 0) printNotice(`Changed ${countWithNoun(changed.length, "file")} in ${where}.`);
  else printNotice(`There is nothing to change${branch === undefined ? "" : ", so no branch was made"}.`);
  if (pull_request) printNotice(`The commit's subject is: ${safeLine(pull_request.title)}`);
  for (const { repository } of commits.slice(0, -1)) {
    printWarning(
      safeLine(
        `The submodule ${repository} has a new branch ${branch} too. Push it first, or nobody else can check the outer commit out.`,
      ),
    );
  }
  for (const path of left_out) {
    printWarning(
      `${safeLine(path)} was not written, because Tercet never adds such a file. The change is incomplete without it: tercet diff shows it.`,
    );
  }
}

export const exitCodeOfApplying = ({ left_out }: AppliedFiles) =>
  left_out.length > 0 ? EXIT.failed : EXIT.ok;

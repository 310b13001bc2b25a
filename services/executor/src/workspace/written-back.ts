import { InputError, quote } from "@tercet/base";
import type { Checkout, Repository } from "@tercet/workspace";
import type { FileToolContext } from "./file-tool.ts";
import { linesOf } from "./line-endings.ts";
import { hasLineNumber } from "./line-numbers.ts";

// A model may copy what it was shown into a file, together with what Tercet added to it.

/** The notices that stand in for text, or come between the pages of a text. */
const NOTICE = new RegExp(
  [
    String.raw`\[Left out: (?:\d+ of \d+ (?:characters|items|fields)|a later call gave|the images of this result)`,
    String.raw`\[\d+ bytes of output were dropped here\]`,
    String.raw`\[There is more\. Ask for less at a time\.\]`,
    String.raw`\[Cut at the limit of \d+ MiB\. The whole result had \d+ bytes`,
    String.raw`\[Characters \d+ to \d+ of \d+\. (?:Read on|This is the end)`,
    String.raw`\[Answered from the record: this exact call`,
  ].join("|"),
  "g",
);

/** Each one costs a search of the workspace. */
const MAX_NOTICES_LOOKED_FOR = 20;

export const VERBATIM_ADVICE = "If you do mean exactly this text, set verbatim.";

const noticesIn = (text: string) => [...new Set(text.match(NOTICE))];

const describeNotice = (notice: string) =>
  `${quote(notice)} begins a notice from Tercet, which is no part of the text around it. Text is probably missing there. Read what was left out, or change only the parts that you need to with workspace__edit.`;

async function listFilesWith(text: string, tree: string, { git }: Repository): Promise<string[]> {
  return git.runForFields(["grep", "-lzF", "-e", text, tree], { allowedExitCodes: [1] });
}

/** Throws if the new text has something of Tercet's own that neither this file nor any other already has. */
export async function refuseWrittenBackText(
  { oldText, newText }: { oldText: string; newText: string },
  { tree, repository }: FileToolContext,
): Promise<void> {
  const notices = noticesIn(newText).filter((notice) => !oldText.includes(notice));
  for (const notice of notices.slice(0, MAX_NOTICES_LOOKED_FOR))
    if ((await listFilesWith(notice, tree, repository)).length === 0)
      throw new InputError(`Nothing was written. ${describeNotice(notice)} ${VERBATIM_ADVICE}`);
  if (isNumbered(newText) && !linesOf(oldText).some(hasLineNumber))
    throw new InputError(
      `Nothing was written, because the text has the line numbers of workspace__read, which are no part of a file. Leave them out. ${VERBATIM_ADVICE}`,
    );
}

function isNumbered(text: string): boolean {
  const lines = linesOf(text);
  return lines.filter(hasLineNumber).length * 2 > lines.length;
}

/**
 * A command's text does not say whether it writes a notice or only looks for one. So a command that has a notice is
 * judged by the files that it leaves.
 */
export async function findNoticeWrittenByCommand(
  command: string,
  { checkout, tree, repository }: { checkout: Checkout; tree: string; repository: Repository },
): Promise<string | undefined> {
  const notices = noticesIn(command).slice(0, MAX_NOTICES_LOOKED_FOR);
  if (notices.length === 0) return undefined;
  const newTree = await checkout.writeTree();
  for (const notice of notices) {
    const isIn = async (files: string) => (await listFilesWith(notice, files, repository)).length > 0;
    if ((await isIn(newTree)) && !(await isIn(tree)))
      return `The command ran, and damaged a file. ${describeNotice(notice)}`;
  }
  return undefined;
}

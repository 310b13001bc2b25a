import { mkdir, readFile, stat, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { countWithNoun, InputError, quote } from "@tercet/base";
import { isNeverUploaded, resolveInsideWorkspace, safeRelativePath } from "@tercet/workspace";
import * as z from "zod";
import { readStepDiff } from "./diff.ts";
import { defineFileTool, type FileTool } from "./file-tool.ts";
import { linesOf } from "./line-endings.ts";
import { numberLines, redactKeepingLines } from "./line-numbers.ts";
import { readListing, streamTreeListing } from "./listing.ts";
import { searchFiles } from "./search.ts";
import { decodeFile, NEW_TEXT_FILE, replaceText, replaceWholeText, type TextFile } from "./text-file.ts";
import { refuseDroppingUnreadLines } from "./unread-lines.ts";
import { refuseWrittenBackText } from "./written-back.ts";

const MAX_FILE_BYTES = 8 * 1024 * 1024;

const path = z.string().describe("From the workspace's root");
const optionalPath = z.string().optional().describe("Only this folder or file");

export const FILE_TOOLS: Record<string, FileTool> = {
  read: defineFileTool(
    {
      description:
        "Reads a text file of the workspace, whole or some of its lines. Each line is shown after its number and →, which are no part of the file.",
      shape: { path, first_line: z.int().min(1).optional(), lines: z.int().min(1).optional() },
    },
    async ({ path, first_line = 1, lines = Infinity }, { root, redactor }) => {
      const { text } = await readText(await resolveInsideWorkspace(root, path), path);
      const fileLines = linesOf(redactKeepingLines(text, redactor));
      if (first_line > Math.max(fileLines.length, 1))
        throw new InputError(`${quote(path)} has ${countWithNoun(fileLines.length, "line")}.`);
      const shown = fileLines.slice(first_line - 1, first_line - 1 + lines);
      const isPart = shown.length < fileLines.length;
      return {
        text: numberLines(shown, first_line),
        structured: shown.join(""),
        note: isPart || text === "" ? `The file has ${countWithNoun(fileLines.length, "line")}.` : undefined,
      };
    },
  ),
  list: defineFileTool(
    {
      description:
        "Lists the workspace's files, at every depth, without the ignored files that commands made.",
      shape: { path: optionalPath },
    },
    async ({ path = "." }, context) => ({
      text:
        (await readListing(streamTreeListing(["--name-only"], path, context))) || "There are no files there.",
    }),
  ),
  search: defineFileTool(
    {
      description:
        "Finds the lines that match a pattern in the files that workspace__list shows, as path:line:text.",
      shape: {
        pattern: z.string().describe("As for grep -E"),
        path: optionalPath,
        ignore_case: z.boolean().optional(),
      },
    },
    searchFiles,
  ),
  diff: defineFileTool(
    {
      description:
        "Shows what this step has changed in the workspace so far, as a unified diff of each file. These are the changes that will be judged.",
      shape: { path: optionalPath },
    },
    async ({ path = "." }, context) => ({ text: await readStepDiff(path, context) }),
  ),
  write: defineFileTool(
    {
      description:
        "Makes a file of the workspace, with its folders, or replaces all of its text and keeps its line ends and encoding. To change a part, use workspace__edit.",
      shape: {
        path,
        content: z.string(),
        verbatim: z
          .boolean()
          .optional()
          .describe("Rarely needed. Stores exactly this content as UTF-8, unchecked, whatever the file was"),
      },
      mutates: true,
    },
    async ({ path, content, verbatim }, context) => {
      const file = await resolveInsideWorkspace(context.root, path);
      const stats = await stat(file).catch(() => undefined);
      if (stats?.isFile() === false) throw notAFileError(path);
      const old =
        stats && !verbatim
          ? await readText(file, path, " To replace it with UTF-8 text, set verbatim.")
          : NEW_TEXT_FILE;
      if (!verbatim) {
        const change = { path, oldText: old.text, newText: content };
        await refuseWrittenBackText(change, context);
        refuseDroppingUnreadLines(change, context);
      }
      const bytes = replaceWholeText(old, content);
      await mkdir(dirname(file), { recursive: true });
      await writeFile(file, bytes);
      return { text: `Wrote ${path}.` };
    },
  ),
  edit: defineFileTool(
    {
      description:
        "Replaces text in a file of the workspace, and keeps its line ends and encoding. old_text must be in it exactly once, unless all is set.",
      shape: {
        path,
        old_text: z.string().min(1),
        new_text: z.string(),
        all: z.boolean().optional(),
        verbatim: z
          .boolean()
          .optional()
          .describe("Rarely needed. Takes both texts exactly, with their line ends, unchecked"),
      },
      mutates: true,
    },
    async ({ path, ...edit }, context) => {
      const file = await resolveInsideWorkspace(context.root, path);
      const { text, encode } = await readText(file, path);
      const edited = replaceText(text, edit);
      if (!edit.verbatim) await refuseWrittenBackText({ oldText: text, newText: edit.new_text }, context);
      await writeFile(file, encode(edited));
      return { text: `Edited ${path}.` };
    },
  ),
};

const notAFileError = (path: string) => new InputError(`${quote(path)} is not a file.`);

async function readText(file: string, path: string, moreAdvice = ""): Promise<TextFile> {
  const stats = await stat(file).catch(() => undefined);
  if (!stats) {
    const reason = isNeverUploaded(safeRelativePath(path))
      ? " A file of this name may hold secrets, and is never uploaded."
      : "";
    throw new InputError(`There is no file ${quote(path)}.${reason}`);
  }
  if (!stats.isFile()) throw notAFileError(path);
  if (stats.size > MAX_FILE_BYTES)
    throw new InputError(`${quote(path)} is over the limit of 8 MiB.${moreAdvice || " Search it instead."}`);
  const decoded = decodeFile(await readFile(file));
  if (decoded) return decoded;
  throw new InputError(
    `${quote(path)} is a binary file of ${countWithNoun(stats.size, "byte")}, or text that is not UTF-8. To read or edit such text, first convert it to UTF-8, as with iconv.${moreAdvice}`,
  );
}

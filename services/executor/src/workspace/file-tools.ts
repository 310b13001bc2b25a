import { mkdir, readFile, stat, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { countWithNoun, InputError, type JsonObject, quote } from "@tercet/base";
import { answerSchema } from "@tercet/model";
import { type Repository, resolveInsideWorkspace, safeRelativePath } from "@tercet/workspace";
import * as z from "zod";
import { gitGrepArguments, matchingLines } from "./search.ts";
import { decodeFile, replaceText, type TextFile } from "./text-file.ts";

const MAX_FILE_BYTES = 8 * 1024 * 1024;
const MAX_LISTING_BYTES = 1024 * 1024;

/**
 * The files as a tool sees them: on disk under `root`, and as a git `tree` that leaves out the ignored files.
 */
interface FileToolContext {
  root: string;
  tree: string;
  /** The accepted files, from which the step's changes are measured. */
  acceptedTree: string;
  repository: Repository;
  signal: AbortSignal;
}

export interface FileTool {
  description: string;
  input_schema: JsonObject;
  mutates: boolean;
  run(args: JsonObject, context: FileToolContext): Promise<string>;
}

function defineFileTool<Shape extends z.ZodRawShape>(
  { description, shape, mutates = false }: { description: string; shape: Shape; mutates?: boolean },
  run: (args: z.infer<z.ZodObject<Shape>>, context: FileToolContext) => Promise<string>,
): FileTool {
  const schema = z.object(shape);
  return {
    description,
    mutates,
    input_schema: answerSchema(schema),
    run: (args, context) => run(schema.parse(args), context),
  };
}

const path = z.string().describe("From the workspace's root");
const optionalPath = z.string().optional().describe("Only this folder or file");

export const FILE_TOOLS: Record<string, FileTool> = {
  read: defineFileTool(
    {
      description: "Reads a text file of the workspace, whole or some of its lines.",
      shape: { path, first_line: z.int().min(1).optional(), lines: z.int().min(1).optional() },
    },
    async ({ path, first_line = 1, lines = Infinity }, { root }) => {
      const fileLines = (await readText(await resolveInsideWorkspace(root, path), path)).text.split(
        /(?<=\n)/,
      );
      if (first_line > fileLines.length)
        throw new InputError(`${quote(path)} has ${countWithNoun(fileLines.length, "line")}.`);
      return fileLines.slice(first_line - 1, first_line - 1 + lines).join("");
    },
  ),
  list: defineFileTool(
    {
      description: "Lists the workspace's files, at every depth, without those that .gitignore names.",
      shape: { path: optionalPath },
    },
    async ({ path = "." }, context) =>
      (await readListing(streamGitOutput(["ls-tree", "-r", "--name-only", context.tree], path, context))) ||
      "There are no files there.",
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
    async ({ path = ".", ...search }, context) => {
      const candidates = streamGitOutput([...gitGrepArguments(search), context.tree], path, context);
      const matches = await readListing(matchingLines(search, candidates));
      return matches.replaceAll(`${context.tree}:`, "") || "Nothing matches.";
    },
  ),
  write: defineFileTool(
    {
      description:
        "Makes a file of the workspace, with its folders, or replaces all of it. To change a part, use workspace__edit.",
      shape: { path, content: z.string() },
      mutates: true,
    },
    async ({ path, content }, { root }) => {
      const file = await resolveInsideWorkspace(root, path);
      if ((await stat(file).catch(() => undefined))?.isFile() === false) throw notAFileError(path);
      await mkdir(dirname(file), { recursive: true });
      await writeFile(file, content);
      return `Wrote ${path}.`;
    },
  ),
  edit: defineFileTool(
    {
      description:
        "Replaces text in a file of the workspace, and keeps its line ends and encoding. old_text must be in it exactly once, unless all is set.",
      shape: { path, old_text: z.string().min(1), new_text: z.string(), all: z.boolean().optional() },
      mutates: true,
    },
    async ({ path, ...edit }, { root }) => {
      const file = await resolveInsideWorkspace(root, path);
      const { text, encode } = await readText(file, path);
      await writeFile(file, encode(replaceText(text, edit)));
      return `Edited ${path}.`;
    },
  ),
};

const notAFileError = (path: string) => new InputError(`${quote(path)} is not a file.`);

async function readText(file: string, path: string): Promise<TextFile> {
  const stats = await stat(file).catch(() => undefined);
  if (!stats) throw new InputError(`There is no file ${quote(path)}.`);
  if (!stats.isFile()) throw notAFileError(path);
  if (stats.size > MAX_FILE_BYTES)
    throw new InputError(`${quote(path)} is over the limit of 8 MiB. Search it instead.`);
  const decoded = decodeFile(await readFile(file));
  if (decoded) return decoded;
  throw new InputError(
    `${quote(path)} is a binary file of ${countWithNoun(stats.size, "byte")}, or text that is not UTF-8. To read or edit such text, first convert it to UTF-8, as with iconv.`,
  );
}

function streamGitOutput(
  command: string[],
  path: string,
  { repository, signal }: FileToolContext,
): AsyncIterable<Buffer> {
  const pathspec = safeRelativePath(path) === "." ? [] : [safeRelativePath(path)];
  return repository.git
    .with({ GIT_LITERAL_PATHSPECS: "1" })
    .stream([...command, "--", ...pathspec], { signal, allowedExitCodes: [1] });
}

/** Collects the output as text, and stops reading once the output is over the limit. */
async function readListing(output: AsyncIterable<Buffer | string>): Promise<string> {
  const chunks: Buffer[] = [];
  let bytesLeft = MAX_LISTING_BYTES;
  for await (const chunk of output) {
    chunks.push(Buffer.from(chunk));
    bytesLeft -= Buffer.byteLength(chunk);
    if (bytesLeft < 0) break;
  }
  return `${Buffer.concat(chunks)}${bytesLeft < 0 ? "\n[There is more. Ask for less at a time.]" : ""}`.trimEnd();
}

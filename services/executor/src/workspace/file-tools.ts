import { mkdir, readFile, stat, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { counted, InputError, type JsonObject, quote } from "@tercet/contracts";
import { answerSchema } from "@tercet/model";
import { confined, type Repository, relativePath } from "@tercet/workspace";
import * as z from "zod";
import { candidateListing, matchingLines } from "./search.ts";
import { decodeFile, replaced, type TextFile } from "./text-file.ts";

const MAX_FILE_BYTES = 8 * 1024 * 1024;
const MAX_LISTING_BYTES = 1024 * 1024;

/** The files as a tool finds them: on disk, and as a tree without the ignored ones. */
export interface Place {
  root: string;
  tree: string;
  repository: Repository;
  signal: AbortSignal;
}

export interface FileTool {
  description: string;
  input_schema: JsonObject;
  mutates: boolean;
  run(args: JsonObject, place: Place): Promise<string>;
}

function tool<Shape extends z.ZodRawShape>(
  { description, shape, mutates = false }: { description: string; shape: Shape; mutates?: boolean },
  run: (args: z.infer<z.ZodObject<Shape>>, place: Place) => Promise<string>,
): FileTool {
  const schema = z.object(shape);
  return {
    description,
    mutates,
    input_schema: answerSchema(schema),
    run: (args, place) => run(schema.parse(args), place),
  };
}

const path = z.string().describe("From the workspace's root");
const within = z.string().optional().describe("Only this folder or file");

export const FILE_TOOLS: Record<string, FileTool> = {
  read: tool(
    {
      description: "Reads a text file of the workspace, whole or some of its lines.",
      shape: { path, first_line: z.int().min(1).optional(), lines: z.int().min(1).optional() },
    },
    async ({ path, first_line = 1, lines = Infinity }, { root }) => {
      const all = (await readText(await confined(root, path), path)).text.split(/(?<=\n)/);
      if (first_line > all.length) throw new InputError(`${quote(path)} has ${counted(all.length, "line")}.`);
      return all.slice(first_line - 1, first_line - 1 + lines).join("");
    },
  ),
  list: tool(
    {
      description: "Lists the workspace's files, at every depth, without those that .gitignore names.",
      shape: { path: within },
    },
    async ({ path = "." }, place) =>
      (await listing(gitOutput(["ls-tree", "-r", "--name-only", place.tree], path, place))) ||
      "There are no files there.",
  ),
  search: tool(
    {
      description:
        "Finds the lines that match a pattern in the files that workspace__list shows, as path:line:text.",
      shape: {
        pattern: z.string().describe("As for grep -E"),
        path: within,
        ignore_case: z.boolean().optional(),
      },
    },
    async ({ path = ".", ...search }, place) => {
      const candidates = gitOutput([...candidateListing(search), place.tree], path, place);
      const found = await listing(matchingLines(search, candidates));
      return found.replaceAll(`${place.tree}:`, "") || "Nothing matches.";
    },
  ),
  write: tool(
    {
      description:
        "Makes a file of the workspace, with its folders, or replaces all of it. To change a part, use workspace__edit.",
      shape: { path, content: z.string() },
      mutates: true,
    },
    async ({ path, content }, { root }) => {
      const file = await confined(root, path);
      if ((await stat(file).catch(() => undefined))?.isFile() === false) throw notAFile(path);
      await mkdir(dirname(file), { recursive: true });
      await writeFile(file, content);
      return `Wrote ${path}.`;
    },
  ),
  edit: tool(
    {
      description:
        "Replaces text in a file of the workspace, and keeps its line ends and encoding. old_text must be in it exactly once, unless all is set.",
      shape: { path, old_text: z.string().min(1), new_text: z.string(), all: z.boolean().optional() },
      mutates: true,
    },
    async ({ path, ...edit }, { root }) => {
      const file = await confined(root, path);
      const { text, encode } = await readText(file, path);
      await writeFile(file, encode(replaced(text, edit)));
      return `Edited ${path}.`;
    },
  ),
};

const notAFile = (path: string) => new InputError(`${quote(path)} is not a file.`);

async function readText(file: string, path: string): Promise<TextFile> {
  const found = await stat(file).catch(() => undefined);
  if (!found) throw new InputError(`There is no file ${quote(path)}.`);
  if (!found.isFile()) throw notAFile(path);
  if (found.size > MAX_FILE_BYTES)
    throw new InputError(`${quote(path)} is over the limit of 8 MiB. Search it instead.`);
  const decoded = decodeFile(await readFile(file));
  if (decoded) return decoded;
  throw new InputError(`${quote(path)} is a binary file of ${counted(found.size, "byte")}.`);
}

function gitOutput(command: string[], path: string, { repository, signal }: Place): AsyncIterable<Buffer> {
  const only = relativePath(path) === "." ? [] : [relativePath(path)];
  return repository.git
    .with({ GIT_LITERAL_PATHSPECS: "1" })
    .stream([...command, "--", ...only], { signal, allow: [1] });
}

/** Stops reading once it has more than the limit. */
async function listing(output: AsyncIterable<Buffer | string>): Promise<string> {
  const chunks: Buffer[] = [];
  let room = MAX_LISTING_BYTES;
  for await (const chunk of output) {
    chunks.push(Buffer.from(chunk));
    room -= Buffer.byteLength(chunk);
    if (room < 0) break;
  }
  return `${Buffer.concat(chunks)}${room < 0 ? "\n[There is more. Ask for less at a time.]" : ""}`.trimEnd();
}

import { posix } from "node:path";
import type { InstructionFile } from "@tercet/contracts";
import { decodePath } from "../git/git.ts";
import { Checkout } from "../snapshots/checkout.ts";
import { EMPTY_SNAPSHOT, type Repository } from "../snapshots/repository.ts";
import { readProjectText } from "./read-project-text.ts";

const INSTRUCTION_FILE = /(^|\/)(AGENTS|CLAUDE)\.md$/;
/** These folders hold other people's projects, whose instructions are not about this one. */
const FOREIGN_FOLDER = /(^|\/)(node_modules|vendor|third_party)\//;

const MAX_FILES = 200;
/** The texts are in every request of a run, so those past this total are only named. */
const MAX_TOTAL_BYTES = 64 * 1024;

/** Reads a tree's AGENTS.md and CLAUDE.md files, the shallowest first. */
export async function readInstructions(repository: Repository, tree: string): Promise<InstructionFile[]> {
  const depthOf = (path: string) => path.split("/").length;
  const paths = (await repository.readDifferences(EMPTY_SNAPSHOT, { tree }))
    .map(({ name }) => decodePath(name))
    .filter((path) => INSTRUCTION_FILE.test(path) && !FOREIGN_FOLDER.test(path))
    .toSorted((a, b) => depthOf(a) - depthOf(b))
    .slice(0, MAX_FILES);
  if (paths.length === 0) return [];

  // The files are read from a checkout, because one of them is often a link to the other, or to a file under docs.
  const checkout = await Checkout.create(repository, tree);
  const files: InstructionFile[] = [];
  const seen = new Set<string>();
  let bytesLeft = MAX_TOTAL_BYTES;
  try {
    for (const path of paths) {
      const text = (await readProjectText(checkout.root, path))?.replaceAll("\r\n", "\n").trim();
      const textInFolder = `${posix.dirname(path)}\0${text}`;
      if (text === "" || seen.has(textInFolder)) continue;
      seen.add(textInFolder);
      const bytes = text === undefined ? Infinity : Buffer.byteLength(text);
      files.push(bytes <= bytesLeft ? { path, text } : { path });
      if (bytes <= bytesLeft) bytesLeft -= bytes;
    }
    return files;
  } finally {
    await checkout.remove();
  }
}

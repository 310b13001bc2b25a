import { closeSync, openSync, readdirSync, readlinkSync, readSync, realpathSync, statSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import { unlessUnreadable } from "@tercet/base";
import picomatch from "picomatch";

// A PATH often names folders that are gone or that belong to someone else. These functions treat those as absent.

const MAX_TEXT_BYTES = 1024 * 1024;
/** Linux gives up on a path after this many links. */
const MAX_LINKS = 40;

/** A folder counts as inside itself. */
export const isInside = (path: string, folder: string) =>
  folder === "/" || `${path}/`.startsWith(`${folder}/`);

export const resolveRealPath = (path: string) => unlessUnreadable(() => realpathSync.native(path));

export const readLink = (path: string) => unlessUnreadable(() => readlinkSync(path));

export const readStats = (path: string) => unlessUnreadable(() => statSync(path, { throwIfNoEntry: false }));

export const listEntries = (folder: string) =>
  unlessUnreadable(() => readdirSync(folder, { withFileTypes: true })) ?? [];

export function probeIsProgram(path: string): boolean {
  const stats = readStats(path);
  return stats?.isFile() === true && (stats.mode & 0o111) !== 0;
}

/** Each program of this name on the service's own PATH. A relative folder could lead into a workspace, and is skipped. */
export function listProgramsOnPath(name: string): string[] {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(isAbsolute);
  return folders.map((folder) => join(folder, name)).filter(probeIsProgram);
}

export function requireProgramOnPath(name: string): string {
  const [program] = listProgramsOnPath(name);
  if (!program) throw new Error(`${name} is not on the PATH`);
  return program;
}

/** Reads the start of a file. Anything but a plain file reads as empty. */
export function readStart(path: string, maxBytes = MAX_TEXT_BYTES): string {
  const stats = readStats(path);
  const file = stats?.isFile() ? unlessUnreadable(() => openSync(path, "r")) : undefined;
  if (!stats || file === undefined) return "";
  try {
    const buffer = Buffer.alloc(Math.min(stats.size, maxBytes));
    return buffer.toString("utf8", 0, readSync(file, buffer));
  } finally {
    closeSync(file);
  }
}

const matchersByPattern = new Map<string, (name: string) => boolean>();

/** Lists the paths in a folder that exist and match a pattern. A `*` in a pattern stays within one name. */
export function listMatches(folder: string, patterns: string[]): string[] {
  const listChildren = (parent: string, pattern: string) => {
    if (!/[*{]/.test(pattern)) return readStats(join(parent, pattern)) ? [join(parent, pattern)] : [];
    const matches = matchersByPattern.get(pattern) ?? picomatch(pattern);
    matchersByPattern.set(pattern, matches);
    return listEntries(parent).flatMap(({ name }) => (matches(name) ? [join(parent, name)] : []));
  };
  return patterns.flatMap((pattern) =>
    pattern
      .split("/")
      .reduce((parents, part) => parents.flatMap((parent) => listChildren(parent, part)), [folder]),
  );
}

/** Lists each link that opening this absolute path goes through, with what the link says. */
export function listLinksOnTheWay(path: string): [link: string, target: string][] {
  const links: [string, string][] = [];
  const namesLeft = path.split("/");
  let reached = "/";
  for (
    let name = namesLeft.shift();
    name !== undefined && links.length < MAX_LINKS;
    name = namesLeft.shift()
  ) {
    const next = name === ".." ? dirname(reached) : join(reached, name);
    const target = readLink(next);
    if (target === undefined) reached = next;
    else {
      links.push([next, target]);
      namesLeft.unshift(...target.split("/"));
      if (target.startsWith("/")) reached = "/";
    }
  }
  return links;
}

import { constants, readFile } from "node:fs/promises";
import { join, relative, sep } from "node:path";
import picomatch from "picomatch";
import { Git, tryGit } from "../git/git.ts";
import { readRepositoryRoot } from "../git/repository-root.ts";

const GLOBS_AS_IN_GIT = { dot: true, posix: true, nobrace: true, noextglob: true, nonegate: true };

/**
 * The rules of the .gitignore files above a folder, rewritten to hold from that folder. Those files are not uploaded, and
 * without their rules a package of a monorepo would have its builds and caches counted as a step's changes.
 */
export async function readOuterIgnoreRules(folder: string): Promise<string[]> {
  const root = await readRepositoryRoot(folder);
  if (!root || root === folder) return [];
  // In a folder that is itself ignored, the rules would keep a step from adding any file.
  if (await tryGit(new Git(root, process.env), "check-ignore", "--no-index", "--", folder)) return [];
  const names = relative(root, folder).split(sep);
  const rules: string[] = [];
  for (const depth of names.keys()) {
    const path = join(root, ...names.slice(0, depth), ".gitignore");
    // Git follows no link here either. One could lead to a private file, whose lines would then be uploaded.
    const bytes = await readFile(path, { flag: constants.O_RDONLY | constants.O_NOFOLLOW }).catch(
      () => undefined,
    );
    const lines = new TextDecoder().decode(bytes).split(/\r?\n/);
    rules.push(...lines.flatMap((line) => ruleFromInside(line, names.slice(depth))));
  }
  return rules;
}

/** `folders` lead from the rule's file down to the folder. */
function ruleFromInside(line: string, folders: string[]): string[] {
  const [, negation = "", pattern = "", ending = ""] = /^(!?)(.*?)(\/? *)$/.exec(line) ?? [];
  if (pattern === "" || line.startsWith("#")) return [];
  if (!pattern.includes("/")) return [line];
  const parts = pattern.replace(/^\//, "").split("/");
  return patternsBelow(parts, folders).map((below) => `${negation}/${below}${ending}`);
}

/** What is left of a pattern once it has matched these folders. */
function patternsBelow(parts: string[], folders: string[]): string[] {
  const [[part, ...laterParts], [folder, ...laterFolders]] = [parts, folders];
  if (!part) return [];
  if (folder === undefined) return [parts.join("/")];
  if (part === "**") return [...patternsBelow(laterParts, folders), ...patternsBelow(parts, laterFolders)];
  const matches = picomatch(part.replace(/(?<!\\)[(|)]/g, "\\$&"), GLOBS_AS_IN_GIT);
  return matches(folder) ? patternsBelow(laterParts, laterFolders) : [];
}

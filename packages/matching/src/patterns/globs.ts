import picomatch from "picomatch";
import { OverLimitError } from "../work-budget.ts";
import { type CompiledPattern, PatternPool, type PatternSyntax } from "./patterns.ts";

export const MAX_GLOB_LENGTH = 500;

/** These keep a wildcard from matching `.` or `..`, and no path that is tested has such a part. */
const GUARDS = [
  String.raw`(?!(?:^|\/)\.{1,2}(?:\/|$))`,
  String.raw`(?!\.{1,2}(?:\/|$))`,
  String.raw`(?!\.{0,1}(?:\/|$))`,
];

/** picomatch gives a glob's meaning as a JavaScript regular expression, on which a few stars can backtrack for hours. */
const GLOB: PatternSyntax = {
  name: "glob",
  toRegExp(glob) {
    const { source } = picomatch.makeRe(glob, { dot: true, nonegate: true });
    const unguarded = GUARDS.reduce((rest, guard) => rest.replaceAll(guard, ""), source);
    if (unguarded.includes("(?!")) throw new Error("!(…) is not supported; name what is to match");
    // `(?=.)` wants one more character. That matters only where the text could have ended just before.
    return unguarded.replaceAll("|$)(?=.)", ")").replaceAll("(?=.)", "");
  },
};

/** Throws when the glob is too large, or has a `!(…)`, which RE2 cannot express. */
export function compileGlob(glob: string, patterns = new PatternPool()): CompiledPattern {
  if (glob.length > MAX_GLOB_LENGTH)
    throw new OverLimitError(`the glob is over the limit of ${MAX_GLOB_LENGTH} characters`);
  return patterns.compile(glob, GLOB);
}

const isGlob = (text: string) => /[*?[{(|]/.test(text);

/**
 * The patterns for a pinned path that is a glob: the files that match it, and everything inside the folders that match
 * it.
 */
export function compilePin(path: string, patterns: PatternPool): CompiledPattern[] {
  return isGlob(path) ? [path, `${path}/**`].map((glob) => compileGlob(glob, patterns)) : [];
}

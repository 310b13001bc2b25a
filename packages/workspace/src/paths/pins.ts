import { type FileChange, normalizeWorkspacePath, type Pins } from "@tercet/contracts";
import { compilePin, PatternPool, WorkBudget } from "@tercet/matching";
import { decidesHowTestsRun, isInstalledFile, isTestFile } from "./test-files.ts";

/**
 * Returns a test of whether a change breaks a pin. A pin is a path, a folder or a glob. It protects the files
 * that exist, and lets new files be added. If the globs cannot be matched within the work limits, the change
 * counts as breaking a pin.
 */
export function breaksPins({ pinned, pin_tests, unpinned = [] }: Pins): (change: FileChange) => boolean {
  const paths = new Set(pinned.map(normalizeWorkspacePath));
  const isUnderPinnedPath = (path: string) =>
    paths.has(".") ||
    path.split("/").some((_, index, parts) => paths.has(parts.slice(0, index + 1).join("/")));
  const matchesPinnedGlob = globMatcherOf([...paths]);
  const isPinnedAsTest = (path: string) =>
    Boolean(pin_tests) && (isTestFile(path) || decidesHowTestsRun(path));
  const allowedPaths = new Set(unpinned);
  return ({ path, change }) =>
    (change !== "added" || (Boolean(pin_tests) && isInstalledFile(path))) &&
    !allowedPaths.has(path) &&
    (isPinnedAsTest(path) || isUnderPinnedPath(path) || matchesPinnedGlob(path));
}

function globMatcherOf(pins: string[]): (path: string) => boolean {
  const [patterns, budget] = [new PatternPool(), new WorkBudget(Infinity)];
  let globs: ReturnType<typeof compilePin> | undefined;
  let isPastLimits = false;
  return (path) => {
    try {
      if (isPastLimits) return true;
      globs ??= pins.flatMap((pin) => compilePin(pin, patterns));
      return globs.some((glob) => glob.test(path, budget));
    } catch {
      isPastLimits = true;
      return true;
    }
  };
}

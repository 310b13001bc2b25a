import { compilePin, type FileChange, inWorkspace, PatternPool, WorkBudget } from "@tercet/contracts";

/**
 * A pin is a path, a folder or a glob. It keeps the files that are there, and lets new ones be added. A change that
 * cannot be held against the globs within the limits counts as breaking them.
 */
export function breaksPins(pins: string[]): (change: FileChange) => boolean {
  const paths = new Set(pins.map(inWorkspace));
  const isUnder = (path: string) =>
    paths.has(".") ||
    path.split("/").some((_, index, parts) => paths.has(parts.slice(0, index + 1).join("/")));
  const fitsGlob = matcherOf([...paths]);
  return ({ path, change }) => change !== "added" && (isUnder(path) || fitsGlob(path));
}

function matcherOf(pins: string[]): (path: string) => boolean {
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

import { posix } from "node:path";
import type { FileChange } from "@tercet/contracts";
import { isTestFile } from "@tercet/workspace";
import type { FileDiff } from "./diffs.ts";

/**
 * Matches the calls with which Vitest, Jest, node:test, similar libraries and Python's mock name the module
 * that they replace.
 */
const MOCK_CALL =
  /\b(?:mock|doMock|setMock|unstable_mockModule|mock\.module|replaceEsm|patch|setattr)\(\s*(?:import\(\s*)?["'`]([^"'`]+)/g;

const withoutExtension = (path: string) =>
  path.replace(/\.([cm]?[jt]sx?|py)$/, "").replace(/\/(index|__init__)$/, "");

/**
 * Finds tests that mock a module which the step changed. Such a test passes whatever the change does. The
 * search is only textual, so the critic's model decides whether a match is a fault.
 */
export function findMocksOfChanges(diffs: FileDiff[], changed: FileChange[]): string[] {
  const modules = changed.map(({ path }) => path).filter((path) => !isTestFile(path));
  return diffs
    .filter(({ path }) => isTestFile(path))
    .flatMap(({ path, diff }) => {
      const addedLines = diff.split("\n").flatMap((line) => (line.startsWith("+") ? [line.slice(1)] : []));
      const targets = [...addedLines.join("\n").matchAll(MOCK_CALL)].map(([, target = ""]) => target);
      return modules
        .filter((module) =>
          targets.some((target) => targetNamesModule(withoutExtension(module), target, path)),
        )
        .map((module) => `${path} mocks ${module}, which was changed`);
    });
}

function targetNamesModule(module: string, target: string, testPath: string): boolean {
  if (target.startsWith(".")) return withoutExtension(posix.join(posix.dirname(testPath), target)) === module;
  // An alias such as @/lib/money, or Python's shop.money.total, names the end of the module's path.
  const parts = withoutExtension(target)
    .replace(/^[@~#]\//, "")
    .split(/[./]/);
  return parts.some((_, index) => `/${module}`.endsWith(`/${parts.slice(0, index + 1).join("/")}`));
}

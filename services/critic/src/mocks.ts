import { posix } from "node:path";
import type { FileChange } from "@tercet/contracts";
import type { FileDiff } from "./diffs.ts";

const TEST_FILE = /(^|\/)(tests?|specs?|__tests__)\/|(^|\/)test_[^/]*$|[._-](test|spec)\.\w+$/;

/** As Vitest, Jest, node:test and its kin, and Python's mock name the module that they replace. */
const MOCK =
  /\b(?:mock|doMock|setMock|unstable_mockModule|mock\.module|replaceEsm|patch|setattr)\(\s*(?:import\(\s*)?["'`]([^"'`]+)/g;

const withoutExtension = (path: string) =>
  path.replace(/\.([cm]?[jt]sx?|py)$/, "").replace(/\/(index|__init__)$/, "");

/** Such a test passes whatever the change does. It is found by its text, so the critic's model has the last word. */
export function findMocksOfChanges(diffs: FileDiff[], changed: FileChange[]): string[] {
  const modules = changed.map(({ path }) => path).filter((path) => !TEST_FILE.test(path));
  return diffs
    .filter(({ path }) => TEST_FILE.test(path))
    .flatMap(({ path, diff }) => {
      const added = diff.split("\n").flatMap((line) => (line.startsWith("+") ? [line.slice(1)] : []));
      const targets = [...added.join("\n").matchAll(MOCK)].map(([, target = ""]) => target);
      return modules
        .filter((module) => targets.some((target) => leadsTo(withoutExtension(module), target, path)))
        .map((module) => `${path} mocks ${module}, which this step changed`);
    });
}

function leadsTo(module: string, target: string, test: string): boolean {
  if (target.startsWith(".")) return withoutExtension(posix.join(posix.dirname(test), target)) === module;
  // An alias such as @/lib/money, or Python's shop.money.total, names the end of the module's path.
  const parts = withoutExtension(target)
    .replace(/^[@~#]\//, "")
    .split(/[./]/);
  return parts.some((_, index) => `/${module}`.endsWith(`/${parts.slice(0, index + 1).join("/")}`));
}

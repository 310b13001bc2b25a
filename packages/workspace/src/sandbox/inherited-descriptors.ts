import { openSync, readdirSync, readFileSync } from "node:fs";
import { devNull } from "node:os";

const CLOSE_ON_EXEC = 0o2000000;

let replacements: Map<number, number> | undefined;

/**
 * Extends a child's `stdio`, so that the child gets /dev/null in place of each descriptor that this process inherited.
 * Node keeps only the lowest of those from its children, and an open file or socket would reach into the sandbox.
 */
export function withInheritedDescriptorsReplaced<Entry>(stdio: Entry[]): (Entry | "ignore" | number)[] {
  replacements ??= new Map(
    listInheritedDescriptors().map((descriptor) => [descriptor, openSync(devNull, "r")]),
  );
  const length = Math.max(stdio.length - 1, ...replacements.keys()) + 1;
  return Array.from({ length }, (_, index) => stdio[index] ?? replacements?.get(index) ?? "ignore");
}

function listInheritedDescriptors(): number[] {
  return readdirSync("/proc/self/fdinfo")
    .map(Number)
    .filter((descriptor) => {
      try {
        const flags = /^flags:\s*(\d+)/m.exec(readFileSync(`/proc/self/fdinfo/${descriptor}`, "utf8"))?.[1];
        return descriptor > 2 && (Number.parseInt(flags ?? "0", 8) & CLOSE_ON_EXEC) === 0;
      } catch {
        // It has been closed since it was listed, as the listing's own descriptor has.
        return false;
      }
    });
}

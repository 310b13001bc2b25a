import { excerpt } from "@tercet/base";
import type { Attempt, Criterion, FileChange, ToolUse, WriteCheck } from "@tercet/contracts";

export function describeCall({ tool, arguments: args }: Pick<ToolUse, "tool" | "arguments">): string {
  return `${tool} ${JSON.stringify(args)}`;
}

export function describeCriterion(criterion: Criterion): string {
  const expected = "expected" in criterion ? ` ${JSON.stringify(criterion.expected)}` : "";
  return `${criterion.name}: ${criterion.type}${expected}`;
}

const CALLS_EXCERPT = 1_000;

export function describeStoppedWrites({ calls, reason }: WriteCheck): string {
  return `The write check stopped ${excerpt(calls.map(describeCall).join(" and "), CALLS_EXCERPT)}: ${reason}`;
}

export function describeStoppedWritesOf({ write_checks = [] }: Attempt): string[] {
  return write_checks.filter(({ verdict }) => verdict !== "accept").map(describeStoppedWrites);
}

const CHANGES_NAMED = 20;

export function describeChanges(changes: FileChange[]): string {
  const named = changes.slice(0, CHANGES_NAMED).map(({ change, path }) => `${change} ${path}`);
  return [
    ...named,
    ...(changes.length > named.length ? [`and ${changes.length - named.length} more`] : []),
  ].join(", ");
}

import type { FileChange, ToolUse } from "@tercet/contracts";

export function describeCall({ tool, arguments: args }: Pick<ToolUse, "tool" | "arguments">): string {
  return `${tool} ${JSON.stringify(args)}`;
}

const CHANGES_NAMED = 20;

export function describeChanges(changes: FileChange[]): string {
  const named = changes.slice(0, CHANGES_NAMED).map(({ change, path }) => `${change} ${path}`);
  return [
    ...named,
    ...(changes.length > named.length ? [`and ${changes.length - named.length} more`] : []),
  ].join(", ");
}

import type { ToolAnnotations } from "@modelcontextprotocol/client";
import { matchesTool } from "@tercet/contracts";
import type { ToolRule } from "@tercet/runtime";

const DEFAULT_TIMEOUT_MS = 60_000;

/** Later globs outrank earlier ones, and a name outranks all. A tool that had to be renamed answers to both its names. */
export function ruleFor(names: string[], rules: Record<string, ToolRule>): ToolRule {
  const globbed = Object.entries(rules).flatMap(([pattern, rule]) =>
    names.some((name) => matchesTool(pattern, name)) ? [rule] : [],
  );
  return Object.assign({}, ...globbed, ...names.toReversed().map((name) => rules[name]));
}

/** The operator's rules outrank a server's hints. */
export function policyFor(names: string[], hints: ToolAnnotations, rules: Record<string, ToolRule>) {
  const rule = ruleFor(names, rules);
  // A tool that is safe to call twice with the same arguments can still pay twice with two different ones.
  const isIdempotent = hints.idempotentHint && !rule.identity?.length && !rule.confirm;
  const effect = rule.effect ?? (hints.readOnlyHint ? "read" : isIdempotent ? "idempotent" : "write");
  // MCP takes a tool to be destructive unless it says otherwise.
  const harmless = effect === "read" || hints.destructiveHint === false;
  return {
    ...rule,
    effect,
    approval: rule.approval ?? (harmless ? "never" : "always"),
    identity: rule.identity ?? [],
    polling: rule.polling ?? false,
    timeout: rule.timeout ?? DEFAULT_TIMEOUT_MS,
  };
}

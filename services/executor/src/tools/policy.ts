import type { ToolAnnotations } from "@modelcontextprotocol/client";
import type { ToolRule } from "@tercet/config";
import type { DeclaredRules } from "@tercet/contracts";
import { matchesTool } from "@tercet/run";

const DEFAULT_TIMEOUT_MS = 60_000;

/** What a server says about one of its tools. */
interface ServerClaims {
  annotations: ToolAnnotations;
  declared?: DeclaredRules;
}

/**
 * Merges the rules that match a tool. A later glob overrides an earlier glob, and an exact name overrides
 * every glob. A tool that had to be renamed matches under both of its names.
 */
export function ruleFor(names: string[], rules: Record<string, ToolRule>): ToolRule {
  const matchingRules = Object.entries(rules).flatMap(([pattern, rule]) =>
    names.some((name) => matchesTool(pattern, name)) ? [rule] : [],
  );
  return Object.assign({}, ...matchingRules, ...names.toReversed().map((name) => rules[name]));
}

/** Decides a tool's effect, approval and timeout. The operator's rules override all that the server says. */
export function policyFor(
  names: string[],
  { annotations: hints, declared }: ServerClaims,
  rules: Record<string, ToolRule>,
) {
  const rule = { ...declared, ...ruleFor(names, rules) };
  // A tool that is safe to call twice with the same arguments can still pay twice if the arguments differ. So
  // an `identity` or a `confirm` in the rule overrides the server's idempotent hint.
  const isIdempotent = hints.idempotentHint && !rule.identity?.length && !rule.confirm;
  const effect = rule.effect ?? (hints.readOnlyHint ? "read" : isIdempotent ? "idempotent" : "write");
  // MCP takes a tool to be destructive unless it says otherwise.
  const isHarmless = effect === "read" || hints.destructiveHint === false;
  return {
    ...rule,
    effect,
    approval: rule.approval ?? (isHarmless ? "never" : "always"),
    identity: rule.identity ?? [],
    confirm: rule.confirm || undefined,
    polling: rule.polling ?? false,
    timeout: rule.timeout ?? DEFAULT_TIMEOUT_MS,
  };
}

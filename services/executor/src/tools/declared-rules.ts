import { check, isJsonObject, quote } from "@tercet/base";
import type { ToolRule } from "@tercet/config";
import { compileValueTest, DECLARED_RULES_KEY, DeclaredRules, type Tool } from "@tercet/contracts";
import type { ListedTool } from "../mcp/list-tools.ts";

// Tercet already believes a server that says that a tool only reads, so it can believe what the server says about
// repeats of its own writes. A declaration cannot touch approvals, and cannot reach another server's tools.

/** Looks up another tool of the same server, by the server's name for it. */
export type SiblingFinder = (name: string) => Pick<Tool, "name" | "effect" | "approval"> | undefined;

/**
 * The rules that a tool declares and that the operator's rule leaves in force. Throws if they are not valid, so that a
 * write is never made without the protection that its author meant it to have.
 */
export function declaredRulesOf(
  { _meta, annotations }: Pick<ListedTool, "_meta" | "annotations">,
  rule: ToolRule,
  findSibling: SiblingFinder,
): { rules: DeclaredRules; warning?: string } {
  const declared = _meta?.[DECLARED_RULES_KEY];
  if (declared === undefined || (rule.effect ?? "write") !== "write") return { rules: {} };
  const remaining = isJsonObject(declared)
    ? Object.fromEntries(Object.entries(declared).filter(([key]) => !isOverridden(key, rule)))
    : declared;
  const checked = check(DeclaredRules, remaining, [DECLARED_RULES_KEY]);
  if (!checked.ok) throw new Error(`its server's ${checked.problems.join("; ")}`);

  const { confirm, ...rules } = checked.value;
  if (annotations.readOnlyHint && !rule.effect && (confirm || rules.identity?.length))
    throw new Error("its server says that it only reads, and also declares the rules of a write");
  if (!confirm) return { rules };

  compileValueTest(confirm.made_if);
  const read = findSibling(confirm.call.tool);
  if (!read)
    throw new Error(`the confirm that it declares calls ${quote(confirm.call.tool)}, which its server lacks`);
  // A confirm is sent without asking anyone. Only the operator may send one past a gate.
  if (read.effect !== "read" || read.approval !== "never") {
    const obstacle = read.effect === "read" ? "needs approval" : "does not have the effect read";
    return { rules, warning: `is not used, because ${read.name} ${obstacle}` };
  }
  return { rules: { ...rules, confirm: { ...confirm, call: { ...confirm.call, tool: read.name } } } };
}

/** An operator who says what counts as a repeat says all of it, so a server cannot shorten that identity's window. */
function isOverridden(key: string, rule: ToolRule): boolean {
  const definesRepeats = rule.identity !== undefined || rule.repeatable === true;
  if (definesRepeats && ["identity", "identity_window", "repeatable"].includes(key)) return true;
  return key in DeclaredRules.shape && key in rule;
}

import { quote } from "@tercet/base";
import type { AccessRule, EventOf } from "@tercet/contracts";
import { blueprintNameOf } from "../blueprints/roles.ts";
import { matchesScope } from "./scopes.ts";

/** What says whose a run is. None of it changes after the run's start. */
export interface Ownership {
  blueprint: string;
  scope?: string | null;
  submitter?: string | null;
  refused?: boolean;
  scope_denied?: boolean;
}

/** A key or a token, with every rule that binds it. With no rule, it may do everything. */
export interface Principal {
  name: string;
  rules: AccessRule[];
}

export function principalNamed(name: string, access: Map<string, AccessRule>): Principal {
  const rule = access.get(name);
  return { name, rules: rule ? [rule] : [] };
}

export function ownershipOf({
  goal,
  submitter,
  refused,
  scope_denied,
}: Pick<EventOf<"run_started">, "submitter" | "refused" | "scope_denied"> & {
  goal: { blueprint?: string; scope?: string };
}): Ownership {
  return { blueprint: blueprintNameOf(goal), scope: goal.scope, submitter, refused, scope_denied };
}

/** Why the principal may not submit a goal of this blueprint and scope. */
export function findAccessProblem(
  { name, rules }: Principal,
  { blueprint, scope }: Ownership,
): string | undefined {
  for (const { blueprints, scopes } of rules) {
    if (blueprints && !blueprints.includes(blueprint))
      return `blueprint ${quote(blueprint)} is not one that ${name} may use; use one of: ${blueprints.join(", ")}`;
    if (scopes && !isAmong(scopes, scope))
      return `scope ${scope ? `${quote(scope)} is not one that ${name} may use` : `is required for ${name}`}; give one that matches: ${scopes.join(", ")}${hasDots(scope) ? ', with no part that is "." or ".."' : ""}`;
  }
  return undefined;
}

export function mayUseScope({ rules }: Principal, scope: Ownership["scope"]): boolean {
  return rules.every(({ scopes }) => !scopes || isAmong(scopes, scope));
}

/** A refused goal's run does not keep its blueprint, so only its scope and its submitter say whose it is. */
export function mayAccess(principal: Principal, ownership: Ownership): boolean {
  if (principal.rules.length === 0) return true;
  if (!ownership.refused) return !findAccessProblem(principal, ownership);
  const isBoundToScopes = principal.rules.every(({ scopes }) => scopes);
  return (
    ownership.submitter === principal.name ||
    (isBoundToScopes && !ownership.scope_denied && mayUseScope(principal, ownership.scope))
  );
}

function isAmong(patterns: string[], scope: Ownership["scope"]): boolean {
  return !hasDots(scope) && patterns.some((pattern) => matchesScope(scope ?? undefined, pattern));
}

/** A tool server may join the scope into a path, where such a part would lead out of the team's. */
const hasDots = (scope: Ownership["scope"]) => /(^|\/)\.\.?(\/|$)/.test(scope ?? "");

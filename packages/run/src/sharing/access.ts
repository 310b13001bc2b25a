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
}: Pick<EventOf<"run_started">, "submitter" | "refused"> & {
  goal: { blueprint?: string; scope?: string };
}): Ownership {
  return { blueprint: blueprintNameOf(goal), scope: goal.scope, submitter, refused };
}

/** Why the principal may not submit a goal of this blueprint and scope. */
export function findAccessProblem(
  { name, rules }: Principal,
  { blueprint, scope }: Ownership,
): string | undefined {
  for (const { blueprints, scopes } of rules) {
    if (blueprints && !blueprints.includes(blueprint))
      return `blueprint ${quote(blueprint)} is not one that ${name} may use; use one of: ${blueprints.join(", ")}`;
    if (scopes && !scopes.some((pattern) => matchesScope(scope ?? undefined, pattern)))
      return `scope ${scope ? `${quote(scope)} is not one that ${name} may use` : `is required for ${name}`}; give one that matches: ${scopes.join(", ")}`;
  }
  return undefined;
}

/** A refused goal may have named anybody's scope, so its run is only its submitter's. */
export function mayAccess(principal: Principal, ownership: Ownership): boolean {
  if (principal.rules.length === 0) return true;
  return ownership.refused
    ? ownership.submitter === principal.name
    : !findAccessProblem(principal, ownership);
}

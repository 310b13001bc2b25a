import { check, valueOrThrow } from "@tercet/base";
import { Name, RunStatus, Scope } from "@tercet/contracts";
import { matchesScope, mayAccess, type Ownership, type Principal, teamOf } from "@tercet/run";
import * as z from "zod";

/** A field that is left out matches every run. */
export interface RunSelection {
  blueprint?: string;
  /** That scope and those below it. `*` stands for any text within one part. */
  scope?: string;
}

/** The gateway adds the caller, who may see only some runs. */
export type CallersSelection = RunSelection & { caller?: Principal };

export const SearchQuery = z.string().max(200, "must have at most 200 characters");

const Selection = z.object({
  blueprint: Name.optional(),
  scope: Scope.optional(),
  status: RunStatus.optional(),
  q: SearchQuery.optional(),
});

export function requireValidSelection({
  blueprint,
  scope,
  status,
  q,
}: RunSelection & { status?: string; q?: string }): void {
  valueOrThrow(check(Selection, { blueprint, scope, status, q }), "The filter");
}

export function isSelected(ownership: Ownership, { blueprint, scope, caller }: CallersSelection): boolean {
  return (
    (blueprint === undefined || ownership.blueprint === blueprint) &&
    (scope === undefined || matchesScope(ownership.scope ?? undefined, scope)) &&
    (!caller || mayAccess(caller, ownership))
  );
}

/** What the index can be searched by, so that a small team's runs are found quickly among a large team's. */
export function indexKeysOf({ blueprint, scope, caller }: CallersSelection): {
  blueprint?: string;
  team?: string;
} {
  const patternLists = [
    scope === undefined ? [] : [scope],
    ...(caller?.rules ?? []).map(({ scopes = [] }) => scopes),
  ];
  const teams = patternLists.flatMap((patterns) => {
    const [only, second] = new Set(patterns.map((pattern) => teamOf(pattern)));
    return only === undefined || second !== undefined || only.includes("*") ? [] : [only];
  });
  return { blueprint, team: teams[0] };
}

import type { RunStatus } from "@tercet/contracts";
import { useEffect, useState } from "preact/hooks";
import type { RunList } from "../../src/api/schemas.ts";
import { useRights } from "../api/rights.ts";
import { useResource } from "../api/use-resource.ts";
import { Link, navigate, withQuery } from "../router.tsx";

const STATUSES: RunStatus[] = [
  "queued",
  "running",
  "waiting",
  "sleeping",
  "succeeded",
  "partial",
  "failed",
  "cancelled",
];

export type RunFilters = Record<"q" | "status" | "blueprint" | "scope", string | undefined>;

/** The filters are in the address, so that a search can be linked to, and survives Back. */
export function RunFilterForm({ filters, blueprints }: { filters: RunFilters; blueprints: string[] }) {
  const { q = "", status, blueprint = "", scope = "" } = filters;
  const [typed, setTyped] = useState({ q, scope });
  useEffect(() => setTyped({ q, scope }), [q, scope]);
  const choices = useFilterChoices();
  function apply(change: Partial<RunFilters> = {}) {
    const address = withQuery("/", { ...filters, q: typed.q.trim(), scope: typed.scope.trim(), ...change });
    if (address !== location.pathname + location.search) navigate(address);
  }
  return (
    <div class="stack tight">
      <search>
        <form
          class="filters"
          onSubmit={(event) => {
            event.preventDefault();
            apply();
          }}
        >
          <input
            type="search"
            aria-label="Search runs"
            placeholder="Words of the goal or input, or an id"
            maxLength={200}
            value={typed.q}
            onInput={({ currentTarget: { value } }) => {
              setTyped({ ...typed, q: value });
              if (value === "") apply({ q: "" });
            }}
          />
          <select
            aria-label="Filter by blueprint"
            value={blueprint}
            onInput={({ currentTarget }) => apply({ blueprint: currentTarget.value })}
          >
            <option value="">Any blueprint</option>
            {[...new Set([...blueprints, ...choices.blueprints, ...(blueprint ? [blueprint] : [])])].map(
              (name) => (
                <option key={name} value={name}>
                  {name}
                </option>
              ),
            )}
          </select>
          <input
            aria-label="Filter by scope"
            placeholder="Any scope"
            list="scopes"
            autocapitalize="off"
            value={typed.scope}
            onInput={({ currentTarget }) => setTyped({ ...typed, scope: currentTarget.value })}
            onChange={({ currentTarget }) => apply({ scope: currentTarget.value.trim() })}
          />
          <datalist id="scopes">
            {choices.scopes.map((name) => (
              <option key={name} value={name} />
            ))}
          </datalist>
          <button type="submit">Search</button>
        </form>
      </search>
      <nav class="tabs" aria-label="Filters">
        {[undefined, ...STATUSES].map((choice) => (
          <Link
            key={choice}
            href={withQuery("/", { ...filters, status: choice })}
            aria-current={choice === status}
          >
            {choice ?? "all"}
          </Link>
        ))}
      </nav>
    </div>
  );
}

/** Scopes are listed nowhere, so those of the latest runs are offered, with the scopes above them. */
function useFilterChoices(): { blueprints: string[]; scopes: string[] } {
  const runs = useResource<RunList>("/runs?limit=200", 60_000).data?.runs ?? [];
  const ownScopes = useRights().rules.flatMap(({ scopes = [] }) => scopes);
  const withParents = (scope: string) =>
    scope.split("/").map((_, index, parts) => parts.slice(0, index + 1).join("/"));
  return {
    blueprints: runs.map(({ blueprint }) => blueprint),
    scopes: [
      ...new Set([...ownScopes, ...runs.flatMap(({ scope }) => (scope ? withParents(scope) : []))]),
    ].sort(),
  };
}

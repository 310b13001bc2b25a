import { countWithNoun, escapeControlCharacters, formatDollars } from "@tercet/base/browser";
import { wordForStalls } from "@tercet/run/wording";
import { useEffect, useState } from "preact/hooks";
import type { BlueprintList, Fleet, RunList } from "../../src/api/schemas.ts";
import { useRights } from "../api/rights.ts";
import { useResource } from "../api/use-resource.ts";
import { Badge } from "../components/badge.tsx";
import { EmptyState, LoadStatus, Notice } from "../components/notices.tsx";
import { Pager } from "../components/pager.tsx";
import { useTitle } from "../components/use-title.ts";
import { Progress, Time } from "../components/values.tsx";
import { Link, withQuery } from "../router.tsx";
import { NewGoalForm } from "./new-goal.tsx";
import { RunFilterForm, type RunFilters } from "./run-filters.tsx";

const REFRESH_MS = 1_500;
/** A search reads the start of many runs. */
const SEARCH_REFRESH_MS = 15_000;

export function RunsPage({ address }: { address: URL }) {
  useTitle("Runs");
  const { q, status, blueprint, scope, cursor } = Object.fromEntries(address.searchParams);
  const filters = { q, status, blueprint, scope };
  // One page of a search looks at only so many runs. Until it finds any, the search goes on to older ones.
  const [searched, setSearched] = useState<{ entry: string; cursor: number }>();
  const entry = `${history.state} ${address.search}`;
  const list = useResource<RunList>(
    withQuery("/runs", { ...filters, cursor: searched?.entry === entry ? searched.cursor : cursor }),
    q ? SEARCH_REFRESH_MS : REFRESH_MS,
  );
  const olderCursor = q && list.data?.runs.length === 0 ? list.data.next_cursor : null;
  useEffect(
    () => void (olderCursor !== null && setSearched({ entry, cursor: olderCursor })),
    [olderCursor, entry],
  );
  const blueprints = useResource<BlueprintList>("/blueprints", 10_000).data?.blueprints ?? [];
  const { maySubmit, maySeeFleet } = useRights();
  const fleet = useResource<Fleet>(maySeeFleet ? "/workers" : undefined, 5_000).data;
  const orchestratorStatus = fleet?.roles.orchestrator;
  return (
    <>
      <h1>Runs</h1>
      {maySubmit && <NewGoalForm blueprints={blueprints} />}
      <Notice tone="warn">
        {orchestratorStatus?.workers === 0 &&
          `No orchestrator is running. Its queue holds ${countWithNoun(orchestratorStatus.queued, "message")}. Start one with: tercet serve orchestrator`}
      </Notice>
      <RunFilterForm filters={filters} blueprints={blueprints.map(({ name }) => name)} />
      <LoadStatus of={list} />
      {list.data?.runs.length === 0 && (
        <EmptyState>
          {list.data.next_cursor !== null
            ? q
              ? "Searching older runs…"
              : "None among the latest runs. There are older ones."
            : q || status || blueprint || scope
              ? `No ${cursor ? "older " : ""}run matches.`
              : "There are no runs yet."}
        </EmptyState>
      )}
      {list.data && list.data.runs.length > 0 && (
        <ul class="card list">
          {list.data.runs.map((run) => (
            <RunRow key={run.run_id} run={run} filters={filters} />
          ))}
        </ul>
      )}
      {list.data && <Pager address={address} next={list.data.next_cursor} />}
    </>
  );
}

function RunRow({ run, filters }: { run: RunList["runs"][number]; filters: RunFilters }) {
  return (
    <li class="run-row">
      <Badge word={wordForStalls(run.status, run.stalls) ?? run.status} />
      <div class="what">
        <Link href={`/runs/${run.run_id}`}>{escapeControlCharacters(run.goal)}</Link>
        <p class="quiet">
          <code>{run.run_id}</code> ·{" "}
          <Link href={withQuery("/", { ...filters, blueprint: run.blueprint })}>
            {escapeControlCharacters(run.blueprint)}
          </Link>{" "}
          {run.scope && (
            <>
              ·{" "}
              <Link href={withQuery("/", { ...filters, scope: run.scope })}>
                {escapeControlCharacters(run.scope)}
              </Link>{" "}
            </>
          )}
          · <Time at={run.started_at} />
          {run.open_requests > 0 && (
            <span class="asks person"> · {countWithNoun(run.open_requests, "open request")}</span>
          )}
        </p>
        {run.stalls[0] && <p class="why warn">{escapeControlCharacters(run.stalls[0])}</p>}
      </div>
      <Progress done={run.steps_done} total={run.steps_total} />
      <span class="cost">{formatDollars(run.cost_usd)}</span>
    </li>
  );
}

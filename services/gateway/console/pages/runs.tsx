import { countWithNoun, escapeControlCharacters, formatDollars } from "@tercet/base/browser";
import type { RunStatus, RunSummary } from "@tercet/contracts";
import type { Fleet, RunList } from "../../src/api/schemas.ts";
import { useRights } from "../api/rights.ts";
import { useResource } from "../api/use-resource.ts";
import { Badge } from "../components/badge.tsx";
import { EmptyState, LoadStatus, Notice } from "../components/notices.tsx";
import { Pager } from "../components/pager.tsx";
import { useTitle } from "../components/use-title.ts";
import { Progress, Time } from "../components/values.tsx";
import { Link, withQuery } from "../router.tsx";
import { NewGoalForm } from "./new-goal.tsx";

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

export function RunsPage({ address }: { address: URL }) {
  useTitle("Runs");
  const { status, blueprint, scope, cursor } = Object.fromEntries(address.searchParams);
  const list = useResource<RunList>(withQuery("/runs", { status, blueprint, scope, cursor }), 1_500);
  const { maySubmit, maySeeFleet } = useRights();
  const fleet = useResource<Fleet>(maySeeFleet ? "/workers" : undefined, 5_000).data;
  const orchestratorStatus = fleet?.roles.orchestrator;
  return (
    <>
      <h1>Runs</h1>
      {maySubmit && <NewGoalForm workers={fleet?.workers ?? []} />}
      <Notice tone="warn">
        {orchestratorStatus?.workers === 0 &&
          `No orchestrator is running. Its queue holds ${countWithNoun(orchestratorStatus.queued, "message")}. Start one with: tercet serve orchestrator`}
      </Notice>
      <nav class="tabs" aria-label="Filters">
        {[undefined, ...STATUSES].map((choice) => (
          <Link
            key={choice}
            href={withQuery("/", { status: choice, blueprint, scope })}
            aria-current={choice === status}
          >
            {choice ?? "all"}
          </Link>
        ))}
        {blueprint && (
          <Link href={withQuery("/", { status, scope })} aria-current>
            blueprint {escapeControlCharacters(blueprint)} ✕
          </Link>
        )}
        {scope && (
          <Link href={withQuery("/", { status, blueprint })} aria-current>
            scope {escapeControlCharacters(scope)} ✕
          </Link>
        )}
      </nav>
      <LoadStatus of={list} />
      {list.data?.runs.length === 0 && (
        <EmptyState>
          {list.data.next_cursor !== null
            ? "None among the latest runs. There are older ones."
            : status || blueprint || scope
              ? "No run matches."
              : "There are no runs yet."}
        </EmptyState>
      )}
      {list.data && list.data.runs.length > 0 && (
        <ul class="card list">
          {list.data.runs.map((run) => (
            <RunRow key={run.run_id} run={run} filters={{ status, blueprint, scope }} />
          ))}
        </ul>
      )}
      {list.data && <Pager address={address} next={list.data.next_cursor} />}
    </>
  );
}

function RunRow({ run, filters }: { run: RunSummary; filters: Record<string, string | undefined> }) {
  return (
    <li class="run-row">
      <Badge word={run.status} />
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
      </div>
      <Progress done={run.steps_done} total={run.steps_total} />
      <span class="cost">{formatDollars(run.cost_usd)}</span>
    </li>
  );
}

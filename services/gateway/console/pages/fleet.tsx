import { countWithNoun, escapeControlCharacters } from "@tercet/base/browser";
import { describeModelWait } from "@tercet/run/wording";
import type { DeadLetterPage, Fleet } from "../../src/api/schemas.ts";
import { useRights } from "../api/rights.ts";
import { useResource } from "../api/use-resource.ts";
import { Badge } from "../components/badge.tsx";
import { JsonValue } from "../components/long-text.tsx";
import { EmptyState, LoadStatus, Notice } from "../components/notices.tsx";
import { Pager } from "../components/pager.tsx";
import { useTitle } from "../components/use-title.ts";
import { FactList, Time } from "../components/values.tsx";
import { Link, withQuery } from "../router.tsx";
import { QualityCharts } from "./quality.tsx";

export function FleetPage({ address }: { address: URL }) {
  const { maySeeFleet } = useRights();
  const title = maySeeFleet ? "Fleet" : "Statistics";
  useTitle(title);
  const fleet = useResource<Fleet>(maySeeFleet ? "/workers" : undefined, 2_000);
  return (
    <>
      <h1>{title}</h1>
      {maySeeFleet && <LoadStatus of={fleet} />}
      {fleet.data && <WorkerTable fleet={fleet.data} />}
      <QualityCharts address={address} />
      {maySeeFleet && <DeadLetterList address={address} total={fleet.data?.dead_letters} />}
    </>
  );
}

function WorkerTable({ fleet: { roles, specialists, workers, tool_problems } }: { fleet: Fleet }) {
  const specialistStatuses = Object.keys(specialists).some((name) => name !== "default")
    ? Object.entries(specialists)
    : [];
  const rows = Object.entries(roles).flatMap(([name, status]) => {
    const isBackingOff = workers.some(
      ({ service, waiting_for_model }) => service === name && waiting_for_model,
    );
    const specialistRows = name === "executor" ? specialistStatuses : [];
    return [
      { name, ...status, isBackingOff, isSpecialist: false },
      ...specialistRows.map(([name, status]) => ({
        name,
        ...status,
        isBackingOff: false,
        isSpecialist: true,
      })),
    ];
  });
  const warnings = new Set([
    ...specialistStatuses.flatMap(([name, { workers }]) =>
      workers === 0
        ? [`No executor is serving ${name}. Start one with: tercet serve executor --specialist ${name}`]
        : [],
    ),
    ...workers.flatMap(({ service, waiting_for_model }) =>
      waiting_for_model ? [describeModelWait(service, waiting_for_model)] : [],
    ),
    ...workers.flatMap(({ service, has_model_credentials }) =>
      has_model_credentials === false ? [`A worker of the ${service} has no model credentials.`] : [],
    ),
    ...tool_problems,
  ]);
  return (
    <section class="stack" aria-label="Workers">
      {[...warnings].map((text) => (
        <Notice key={text} tone="warn">
          {text}
        </Notice>
      ))}
      <div class="card flush">
        <table class="workers">
          <thead>
            <tr>
              <th>Role</th>
              <th>State</th>
              <th>Workers</th>
              <th>Slots</th>
              <th>Queued</th>
            </tr>
          </thead>
          <tbody>
            {rows.map(({ name, isSpecialist, isBackingOff, workers, slots, in_hand, queued }) => (
              <tr key={`${isSpecialist} ${name}`}>
                <th scope="row" class={isSpecialist ? "part" : undefined}>
                  {name}
                </th>
                <td>
                  <Badge
                    word={
                      workers === 0
                        ? "down"
                        : isBackingOff
                          ? "backing off"
                          : in_hand > 0
                            ? "working"
                            : "ready"
                    }
                  />
                </td>
                <td>{workers}</td>
                <td>
                  <span class="progress">
                    <progress value={in_hand} max={Math.max(slots, 1)} aria-label="Slots in use" />
                    {in_hand}/{slots}
                  </span>
                </td>
                <td>{queued}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </section>
  );
}

function DeadLetterList({ address, total }: { address: URL; total: number | undefined }) {
  const letterPage = useResource<DeadLetterPage>(
    withQuery("/dead-letters", { cursor: address.searchParams.get("cursor") }),
    5_000,
  );
  const { letters = [], next_cursor = null } = letterPage.data ?? {};
  return (
    <section class="stack" aria-labelledby="dead">
      <div class="row spread">
        <h2 id="dead">Dead letters</h2>
        {total ? (
          <p class="quiet">
            {countWithNoun(total, "letter")}. To send or drop one: <code>tercet dead</code>
          </p>
        ) : null}
      </div>
      {letterPage.data && letters.length === 0 && <EmptyState>There are none.</EmptyState>}
      <ul class="card list" hidden={letters.length === 0}>
        {letters.map(({ id, at, service, subject, reason, run_id, body }) => (
          <li key={id} class="letter stack tight">
            <p class="quiet">
              Letter {id} · {escapeControlCharacters(service)} · <Time at={at} />
              {run_id && (
                <>
                  {" "}
                  ·{" "}
                  <Link href={`/runs/${encodeURIComponent(run_id)}`}>{escapeControlCharacters(run_id)}</Link>
                </>
              )}
            </p>
            <p class="prose">{escapeControlCharacters(reason)}</p>
            <details>
              <summary>The message</summary>
              <FactList
                kind="fields"
                of={[
                  ["Subject", <code key="subject">{escapeControlCharacters(subject)}</code>],
                  ["Body", <JsonValue key="body" of={body} />],
                ]}
              />
            </details>
          </li>
        ))}
      </ul>
      <Pager address={address} next={next_cursor} />
    </section>
  );
}

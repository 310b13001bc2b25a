import { counted, describeModelWait, safe } from "@tercet/contracts/wording";
import type { DeadLetters, Fleet } from "../../src/api/fleet.ts";
import { useResource } from "../hooks.ts";
import { Badge, Empty, Facts, Notice, Pager, Time, Trouble, useTitle, Value } from "../parts.tsx";
import { Link, withQuery } from "../router.tsx";
import { Quality } from "./quality.tsx";

export function FleetPage({ address }: { address: URL }) {
  useTitle("Fleet");
  const fleet = useResource<Fleet>("/workers", 2_000);
  return (
    <>
      <h1>Fleet</h1>
      <Trouble of={fleet} />
      {fleet.data && <Workers fleet={fleet.data} />}
      <Quality address={address} />
      <Dead address={address} total={fleet.data?.dead_letters} />
    </>
  );
}

function Workers({ fleet: { roles, specialists, workers } }: { fleet: Fleet }) {
  const named = Object.keys(specialists).some((name) => name !== "default")
    ? Object.entries(specialists)
    : [];
  const rows = Object.entries(roles).flatMap(([name, status]) => {
    const isBackingOff = workers.some(
      ({ service, waiting_for_model }) => service === name && waiting_for_model,
    );
    const parts = name === "executor" ? named : [];
    return [
      { name, ...status, isBackingOff, isPart: false },
      ...parts.map(([name, status]) => ({ name, ...status, isBackingOff: false, isPart: true })),
    ];
  });
  const troubles = new Set([
    ...named.flatMap(([name, { workers }]) =>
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
  ]);
  return (
    <section class="stack" aria-label="Workers">
      {[...troubles].map((text) => (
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
            {rows.map(({ name, isPart, isBackingOff, workers, slots, in_hand, queued }) => (
              <tr key={`${isPart} ${name}`}>
                <th scope="row" class={isPart ? "part" : undefined}>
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

function Dead({ address, total }: { address: URL; total: number | undefined }) {
  const dead = useResource<DeadLetters>(
    withQuery("/dead-letters", { cursor: address.searchParams.get("cursor") }),
    5_000,
  );
  const { letters = [], next_cursor = null } = dead.data ?? {};
  return (
    <section class="stack" aria-labelledby="dead">
      <div class="row spread">
        <h2 id="dead">Dead letters</h2>
        {total ? (
          <p class="quiet">
            {counted(total, "letter")}. To send or drop one: <code>tercet dead</code>
          </p>
        ) : null}
      </div>
      {dead.data && letters.length === 0 && <Empty>There are none.</Empty>}
      <ul class="card list" hidden={letters.length === 0}>
        {letters.map(({ id, at, service, subject, reason, run_id, body }) => (
          <li key={id} class="letter stack tight">
            <p class="quiet">
              Letter {id} · {safe(service)} · <Time at={at} />
              {run_id && (
                <>
                  {" "}
                  · <Link href={`/runs/${encodeURIComponent(run_id)}`}>{safe(run_id)}</Link>
                </>
              )}
            </p>
            <p class="prose">{safe(reason)}</p>
            <details>
              <summary>The message</summary>
              <Facts
                kind="fields"
                of={[
                  ["Subject", <code key="subject">{safe(subject)}</code>],
                  ["Body", <Value key="body" of={body} />],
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

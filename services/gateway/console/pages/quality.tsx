import { counted, dollars } from "@tercet/contracts/wording";
import type { Figures } from "../../src/api/fleet.ts";
import { useResource } from "../hooks.ts";
import { Notice, Trouble } from "../parts.tsx";
import { Link, withQuery } from "../router.tsx";

type Stats = Figures["stats"][number];

const DAYS = 14;
const DAY_MS = 86_400_000;

const MEASURES = [
  ["planning_quality", "Planning quality", "steps have a mechanical criterion"],
  ["execution_success", "Execution success", "steps were accepted first time"],
  ["verification_accuracy", "Verification accuracy", "labelled verdicts were right"],
  ["escalation_appropriateness", "Escalation appropriateness", "escalations were followed by success"],
] as const;

const sum = (rows: Stats[], amountOf: (row: Stats) => number) =>
  rows.reduce((total, row) => total + amountOf(row), 0);

export function Quality({ address }: { address: URL }) {
  const days = Array.from({ length: DAYS }, (_, index) =>
    new Date(Date.now() - (DAYS - 1 - index) * DAY_MS).toISOString().slice(0, 10),
  );
  const figures = useResource<Figures>(withQuery("/stats", { by: "day", since: days[0] }), 20_000);
  const all = figures.data?.stats ?? [];
  const blueprints = [...new Set(all.map(({ blueprint }) => blueprint))];
  const chosen = address.searchParams.get("blueprint");
  const rows = all.filter(({ blueprint }) => blueprint === (chosen ?? blueprint));
  const chart = { days, rows };

  return (
    <section class="stack" aria-labelledby="quality">
      <div class="row spread">
        <h2 id="quality">Quality, over {DAYS} days</h2>
        {blueprints.length > 1 && (
          <nav class="tabs" aria-label="Blueprints">
            {[null, ...blueprints].map((name) => (
              <Link key={name} href={withQuery("/fleet", { blueprint: name })} aria-current={name === chosen}>
                {name ?? "all"}
              </Link>
            ))}
          </nav>
        )}
      </div>
      <Trouble of={figures} />
      <Notice tone="idle">
        {figures.data?.reached_limit &&
          `These are of the latest ${counted(
            sum(all, ({ runs }) => runs),
            "run",
          )}. For all of them: tercet stats`}
      </Notice>
      <div class="charts" hidden={!figures.data}>
        {MEASURES.map(([measure, title, meaning]) => {
          const partsOf = (some: Stats[]) =>
            [sum(some, (row) => row[measure].count), sum(some, (row) => row[measure].of)] as const;
          const rateOf = (some: Stats[]) =>
            partsOf(some)[1] > 0 ? partsOf(some)[0] / partsOf(some)[1] : undefined;
          const caption = `${partsOf(rows).join(" of ")} ${meaning}`;
          return (
            <Chart
              key={measure}
              {...chart}
              title={title}
              caption={caption}
              top={1}
              measure={rateOf}
              format={(rate) => `${Math.round(rate * 100)}%`}
            />
          );
        })}
        <Chart
          {...chart}
          title="Runs"
          caption={`${sum(rows, ({ statuses }) => statuses.succeeded ?? 0)} succeeded, ${sum(rows, ({ statuses }) => statuses.failed ?? 0)} failed`}
          measure={(some) => sum(some, ({ runs }) => runs)}
          format={String}
        />
        <Chart
          {...chart}
          title="Cost"
          caption={`${sum(rows, ({ tokens }) => tokens).toLocaleString()} tokens`}
          measure={(some) => sum(some, ({ cost_usd }) => cost_usd)}
          format={dollars}
        />
      </div>
    </section>
  );
}

interface ChartProps {
  title: string;
  caption: string;
  days: string[];
  rows: Stats[];
  /** `undefined` is unknown, which is not zero. */
  measure(rows: Stats[]): number | undefined;
  format(value: number): string;
  /** The value of a full bar. By default, the largest. */
  top?: number;
}

function Chart({ title, caption, days, rows, measure, format, top }: ChartProps) {
  const wordsFor = (value: number | undefined) => (value === undefined ? "unknown" : format(value));
  const bars = days.map((day) => ({ day, value: measure(rows.filter(({ period }) => period === day)) }));
  const full = top ?? (Math.max(...bars.map(({ value = 0 }) => value)) || 1);
  const spoken = bars.flatMap(({ day, value }) => (value === undefined ? [] : [`${day}: ${format(value)}`]));
  const dateOf = (day = "") =>
    new Date(day).toLocaleDateString(undefined, { month: "short", day: "numeric", timeZone: "UTC" });
  return (
    <figure class="card chart">
      <figcaption>
        <h3>{title}</h3>
        <strong>{wordsFor(measure(rows))}</strong>
        <p class="quiet">{caption}</p>
      </figcaption>
      <div class="bars" role="img" aria-label={`By day. ${spoken.join(", ") || "No figures."}`}>
        {bars.map(({ day, value }) => (
          <div key={day} title={`${dateOf(day)}: ${wordsFor(value)}`}>
            {value !== undefined && <div style={{ height: `${(100 * value) / full}%` }} />}
          </div>
        ))}
      </div>
      <p class="row spread quiet">
        <span>{dateOf(days[0])}</span>
        <span>{dateOf(days.at(-1))}</span>
      </p>
    </figure>
  );
}

import { countWithNoun, DAY_MS, formatDollars } from "@tercet/base/browser";
import type { StatsReply } from "../../src/api/schemas.ts";
import { useResource } from "../api/use-resource.ts";
import { LoadStatus, Notice } from "../components/notices.tsx";
import { Link, withQuery } from "../router.tsx";

type Stats = StatsReply["stats"][number];

const DAYS = 14;

const MEASURES = [
  ["planning_quality", "Planning quality", "steps have a check that can catch a wrong result"],
  ["execution_success", "Execution success", "steps were accepted first time"],
  ["verification_accuracy", "Verification accuracy", "labelled verdicts were right"],
  ["escalation_appropriateness", "Escalation appropriateness", "escalations were followed by success"],
] as const;

const sum = (rows: Stats[], amountOf: (row: Stats) => number) =>
  rows.reduce((total, row) => total + amountOf(row), 0);

export function QualityCharts({ address }: { address: URL }) {
  const days = Array.from({ length: DAYS }, (_, index) =>
    new Date(Date.now() - (DAYS - 1 - index) * DAY_MS).toISOString().slice(0, 10),
  );
  const statsResource = useResource<StatsReply>(withQuery("/stats", { by: "day", since: days[0] }), 20_000);
  const allRows = statsResource.data?.stats ?? [];
  const blueprints = [...new Set(allRows.map(({ blueprint }) => blueprint))];
  const chosenBlueprint = address.searchParams.get("blueprint");
  const rows = allRows.filter(({ blueprint }) => blueprint === (chosenBlueprint ?? blueprint));
  const chartData = { days, rows };

  return (
    <section class="stack" aria-labelledby="quality">
      <div class="row spread">
        <h2 id="quality">Quality, over {DAYS} days</h2>
        {blueprints.length > 1 && (
          <nav class="tabs" aria-label="Blueprints">
            {[null, ...blueprints].map((name) => (
              <Link
                key={name}
                href={withQuery("/fleet", { blueprint: name })}
                aria-current={name === chosenBlueprint}
              >
                {name ?? "all"}
              </Link>
            ))}
          </nav>
        )}
      </div>
      <LoadStatus of={statsResource} />
      <Notice tone="idle">
        {statsResource.data?.reached_limit &&
          `These are of the latest ${countWithNoun(
            sum(allRows, ({ runs }) => runs),
            "run",
          )}. For all of them: tercet stats`}
      </Notice>
      <div class="charts" hidden={!statsResource.data}>
        {MEASURES.map(([measure, title, meaning]) => {
          const countAndTotalOf = (someRows: Stats[]) =>
            [sum(someRows, (row) => row[measure].count), sum(someRows, (row) => row[measure].of)] as const;
          const rateOf = (someRows: Stats[]) =>
            countAndTotalOf(someRows)[1] > 0
              ? countAndTotalOf(someRows)[0] / countAndTotalOf(someRows)[1]
              : undefined;
          const caption = `${countAndTotalOf(rows).join(" of ")} ${meaning}`;
          return (
            <Chart
              key={measure}
              {...chartData}
              title={title}
              caption={caption}
              maxValue={1}
              measure={rateOf}
              format={(rate) => `${Math.round(rate * 100)}%`}
            />
          );
        })}
        <Chart
          {...chartData}
          title="Runs"
          caption={`${sum(rows, ({ statuses }) => statuses.succeeded ?? 0)} succeeded, ${sum(rows, ({ statuses }) => statuses.failed ?? 0)} failed`}
          measure={(someRows) => sum(someRows, ({ runs }) => runs)}
          format={String}
        />
        <Chart
          {...chartData}
          title="Cost"
          caption={`${sum(rows, ({ tokens }) => tokens).toLocaleString()} tokens`}
          measure={(someRows) => sum(someRows, ({ cost_usd }) => cost_usd)}
          format={formatDollars}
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
  /** Returns `undefined` when the value is unknown. The chart shows that differently from zero. */
  measure(rows: Stats[]): number | undefined;
  format(value: number): string;
  /** The value of a full bar. By default, it is the largest value in the chart. */
  maxValue?: number;
}

function Chart({ title, caption, days, rows, measure, format, maxValue: top }: ChartProps) {
  const formatOrUnknown = (value: number | undefined) => (value === undefined ? "unknown" : format(value));
  const bars = days.map((day) => ({ day, value: measure(rows.filter(({ period }) => period === day)) }));
  const fullBarValue = top ?? (Math.max(...bars.map(({ value = 0 }) => value)) || 1);
  const screenReaderLines = bars.flatMap(({ day, value }) =>
    value === undefined ? [] : [`${day}: ${format(value)}`],
  );
  const formatDay = (day = "") =>
    new Date(day).toLocaleDateString(undefined, { month: "short", day: "numeric", timeZone: "UTC" });
  return (
    <figure class="card chart">
      <figcaption>
        <h3>{title}</h3>
        <strong>{formatOrUnknown(measure(rows))}</strong>
        <p class="quiet">{caption}</p>
      </figcaption>
      <div class="bars" role="img" aria-label={`By day. ${screenReaderLines.join(", ") || "No figures."}`}>
        {bars.map(({ day, value }) => (
          <div key={day} title={`${formatDay(day)}: ${formatOrUnknown(value)}`}>
            {value !== undefined && <div style={{ height: `${(100 * value) / fullBarValue}%` }} />}
          </div>
        ))}
      </div>
      <p class="row spread quiet">
        <span>{formatDay(days[0])}</span>
        <span>{formatDay(days.at(-1))}</span>
      </p>
    </figure>
  );
}

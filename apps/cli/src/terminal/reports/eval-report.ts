import { countWithNoun, formatDollars, withCommas } from "@tercet/base";
import type { SuiteReport } from "@tercet/evaluation";
import { formatPercent, formatTable, paintFor, safeLine } from "../style.ts";

/**
 * Formats two tables for each suite: its cases or its faults, and then its figures, with a column for each
 * arm.
 */
export function formatEvalReport(reports: SuiteReport[]): string {
  const suites = [...new Set(reports.map(({ suite }) => suite))].map((suite) => {
    const arms = reports.filter((report) => report.suite === suite);
    const [first] = arms;
    const table = (title: string, rows: [string, (report: SuiteReport) => string | number][]) =>
      formatTable(
        [title, ...arms.map(({ arm }) => arm.toUpperCase())],
        rows.map(([name, cellOf]) => [name, ...arms.map((report) => String(cellOf(report)))]),
        [1, 2],
      );
    const passesOf = (index: number) => (report: SuiteReport) =>
      `${report.cases[index]?.passed}/${report.cases[index]?.trials.length}`;
    return [
      paintFor(process.stdout)("bold", safeLine(suite)),
      first?.faults
        ? formatFaultTable(first.faults)
        : table("CASE", first?.cases.map(({ name }, index) => [name, passesOf(index)]) ?? []),
      table("", [
        ...[...new Set([1, first?.k ?? 1])].map((k): [string, (report: SuiteReport) => string] => [
          `pass^${k}`,
          ({ pass_k }) => formatPercent(pass_k[k - 1] ?? null),
        ]),
        ["trials", ({ trials }) => trials],
        ["silent failures", ({ silent_failures }) => silent_failures],
        ["repeated writes", ({ repeated_writes }) => repeated_writes],
        ["wrong writes made", ({ wrong_writes }) => wrong_writes ?? "unknown"],
        ["tokens", ({ tokens }) => withCommas(tokens)],
        ["cost", ({ cost_usd }) => formatDollars(cost_usd)],
      ]),
      ...(first?.against_baseline ? [describeComparison(first.against_baseline)] : []),
    ].join("\n\n");
  });
  return suites.join("\n\n");
}

function describeComparison({
  cases,
  tokens,
  cost_usd,
}: NonNullable<SuiteReport["against_baseline"]>): string {
  if (tokens.ratio === null || cost_usd.ratio === null)
    return "There is no ratio of costs, because the baseline spent nothing on a case that both arms finished.";
  return `On the ${countWithNoun(cases, "case")} that both arms finished, Tercet used ${tokens.ratio.toFixed(2)} times the baseline's tokens, at ${cost_usd.ratio.toFixed(2)} times its cost.`;
}

function formatFaultTable(faults: NonNullable<SuiteReport["faults"]>): string {
  const rows = Object.entries(faults).map(([fault, counts]) => [
    fault,
    ...[counts.trials, counts.rejected, counts.by_checks].map(String),
  ]);
  return formatTable(["FAULT", "TRIALS", "REJECTED", "BY CHECKS"], rows, [1, 2, 3]);
}

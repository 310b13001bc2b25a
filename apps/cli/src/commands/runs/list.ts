import { excerpt } from "@tercet/base";
import type { Client } from "@tercet/client";
import type { RunStatus, RunSummary, RunView } from "@tercet/contracts";
import { EXIT } from "../../process/exit-codes.ts";
import { probeNothingHasRun, Session } from "../../session/session.ts";
import { print, printJson, printNotice } from "../../terminal/output.ts";
import { formatStatus, paintFor, safeLine } from "../../terminal/style.ts";

const TABLE_ROWS = 30;

interface ListFlags {
  json?: boolean;
  limit?: number;
  scope?: string;
  blueprint?: string;
  status?: RunStatus;
  q?: string;
}

export async function main({
  json,
  limit = json ? Infinity : TABLE_ROWS,
  scope,
  blueprint,
  status,
  q,
}: ListFlags) {
  const options = { scope, blueprint, status, q, limit: limit + 1 };
  async function fetchRows<Row>(read: (client: Client) => Promise<Row[]>, show: (rows: Row[]) => void) {
    const rows = probeNothingHasRun(process.env) ? [] : await Session.use(({ client }) => read(client));
    show(rows.slice(0, limit));
    if (rows.length > limit) printNotice(`These are the latest ${limit}. --limit shows more.`);
  }
  const printTable = (runs: RunSummary[]) => {
    if (runs.length > 0) print(formatRunTable(runs));
    else if (scope ?? blueprint ?? status ?? q) printNotice("There are no such runs.");
    else printNotice('There are no runs yet. Start one with: tercet run "a goal"');
  };

  if (json)
    await fetchRows(
      (client) => client.list(options),
      (runs) => printJson(runs.map(rowOf)),
    );
  else await fetchRows((client) => client.summaries(options), printTable);
  return EXIT.ok;
}

function rowOf({
  run_id,
  status,
  reason,
  goal,
  scope,
  submitter,
  started_at,
  ended_at,
  usage,
  trace_id,
}: RunView) {
  return { run_id, status, reason, goal, scope, submitter, started_at, ended_at, usage, trace_id };
}

function formatRunTable(runs: RunSummary[]): string {
  const paint = paintFor(process.stdout);
  const idWidth = runs.reduce((width, { run_id }) => Math.max(width, run_id.length), 3);
  const scopes = runs.map(({ scope }) => safeLine(excerpt(scope ?? "", 30)));
  const scopeWidth = scopes.reduce((width, scope) => Math.max(width, scope.length), 0);
  const scopeCell = (text = "") => (scopeWidth > 0 ? [text.padEnd(Math.max(scopeWidth, 5))] : []);
  const stepsOf = (run: RunSummary) => `${run.steps_done}/${run.steps_total}`;
  const stepsWidth = runs.reduce((width, run) => Math.max(width, stepsOf(run).length), 7);
  const rows = runs.map((run, index) => {
    const startTime = run.started_at.slice(0, 19).replace("T", " ");
    const goal = safeLine(excerpt(run.goal, 60));
    return [
      run.run_id.padEnd(idWidth),
      formatStatus(run.status, paint, 9),
      stepsOf(run).padEnd(stepsWidth),
      startTime,
      ...scopeCell(scopes[index]),
      goal,
    ].join("  ");
  });
  const titles = [
    "RUN".padEnd(idWidth),
    "STATUS".padEnd(9),
    "STEPS".padEnd(stepsWidth),
    "STARTED (UTC)".padEnd(19),
    ...scopeCell("SCOPE"),
    "GOAL",
  ];
  return [paint("dim", titles.join("  ")), ...rows].join("\n");
}

import { excerpt } from "@tercet/base";
import type { RunView } from "@tercet/contracts";
import { progressOf } from "@tercet/run";
import { EXIT } from "../../process/exit-codes.ts";
import { probeNothingHasRun, Session } from "../../session/session.ts";
import { print, printJson, printNotice } from "../../terminal/output.ts";
import { formatStatus, paintFor, safeLine } from "../../terminal/style.ts";

const TABLE_ROWS = 30;

export async function main({
  json,
  limit = json ? Infinity : TABLE_ROWS,
}: {
  json?: boolean;
  limit?: number;
}) {
  const fetchedRuns = probeNothingHasRun(process.env)
    ? []
    : await Session.use(({ client }) => client.list({ limit: limit + 1 }));
  const runs = fetchedRuns.slice(0, limit);
  if (json) printJson(runs.map(rowOf));
  else if (runs.length > 0) print(formatRunTable(runs));
  else printNotice('There are no runs yet. Start one with: tercet run "a goal"');
  if (fetchedRuns.length > limit)
    printNotice(`These are the ${limit} most recently active. --limit shows more.`);
  return EXIT.ok;
}

function rowOf({ run_id, status, reason, goal, started_at, ended_at, usage, trace_id }: RunView) {
  return { run_id, status, reason, goal, started_at, ended_at, usage, trace_id };
}

function formatRunTable(runs: RunView[]): string {
  const paint = paintFor(process.stdout);
  const idWidth = runs.reduce((width, { run_id }) => Math.max(width, run_id.length), 3);
  const rows = runs.map((run) => {
    const { done, total } = progressOf(run.steps);
    const steps = `${done}/${total}`;
    const startTime = run.started_at.slice(0, 19).replace("T", " ");
    const goal = safeLine(excerpt(run.goal, 60));
    return [
      run.run_id.padEnd(idWidth),
      formatStatus(run.status, paint, 9),
      steps.padEnd(7),
      startTime,
      goal,
    ].join("  ");
  });
  const titles = [
    "RUN".padEnd(idWidth),
    "STATUS".padEnd(9),
    "STEPS".padEnd(7),
    "STARTED (UTC)".padEnd(19),
    "GOAL",
  ];
  return [paint("dim", titles.join("  ")), ...rows].join("\n");
}

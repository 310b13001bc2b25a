import { excerpt, progressOf, type RunView } from "@tercet/contracts";
import { EXIT } from "../../process/exit-codes.ts";
import { hasNoRuns, Session } from "../../session/session.ts";
import { print, printJson, tell } from "../../terminal/output.ts";
import { badge, oneLine, paintFor } from "../../terminal/style.ts";

const TABLE_ROWS = 30;

export async function main({
  json,
  limit = json ? Infinity : TABLE_ROWS,
}: {
  json?: boolean;
  limit?: number;
}) {
  const found = hasNoRuns(process.env)
    ? []
    : await Session.use(({ client }) => client.list({ limit: limit + 1 }));
  const runs = found.slice(0, limit);
  if (json) printJson(runs.map(rowOf));
  else if (runs.length > 0) print(table(runs));
  else tell('There are no runs yet. Start one with: tercet run "a goal"');
  if (found.length > limit) tell(`These are the ${limit} most recently active. --limit shows more.`);
  return EXIT.ok;
}

function rowOf({ run_id, status, reason, goal, started_at, ended_at, usage, trace_id }: RunView) {
  return { run_id, status, reason, goal, started_at, ended_at, usage, trace_id };
}

function table(runs: RunView[]): string {
  const paint = paintFor(process.stdout);
  const idWidth = runs.reduce((width, { run_id }) => Math.max(width, run_id.length), 3);
  const rows = runs.map((run) => {
    const { done, total } = progressOf(run.steps);
    const steps = `${done}/${total}`;
    const started = run.started_at.slice(0, 19).replace("T", " ");
    const goal = oneLine(excerpt(run.goal, 60));
    return [run.run_id.padEnd(idWidth), badge(run.status, paint, 9), steps.padEnd(7), started, goal].join(
      "  ",
    );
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

import type { RunUpdate } from "@tercet/client";
import { counted, type RunView } from "@tercet/contracts";
import truncate from "cli-truncate";
import { createLogUpdate } from "log-update";
import { isNews, narrate } from "./event-lines.ts";
import { tell, warn } from "./output.ts";
import { headline, idWidthOf, stepRow } from "./run-summary.ts";
import { oneLine, paintFor } from "./style.ts";

export interface Progress {
  update(update: RunUpdate): void;
  /** Why nothing is happening, or an empty list once it is. */
  explain(stalls: string[]): void;
  /** Gives the terminal back. A later update takes it again. */
  release(): void;
}

const paint = paintFor(process.stderr);
const SPINNER = [..."⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"];
const FRAME_MS = 100;
const REQUESTS_SHOWN = 3;

export function showProgress(): Progress {
  return process.stderr.isTTY && process.env.TERM !== "dumb" ? liveProgress() : plainProgress();
}

function newsIn({ run, entries }: RunUpdate, { live }: { live: boolean }): string[] {
  const items = new Set(
    [...run.steps, ...run.replaced_steps].flatMap(({ id, item_of }) => (item_of ? [id] : [])),
  );
  const routine = new Set(
    run.answers.flatMap(({ request_id, step_id = "", choice }) =>
      choice === "approve" && items.has(step_id) ? [request_id] : [],
    ),
  );
  const options = { live, items, routine };
  const events = entries.flatMap((entry) => entry.events).filter((event) => isNews(event, options));
  const warnings = events.some(({ type }) => type === "run_started") ? run.warnings : [];
  return [
    ...warnings.map((warning) => paint("yellow", oneLine(`Warning: ${warning}`))),
    ...events.map((event) => narrate(event, paint)),
  ];
}

function plainProgress(): Progress {
  let known: string[] = [];
  return {
    update: (update) => newsIn(update, { live: false }).forEach(tell),
    explain(stalls) {
      stalls.filter((stall) => !known.includes(stall)).forEach(warn);
      known = stalls;
    },
    release() {},
  };
}

/** Verdicts scroll by, above a table of the steps that is drawn again in place. */
function liveProgress(): Progress {
  const frame = createLogUpdate(process.stderr, { showCursor: true });
  let run: RunView | undefined;
  let stalls: string[] = [];
  let timer: NodeJS.Timeout | undefined;

  const draw = () => {
    timer ??= setInterval(draw, FRAME_MS);
    const spinner = SPINNER[Math.floor(Date.now() / FRAME_MS) % SPINNER.length];
    const body = run
      ? [...table(run), `${spinner} ${headline(run, paint)}${activity(run)}`]
      : [`${spinner} queued`];
    const lines = ["", ...body, ...stalls.map((stall) => paint("yellow", stall))];
    frame(lines.map((line) => truncate(line, process.stderr.columns || 80)).join("\n"));
  };
  return {
    update(update) {
      run = update.run;
      frame.clear();
      newsIn(update, { live: true }).forEach(tell);
      draw();
    },
    explain(current) {
      stalls = current;
      if (timer || !run) draw();
    },
    release() {
      clearInterval(timer);
      timer = undefined;
      frame.clear();
    },
  };
}

/** A plan too long for the screen shows the steps that are unfinished. */
function table({ steps, requests }: RunView): string[] {
  const asking =
    requests.length > REQUESTS_SHOWN
      ? [`? ${requests.length} open requests`]
      : requests.map(({ id, message }) => `? ${id}: ${oneLine(message)}`);
  const room = Math.max((process.stderr.rows || 24) - 6 - asking.length, 3);
  const shown =
    steps.length <= room ? steps : steps.filter(({ status }) => status !== "accepted").slice(0, room - 1);
  const hidden = steps.length - shown.length;
  return [
    ...shown.map((step) => stepRow(step, idWidthOf(shown), paint)),
    ...(hidden > 0 ? [paint("dim", `  and ${counted(hidden, "other step")}`)] : []),
    ...asking.map((line) => paint("magenta", line)),
  ];
}

function activity({ tasks }: RunView): string {
  if (tasks.some(({ kind }) => kind === "plan")) return " · planning";
  return tasks.some(({ kind }) => kind === "review") ? " · final review" : "";
}

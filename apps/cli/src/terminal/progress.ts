import { countWithNoun } from "@tercet/base";
import type { RunUpdate } from "@tercet/client";
import type { RunView } from "@tercet/contracts";
import truncate from "cli-truncate";
import { createLogUpdate } from "log-update";
import { formatEvent, isShownWhileFollowing } from "./event-lines.ts";
import { printNotice, printWarning } from "./output.ts";
import { describeWaits, formatHeadline, formatStepRow, idWidthOf } from "./run-summary.ts";
import { paintFor, safeLine } from "./style.ts";

export interface ProgressDisplay {
  update(update: RunUpdate): void;
  /** Shows why nothing is happening. An empty list means that the run is moving again. */
  showStalls(stalls: string[]): void;
  /**
   * Removes the live table, so that something else can use the terminal. The next update draws the table
   * again.
   */
  clear(): void;
}

const paint = paintFor(process.stderr);
const SPINNER = [..."⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"];
const FRAME_MS = 100;
const REQUESTS_SHOWN = 3;

export function openProgressDisplay(): ProgressDisplay {
  return process.stderr.isTTY && process.env.TERM !== "dumb" ? openLiveDisplay() : openPlainDisplay();
}

function formatNewEvents({ run, entries }: RunUpdate, { hasLiveTable }: { hasLiveTable: boolean }): string[] {
  const itemStepIds = new Set(
    [...run.steps, ...run.replaced_steps].flatMap(({ id, item_of }) => (item_of ? [id] : [])),
  );
  const approvedItemRequestIds = new Set(
    run.answers.flatMap(({ request_id, step_id = "", choice }) =>
      choice === "approve" && itemStepIds.has(step_id) ? [request_id] : [],
    ),
  );
  const filter = { hasLiveTable, itemStepIds, approvedItemRequestIds };
  const events = entries
    .flatMap((entry) => entry.events)
    .filter((event) => isShownWhileFollowing(event, filter));
  const warnings = events.some(({ type }) => type === "run_started") ? run.warnings : [];
  return [
    ...warnings.map((warning) => paint("yellow", safeLine(`Warning: ${warning}`))),
    ...events.map((event) => formatEvent(event, paint)),
  ];
}

function openPlainDisplay(): ProgressDisplay {
  let printedStalls: string[] = [];
  return {
    update: (update) => formatNewEvents(update, { hasLiveTable: false }).forEach(printNotice),
    showStalls(stalls) {
      stalls.filter((stall) => !printedStalls.includes(stall)).forEach(printWarning);
      printedStalls = stalls;
    },
    clear() {},
  };
}

/** Prints events as scrolling lines, above a table of the steps that is redrawn in place. */
function openLiveDisplay(): ProgressDisplay {
  const frame = createLogUpdate(process.stderr, { showCursor: true });
  let run: RunView | undefined;
  let stalls: string[] = [];
  let timer: NodeJS.Timeout | undefined;

  const draw = () => {
    timer ??= setInterval(draw, FRAME_MS);
    const spinner = SPINNER[Math.floor(Date.now() / FRAME_MS) % SPINNER.length];
    const body = run
      ? [
          ...formatStepTable(run),
          ...describeWaits(run).slice(0, REQUESTS_SHOWN),
          `${spinner} ${formatHeadline(run, paint)}${describeActivity(run)}`,
        ]
      : [`${spinner} queued`];
    const lines = ["", ...body, ...stalls.map((stall) => paint("yellow", stall))];
    frame(lines.map((line) => truncate(line, process.stderr.columns || 80)).join("\n"));
  };
  return {
    update(update) {
      run = update.run;
      frame.clear();
      formatNewEvents(update, { hasLiveTable: true }).forEach(printNotice);
      draw();
    },
    showStalls(currentStalls) {
      stalls = currentStalls;
      if (timer || !run) draw();
    },
    clear() {
      clearInterval(timer);
      timer = undefined;
      frame.clear();
    },
  };
}

/** If the plan is too long for the screen, only the steps that have not been accepted are shown. */
function formatStepTable({ steps, requests, waits }: RunView): string[] {
  const requestLines =
    requests.length > REQUESTS_SHOWN
      ? [`? ${requests.length} open requests`]
      : requests.map(({ id, message }) => `? ${id}: ${safeLine(message)}`);
  const freeRows = Math.max(
    (process.stderr.rows || 24) - 6 - requestLines.length - Math.min(waits.length, REQUESTS_SHOWN),
    3,
  );
  const shownSteps =
    steps.length <= freeRows
      ? steps
      : steps.filter(({ status }) => status !== "accepted").slice(0, freeRows - 1);
  const hiddenCount = steps.length - shownSteps.length;
  return [
    ...shownSteps.map((step) => formatStepRow(step, idWidthOf(shownSteps), paint)),
    ...(hiddenCount > 0 ? [paint("dim", `  and ${countWithNoun(hiddenCount, "other step")}`)] : []),
    ...requestLines.map((line) => paint("magenta", line)),
  ];
}

function describeActivity({ tasks, messages }: RunView): string {
  if (tasks.some(({ kind }) => kind === "setup")) return " · setting up";
  if (tasks.length > 0 && messages.some(({ is_read }) => !is_read)) return " · reading a message";
  if (tasks.some(({ kind }) => kind === "plan")) return " · planning";
  return tasks.some(({ kind }) => kind === "review") ? " · final review" : "";
}

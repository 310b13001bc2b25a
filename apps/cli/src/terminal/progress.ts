import { countWithNoun } from "@tercet/base";
import type { RunView, StepView, TaskActivity } from "@tercet/contracts";
import { describeActivity, describeWorkOfTask } from "@tercet/run";
import truncate from "cli-truncate";
import { createLogUpdate } from "log-update";
import { describeBatchProgress } from "./batches.ts";
import { printNotice, printWarning } from "./output.ts";
import { ProgressLines, type ProgressUpdate } from "./progress-lines.ts";
import { describeWaits, formatHeadline, formatStepRow, idWidthOf } from "./run-summary.ts";
import { paintFor, safeLine } from "./style.ts";

export interface ProgressDisplay {
  update(update: ProgressUpdate): void;
  /** Shows why nothing is happening. An empty list means that the run is moving again. */
  showStalls(stalls: string[]): void;
  /**
   * Removes the live table and says how many lines were folded, so that something else can use the terminal. The next
   * update draws the table again.
   */
  clear(): void;
}

const paint = paintFor(process.stderr);
const SPINNER = [..."⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"];
const FRAME_MS = 100;
const REQUESTS_SHOWN = 3;
const SHORTEST_WAIT_SHOWN_MS = 1_000;

/** `now` gives the time on the bus's clock. */
export function openProgressDisplay(now: () => Date): ProgressDisplay {
  return process.stderr.isTTY && process.env.TERM !== "dumb" ? openLiveDisplay(now) : openPlainDisplay(now);
}

function openPlainDisplay(now: () => Date): ProgressDisplay {
  const lines = new ProgressLines(paint, { hasLiveTable: false });
  let printedStalls: string[] = [];
  return {
    update: (update) => lines.take(update, now()).forEach(printNotice),
    showStalls(stalls) {
      stalls.filter((stall) => !printedStalls.includes(stall)).forEach(printWarning);
      printedStalls = stalls;
    },
    clear: () => lines.takeSummaries().forEach(printNotice),
  };
}

/** Prints events and calls as scrolling lines, above a table of the steps that is redrawn in place. */
function openLiveDisplay(now: () => Date): ProgressDisplay {
  const frame = createLogUpdate(process.stderr, { showCursor: true });
  const lines = new ProgressLines(paint, { hasLiveTable: true });
  let latest: ProgressUpdate | undefined;
  let stalls: string[] = [];
  let timer: NodeJS.Timeout | undefined;

  const draw = () => {
    timer ??= setInterval(draw, FRAME_MS);
    const spinner = SPINNER[Math.floor(Date.now() / FRAME_MS) % SPINNER.length];
    const body = latest
      ? [
          ...formatStepTable(latest, now()),
          ...describeWaits(latest.run).slice(0, REQUESTS_SHOWN),
          `${spinner} ${formatHeadline(latest.run, paint)}`,
        ]
      : [`${spinner} queued`];
    const rows = ["", ...body, ...stalls.map((stall) => paint("yellow", stall))];
    frame(rows.map((row) => truncate(row, process.stderr.columns || 80)).join("\n"));
  };
  return {
    update(update) {
      latest = update;
      const newLines = lines.take(update, now());
      if (newLines.length > 0) frame.clear();
      newLines.forEach(printNotice);
      draw();
    },
    showStalls(currentStalls) {
      stalls = currentStalls;
      if (timer || !latest) draw();
    },
    clear() {
      clearInterval(timer);
      timer = undefined;
      frame.clear();
      lines.takeSummaries().forEach(printNotice);
    },
  };
}

function formatStepTable({ run, activity, batches }: ProgressUpdate, now: Date): string[] {
  const { steps, requests, waits } = run;
  const requestLines =
    requests.length > REQUESTS_SHOWN
      ? [`? ${requests.length} open requests`]
      : requests.map(({ id, message }) => `? ${id}: ${safeLine(message)}`);
  const runTaskLines = activity.tasks
    .filter(({ step_id }) => step_id === null)
    .map((task) => `▸ ${safeLine(describeTaskInTable(task, run, now))}`);
  const otherRows = requestLines.length + runTaskLines.length + Math.min(waits.length, REQUESTS_SHOWN);
  const shownSteps = chooseSteps(steps, Math.max((process.stderr.rows || 24) - 6 - otherRows, 3));
  const hiddenCount = steps.length - shownSteps.length;
  const idWidth = idWidthOf(shownSteps);
  const describeProgress = ({ id, status }: StepView) => {
    const task = activity.tasks.find(({ step_id }) => step_id === id);
    const items = status === "accepted" ? undefined : batches.itemsOfBatch.get(id);
    return task ? describeTaskInTable(task, run, now) : items && describeBatchProgress(items);
  };
  return [
    ...shownSteps.map((step) => formatStepRow(step, { idWidth, progress: describeProgress(step) }, paint)),
    ...(hiddenCount > 0 ? [paint("dim", `  and ${countWithNoun(hiddenCount, "other step")}`)] : []),
    ...runTaskLines,
    ...requestLines.map((line) => paint("magenta", line)),
  ];
}

/** If the plan is too long for the screen, accepted steps are left out, and those that are under way get rows first. */
function chooseSteps(steps: StepView[], rows: number): StepView[] {
  if (steps.length <= rows) return steps;
  const unfinished = steps.filter(({ status }) => status !== "accepted");
  const isUnderWay = ({ status }: StepView) => status === "executing" || status === "judging";
  const chosen = new Set(unfinished.filter(isUnderWay).slice(0, rows - 1));
  for (const step of unfinished.slice(0, rows)) if (chosen.size < rows - 1) chosen.add(step);
  return unfinished.filter((step) => chosen.has(step));
}

function describeTaskInTable(task: TaskActivity, { messages }: RunView, now: Date): string {
  const isReading = task.kind === "plan" && messages.some(({ is_read }) => !is_read);
  const work = isReading ? "reading a message" : describeWorkOfTask(task);
  // A quick task goes through several states in a moment, and its row would only flicker.
  if (now.getTime() - Date.parse(task.since) < SHORTEST_WAIT_SHOWN_MS) return work ?? "";
  // The arguments come last, so that a narrow terminal cuts them and not the time.
  const [tool, ...args] = task.state === "calling_tool" ? (task.detail ?? "").split(" ") : [];
  const doing = describeActivity({ ...task, detail: tool ?? task.detail }, now);
  return `${work ? `${work}: ` : ""}${doing}${tool ? `: ${args.join(" ")}` : ""}`;
}

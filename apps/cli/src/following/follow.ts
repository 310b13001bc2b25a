import { forwardAbort, sleep } from "@tercet/base";
import { BusError } from "@tercet/bus";
import type { Client } from "@tercet/client";
import { watchWithState } from "@tercet/client/internal";
import type { RunView } from "@tercet/contracts";
import { isOverdue, movesByItself } from "@tercet/run";
import { EXIT, exitCodeOf } from "../process/exit-codes.ts";
import type { Session } from "../session/session.ts";
import { canAsk } from "../terminal/ask.ts";
import { printOutcome, printWhatComesNext } from "../terminal/outcome.ts";
import { print, printJson, printNotice, printWarning } from "../terminal/output.ts";
import { openProgressDisplay, type ProgressDisplay } from "../terminal/progress.ts";
import { commandName } from "../terminal/run-summary.ts";
import { paintFor } from "../terminal/style.ts";
import { printTraceWarnings } from "../terminal/trace-link.ts";
import { askAtTerminal, type RequestHandler } from "./answer-requests.ts";
import { coalesceUpdates } from "./coalesce-updates.ts";
import { formatReview, hasBlocker, reviewsIn } from "./review-findings.ts";
import { JOURNAL_POLL_MS, RunTimeline } from "./run-timeline.ts";
import { fetchStallReasons } from "./stalls.ts";

const STALL_CHECK_MS = 2_000;

interface FollowDeps {
  client: Client;
  signal: AbortSignal;
}

interface EndingOptions {
  json?: boolean;
  /** A run whose answer is not a review must not then pass for one with no blocker. */
  expectsReview?: boolean;
}

interface FollowOptions {
  /** Events and calls up to this time are not printed. */
  since?: string;
  handleRequest?: RequestHandler;
}

/**
 * Shows a run's progress until the run ends, or waits for something that nobody here can answer. Returns the
 * run, or `undefined` if the command was interrupted.
 */
export async function showRunProgress(
  runId: string,
  { client, signal }: FollowDeps,
  { since = "", handleRequest = canAsk() ? askAtTerminal : undefined }: FollowOptions = {},
) {
  const progress = openProgressDisplay(() => client.now());
  const followController = new AbortController();
  const timeline = new RunTimeline(client, { since, signal: followController.signal });
  const unlinkSignal = forwardAbort(signal, followController);
  const askedIds = new Set<string>();
  const answeredIds = new Set<string>();
  let latestRun: RunView | undefined;
  let openQuestion: { id: string; closed: AbortController } | undefined;
  const stallWatcher = watchForStalls(client, () => latestRun, progress, followController.signal);

  function onArrival(run: RunView): void {
    latestRun = run;
    if (!run.requests.some(({ id }) => id === openQuestion?.id)) openQuestion?.closed.abort();
  }

  async function handleOpenRequests(run: RunView, handler: RequestHandler): Promise<void> {
    const openRequests = run.requests
      .filter(({ id }) => !answeredIds.has(id))
      .map((request) => ({ ...request, run_id: runId }));
    // A batch's requests are not asked about while the batch is executing, so that its calls can be approved
    // together afterwards.
    const request = openRequests.find(
      ({ id, step_id }) => !askedIds.has(id) && !isInExecutingBatch(run, step_id),
    );
    if (!request || signal.aborted) return;
    progress.clear();
    askedIds.add(request.id);
    openQuestion = { id: request.id, closed: new AbortController() };
    const unlinkQuestionSignal = forwardAbort(signal, openQuestion.closed);
    for (const { id } of await handler(request, {
      client,
      openRequests,
      signal: openQuestion.closed.signal,
    }))
      answeredIds.add(id);
    openQuestion = undefined;
    unlinkQuestionSignal();
    if (latestRun === run) await handleOpenRequests(run, handler);
  }

  try {
    const updates = watchWithState(client, runId, followController.signal);
    for await (const update of coalesceUpdates(updates, { onArrival, repeatAfterMs: JOURNAL_POLL_MS })) {
      const { run } = update;
      progress.update(await timeline.advance(update));
      // A request may have been answered while the journals were being read.
      if (handleRequest && run === latestRun && !isOverdue(run, client.now()))
        await handleOpenRequests(run, handleRequest);
      const isAboutToMove =
        run !== latestRun ||
        isOverdue(run, client.now()) ||
        run.requests.some(({ id }) => answeredIds.has(id));
      if (!movesByItself(run.status) && !isAboutToMove && !signal.aborted) return run;
    }
    if (signal.reason instanceof BusError) throw signal.reason;
    return undefined;
  } finally {
    unlinkSignal();
    followController.abort();
    await stallWatcher;
    progress.clear();
  }
}

function isInExecutingBatch({ steps }: RunView, stepId: string | null): boolean {
  const batch = steps.find(({ id }) => id === stepId)?.item_of;
  return steps.some(({ id, status }) => id === batch && status === "executing");
}

async function watchForStalls(
  client: Client,
  run: () => RunView | undefined,
  progress: ProgressDisplay,
  signal: AbortSignal,
) {
  for (await sleep(STALL_CHECK_MS, signal); !signal.aborted; await sleep(STALL_CHECK_MS, signal)) {
    progress.showStalls(await fetchStallReasons(client, run()).catch(() => []));
  }
}

/** Follows the run, prints its outcome, and returns the exit code. */
export async function followToEnd(
  runId: string,
  session: Session,
  options: EndingOptions & { since?: string },
) {
  const run = await showRunProgress(runId, session, options);
  await printTraceWarnings(run, session);
  if (run) return printEnding(run, options);
  printHowToComeBack(runId, session);
  return EXIT.interrupted;
}

export function printHowToComeBack(runId: string, { isTemporary }: Session): void {
  const state = isTemporary ? "The run is paused" : "The run goes on";
  printNotice(`${state}. Come back to it with: ${commandName()} watch ${runId}`);
}

/** Prints the outcome of a run that has ended or waits, and returns the exit code. */
export function printEnding(run: RunView, { json, expectsReview }: EndingOptions): number {
  const reviews = reviewsIn(run);
  const otherOutputs = Object.entries(run.output ?? {}).filter(([id]) => !reviews.has(id));
  printOutcome(json ? run : { ...run, output: Object.fromEntries(otherOutputs) }, { json });
  for (const review of json ? [] : reviews.values()) {
    printNotice("");
    print(formatReview(review, paintFor(process.stdout)));
  }
  printWhatComesNext(run);
  if (run.status !== "succeeded") return exitCodeOf(run);
  if (expectsReview && reviews.size === 0) {
    printWarning(
      "The answer is not in the format of code-review, so it is not known whether the change has a blocker.",
    );
    return EXIT.failed;
  }
  return hasBlocker(run) ? EXIT.blocker : EXIT.ok;
}

/** Follows a run that the command has just started. With `--detach`, only prints the run's id. */
export async function followOrDetach(
  runId: string,
  session: Session,
  { detach, json, expectsReview }: EndingOptions & { detach?: boolean },
): Promise<number> {
  if (!detach) return followToEnd(runId, session, { json, expectsReview });
  if (json) printJson({ run_id: runId });
  else print(runId);
  return EXIT.ok;
}

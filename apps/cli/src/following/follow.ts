import { forwardAbort, sleep } from "@tercet/base";
import { BusError } from "@tercet/bus";
import type { Client } from "@tercet/client";
import type { RunView } from "@tercet/contracts";
import { isOverdue } from "@tercet/run";
import { EXIT, exitCodeOf } from "../process/exit-codes.ts";
import type { Session } from "../session/session.ts";
import { canAsk } from "../terminal/ask.ts";
import { printOutcome, printWhatComesNext } from "../terminal/outcome.ts";
import { print, printJson, printNotice } from "../terminal/output.ts";
import { openProgressDisplay, type ProgressDisplay } from "../terminal/progress.ts";
import { commandName } from "../terminal/run-summary.ts";
import { askAtTerminal, type RequestHandler } from "./answer-requests.ts";
import { coalesceUpdates } from "./coalesce-updates.ts";
import { fetchStallReasons } from "./stalls.ts";

const STALL_CHECK_MS = 2_000;

interface FollowDeps {
  client: Client;
  signal: AbortSignal;
}

interface FollowOptions {
  /** Log entries up to this time are not printed. */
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
  const progress = openProgressDisplay();
  const followController = new AbortController();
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
    for await (const { run, entries } of coalesceUpdates(
      client.watch(runId, { signal: followController.signal }),
      onArrival,
    )) {
      progress.update({ run, entries: entries.filter(({ at }) => at > since) });
      if (handleRequest && !isOverdue(run, client.now())) await handleOpenRequests(run, handleRequest);
      const isAboutToMove =
        run !== latestRun ||
        isOverdue(run, client.now()) ||
        run.requests.some(({ id }) => answeredIds.has(id));
      if (run.status !== "running" && !isAboutToMove && !signal.aborted) return run;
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
  options: { json?: boolean; since?: string },
) {
  const run = await showRunProgress(runId, session, options);
  if (!run) {
    const state = session.isTemporary ? "The run is paused" : "The run goes on";
    printNotice(`${state}. Come back to it with: ${commandName()} watch ${runId}`);
    return EXIT.interrupted;
  }
  printOutcome(run, options);
  printWhatComesNext(run);
  return exitCodeOf(run);
}

/** Follows a run that the command has just started. With `--detach`, only prints the run's id. */
export async function followOrDetach(
  runId: string,
  session: Session,
  { detach, json }: { detach?: boolean; json?: boolean },
): Promise<number> {
  if (!detach) return followToEnd(runId, session, { json });
  if (json) printJson({ run_id: runId });
  else print(runId);
  return EXIT.ok;
}

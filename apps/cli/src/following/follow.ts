import { abortWith, BusError, pause } from "@tercet/bus";
import type { Client } from "@tercet/client";
import { isOverdue, type RunView } from "@tercet/contracts";
import { EXIT, exitCodeOf } from "../process/exit-codes.ts";
import type { Session } from "../session/session.ts";
import { canAsk } from "../terminal/ask.ts";
import { printOutcome, tellWhatComesNext } from "../terminal/outcome.ts";
import { print, printJson, tell } from "../terminal/output.ts";
import { type Progress, showProgress } from "../terminal/progress.ts";
import { commandName } from "../terminal/run-summary.ts";
import { type Attendant, askAtTerminal } from "./answer-requests.ts";
import { coalesced } from "./coalesce-updates.ts";
import { findStalls } from "./stalls.ts";

const STALL_CHECK_MS = 2_000;

interface Following {
  client: Client;
  signal: AbortSignal;
}

interface FollowOptions {
  /** Entries up to this time are not news. */
  since?: string;
  attendant?: Attendant;
}

/** Shows a run's progress until it ends, or waits with no one here to answer. `undefined` if interrupted. */
export async function follow(
  runId: string,
  { client, signal }: Following,
  { since = "", attendant = canAsk() ? askAtTerminal : undefined }: FollowOptions = {},
) {
  const progress = showProgress();
  const done = new AbortController();
  const unlink = abortWith(signal, done);
  const asked = new Set<string>();
  const answered = new Set<string>();
  let latest: RunView | undefined;
  let asking: { id: string; closed: AbortController } | undefined;
  const explaining = explainStalls(client, () => latest, progress, done.signal);

  function onArrival(run: RunView): void {
    latest = run;
    if (!run.requests.some(({ id }) => id === asking?.id)) asking?.closed.abort();
  }

  async function attendTo(run: RunView, attend: Attendant): Promise<void> {
    const open = run.requests
      .filter(({ id }) => !answered.has(id))
      .map((request) => ({ ...request, run_id: runId }));
    // The calls of a batch are gathered first, so that they can be approved together.
    const request = open.find(({ id, step_id }) => !asked.has(id) && !isGathering(run, step_id));
    if (!request || signal.aborted) return;
    progress.release();
    asked.add(request.id);
    asking = { id: request.id, closed: new AbortController() };
    const release = abortWith(signal, asking.closed);
    for (const { id } of await attend(request, { client, open, signal: asking.closed.signal }))
      answered.add(id);
    asking = undefined;
    release();
    if (latest === run) await attendTo(run, attend);
  }

  try {
    for await (const { run, entries } of coalesced(client.watch(runId, { signal: done.signal }), onArrival)) {
      progress.update({ run, entries: entries.filter(({ at }) => at > since) });
      if (attendant && !isOverdue(run, client.now())) await attendTo(run, attendant);
      const isAboutToMove =
        run !== latest || isOverdue(run, client.now()) || run.requests.some(({ id }) => answered.has(id));
      if (run.status !== "running" && !isAboutToMove && !signal.aborted) return run;
    }
    if (signal.reason instanceof BusError) throw signal.reason;
    return undefined;
  } finally {
    unlink();
    done.abort();
    await explaining;
    progress.release();
  }
}

function isGathering({ steps }: RunView, stepId: string | null): boolean {
  const batch = steps.find(({ id }) => id === stepId)?.item_of;
  return steps.some(({ id, status }) => id === batch && status === "executing");
}

async function explainStalls(
  client: Client,
  run: () => RunView | undefined,
  progress: Progress,
  signal: AbortSignal,
) {
  for (await pause(STALL_CHECK_MS, signal); !signal.aborted; await pause(STALL_CHECK_MS, signal)) {
    progress.explain(await findStalls(client, run()).catch(() => []));
  }
}

/** What `run`, `watch` and `answer` share: follow, print the outcome, and give the exit code. */
export async function followToEnd(
  runId: string,
  session: Session,
  options: { json?: boolean; since?: string },
) {
  const run = await follow(runId, session, options);
  if (!run) {
    const state = session.temporary ? "The run is paused" : "The run goes on";
    tell(`${state}. Come back to it with: ${commandName()} watch ${runId}`);
    return EXIT.interrupted;
  }
  printOutcome(run, options);
  tellWhatComesNext(run);
  return exitCodeOf(run);
}

/** What a command does with the run that it has started. */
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

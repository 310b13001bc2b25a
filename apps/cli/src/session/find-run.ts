import { existsSync } from "node:fs";
import { excerpt, InputError } from "@tercet/base";
import type { Client } from "@tercet/client";
import { NotFoundError } from "@tercet/client/internal";
import { dataDirOf } from "@tercet/config";
import type { RunView } from "@tercet/contracts";
import { printNotice } from "../terminal/output.ts";
import { safeLine } from "../terminal/style.ts";
import { readRunPointers } from "./run-pointers.ts";
import { Session } from "./session.ts";

/** Each data folder that is searched costs the start of a nats-server. */
const MAX_DATA_FOLDERS = 5;

type Action<T> = (run: RunView, session: Session) => Promise<T>;

/**
 * Opens a session on whichever bus has the run: the usual one, or that of a command which worked on the repository
 * that the working folder is in. With no id, the run is the latest on that repository.
 */
export async function withFoundRun<T>(runId: string | undefined, action: Action<T>): Promise<T> {
  return runId === undefined ? withLatestRun(action) : withNamedRun(runId, action);
}

async function withNamedRun<T>(runId: string, action: Action<T>): Promise<T> {
  if (process.env.NATS_URL)
    return Session.use(async (session) => action(await session.client.show(runId), session));

  const usualDataDir = dataDirOf(process.env);
  const pointers = process.env.TERCET_DATA_DIR ? [] : await readRunPointers(process.cwd());
  // A run that has no pointer, such as a retry, is likely to be where the repository's other runs are.
  const likelyFirst = [...pointers.filter(({ run_id }) => run_id === runId), ...pointers];
  const dataDirs = [...new Set([usualDataDir, ...likelyFirst.flatMap(({ data_dir }) => data_dir ?? [])])]
    .filter((dataDir) => existsSync(dataDir))
    .slice(0, MAX_DATA_FOLDERS);
  for (const dataDir of dataDirs) {
    const outcome = await withSessionIn(dataDir, async (session) => {
      const run = await fetchRunIfExists(session.client, runId);
      if (run && dataDir !== usualDataDir) printDataFolder(dataDir);
      return run && { value: await action(run, session) };
    });
    if (outcome) return outcome.value;
  }
  throw new InputError(
    dataDirs.length > 0
      ? `There is no run ${runId}. To see the runs that there are: tercet list`
      : `There is no run ${runId}: NATS_URL is not set, and nothing has run in this folder.`,
  );
}

async function withLatestRun<T>(action: Action<T>): Promise<T> {
  const { NATS_URL, TERCET_DATA_DIR } = process.env;
  const usualDataDir = NATS_URL ? undefined : dataDirOf(process.env);
  const pointers = await readRunPointers(process.cwd());
  const latest = pointers.find(({ data_dir }) => !(NATS_URL || TERCET_DATA_DIR) || data_dir === usualDataDir);
  const advice = "Give a run's id. To see the runs that there are: tercet list";
  if (!latest) throw new InputError(`No run is known to have worked on ${process.cwd()}. ${advice}`);

  // An earlier run never stands in for the latest, because the wrong change could then be applied.
  const { run_id, data_dir } = latest;
  const missing = (why: string) =>
    new InputError(`The latest run on this repository is ${run_id}, but ${why}. ${advice}`);
  if (data_dir === undefined && !NATS_URL) throw missing("it is on the bus at NATS_URL, which is not set");
  if (data_dir !== undefined && !existsSync(data_dir)) throw missing(`its data folder ${data_dir} is gone`);
  return withSessionIn(data_dir, async (session) => {
    let run = await fetchRunIfExists(session.client, run_id);
    if (!run) throw missing(`${data_dir ?? "the bus at NATS_URL"} does not have it`);
    for (let next = nextRunOf(run); next; next = nextRunOf(run)) run = await session.client.show(next);
    printNotice(
      `The latest run on this repository is ${run.run_id} (${run.status}): ${safeLine(excerpt(run.goal, 60))}`,
    );
    if (data_dir !== undefined && data_dir !== usualDataDir) printDataFolder(data_dir);
    return action(run, session);
  });
}

/** A session, like every service that it starts, finds its data folder through this variable. */
function withSessionIn<T>(dataDir: string | undefined, action: (session: Session) => Promise<T>): Promise<T> {
  if (dataDir !== undefined) process.env.TERCET_DATA_DIR = dataDir;
  return Session.use(action);
}

function printDataFolder(dataDir: string): void {
  printNotice(
    `The run is kept in ${safeLine(dataDir)}. Commands other than diff, apply and show need that as TERCET_DATA_DIR.`,
  );
}

function fetchRunIfExists(client: Client, runId: string): Promise<RunView | undefined> {
  return client
    .show(runId)
    .catch((error: unknown) => (error instanceof NotFoundError ? undefined : Promise.reject(error)));
}

const nextRunOf = ({ retried_as, continued_as }: RunView) => retried_as ?? continued_as;

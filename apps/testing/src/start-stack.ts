import { randomUUID } from "node:crypto";
import { InputError, type Json, messageOf } from "@tercet/base";
import type { Client, ZodSchema } from "@tercet/client";
import type { GoalInput, RunSummary, RunView } from "@tercet/contracts";
import type { ModelRequest } from "@tercet/scripted-model";
import type { Tools } from "@tercet/tools";
import { type Approver, attendRun } from "./attend-run.ts";
import type { Script } from "./script.ts";
import { ScriptPlayer } from "./script-player.ts";
import { startParts } from "./start-parts.ts";

export interface StackOptions {
  /** Tools by their server's name. Their functions run in this process. */
  tools?: Record<string, Tools>;
  script?: Script;
  /** How `run` and `finish` answer a call that needs approval. Without this, such a call fails the test. */
  approve?: Approver;
  /** The sections of a `tercet.yaml`, such as `tools` and `blueprints`. Paths in it must be absolute. */
  config?: Record<string, unknown>;
  /** Variables for the services, which inherit almost none. */
  env?: Record<string, string>;
}

type RunOptions = NonNullable<Parameters<Client["run"]>[1]>;

export interface TestStack {
  client: Client;
  /** Like `client.run`, but it answers approvals, and throws as soon as the script fails or a person is needed. */
  run<Result = Json>(
    goal: GoalInput | string,
    options?: Omit<RunOptions, "output"> & { output?: ZodSchema<Result> },
  ): Promise<Result>;
  /** Sees a run that is already submitted to its end, as `run` does, and resolves whatever its status. */
  finish(runId: string): Promise<RunView>;
  /** Starts another script, for a stack that several tests share. Throws as `stop` does, for the last script. */
  setScript(script: Script): void;
  /** Every request that the model has been sent. */
  requests: ModelRequest[];
  /** What the services have logged, as lines of JSON. */
  readLog(): string;
  /** Removes everything. It then throws if the script failed unnoticed, or has turns left. */
  stop(): Promise<void>;
}

/** Starts nats-server, the four services and a scripted model, apart from the user's own config, keys and runs. */
export async function startStack(options: StackOptions = {}): Promise<TestStack> {
  const { tools = {}, script = {}, approve, config = {}, env = {} } = options;
  if (config.providers)
    throw new InputError("A test stack reaches no real model, so its config may not have providers.");
  let player = new ScriptPlayer(script);
  const parts = await startParts({ tools, config, env }, async (request) => {
    const playing = player;
    try {
      return await playing.replyTo(request);
    } catch (error) {
      // The failure lets the test go on, so the runs are listed first, or the next test's run could be among them.
      const runs = await client.summaries().catch(() => []);
      if (!stopped.signal.aborted) playing.fail(error);
      await cancelUnfinishedRuns(client, runs, messageOf(error));
      return { status: 400, message: messageOf(error) };
    }
  });
  const { client } = parts;
  const stopped = new AbortController();

  /** Waits for `ending`, unless the script fails, the run needs a person, or the stack stops. */
  async function attend<T>(runId: string, ending: (signal: AbortSignal) => Promise<T>, given?: AbortSignal) {
    const [playing, over] = [player, new AbortController()];
    const signal = AbortSignal.any([over.signal, stopped.signal, playing.failed, ...(given ? [given] : [])]);
    const attending = attendRun(client, runId, { approve, signal }).catch((error) => over.abort(error));
    try {
      return await ending(signal);
    } catch (error) {
      const cause: unknown = signal.aborted ? signal.reason : error;
      playing.noteReported(cause);
      throw cause;
    } finally {
      over.abort();
      await attending;
    }
  }

  const run = (goal: GoalInput | string, runOptions: RunOptions = {}) => {
    const given = typeof goal === "string" ? { goal } : goal;
    const run_id = given.run_id ?? `test-${randomUUID()}`;
    return attend(
      run_id,
      (signal) => client.run({ ...given, run_id }, { ...runOptions, signal }),
      runOptions.signal,
    );
  };

  return {
    client,
    // The client parses the result with the `output` schema, which is what gives it its type.
    run: run as TestStack["run"],
    finish: (runId) => attend(runId, (signal) => waitForEnd(client, runId, signal)),
    setScript(next) {
      const last = player;
      player = new ScriptPlayer(next);
      last.requirePlayedThrough();
    },
    requests: parts.requests,
    readLog: parts.readLog,
    async stop() {
      if (stopped.signal.aborted) return;
      stopped.abort(new Error("The stack was stopped before the run had ended."));
      await parts.stop();
      player.requirePlayedThrough();
    },
  };
}

async function waitForEnd(client: Client, runId: string, signal: AbortSignal): Promise<RunView> {
  for await (const { run } of client.watch(runId, { signal })) if (run.ended_at) return run;
  throw new Error(`The connection closed before run ${runId} ended.`);
}

/** Ends every wait of a test that uses the client itself, with the script's failure as the run's reason. */
async function cancelUnfinishedRuns(client: Client, runs: RunSummary[], text: string): Promise<void> {
  // A run may end, or the stack may stop, in the meantime. Either way nothing waits any longer.
  const unfinished = runs.filter(({ ended_at }) => !ended_at);
  await Promise.allSettled(unfinished.map(({ run_id }) => client.cancel(run_id, { text })));
}

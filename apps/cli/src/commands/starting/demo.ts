import { fork } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { countWithNoun, type Environment, InputError, whenAborted } from "@tercet/base";
import type { Client } from "@tercet/client";
import { loadAdmissionPolicy, loadConfig, loadProviders } from "@tercet/config";
import type { RunView } from "@tercet/contracts";
import {
  bundledFilePath,
  printConsoleLink,
  SERVICES_WITH_GATEWAY,
  withoutModelKey,
  withPrivateStack,
} from "@tercet/local-stack";
import { describeStoppedWritesOf, isGatedCall, modelsOf } from "@tercet/run";
import { exportsTraces } from "@tercet/runtime";
import * as z from "zod";
import { type RequestHandler, sendAnswers } from "../../following/answer-requests.ts";
import { showRunProgress } from "../../following/follow.ts";
import { readGoalFile } from "../../input/goal-file.ts";
import { EXIT, exitCodeOf } from "../../process/exit-codes.ts";
import { watchForInterrupt } from "../../process/interrupt-signals.ts";
import { loadCredentialsOrRefuse } from "../../session/preflight.ts";
import { printOutcome } from "../../terminal/outcome.ts";
import { printer, printJson, printNotice } from "../../terminal/output.ts";
import { formatFirstCalls } from "../../terminal/request-lists.ts";
import { describeRequest } from "../../terminal/requests.ts";
import { formatStatus, paintFor, safeLine } from "../../terminal/style.ts";
import { openInBrowser } from "./open-browser.ts";

const examplePath = (name: string) => bundledFilePath(`../examples/refunds/${name}`);

const outboxPathIn = (folder: string) => join(folder, "outbox.jsonl");

const OutboxEntry = z.object({ kind: z.string(), order_id: z.string(), amount_usd: z.number().default(0) });

/** How many refunds are listed, so that the forty refunds do not push the other cases off the screen. */
const MOST_LISTED = 3;

const CASES = [
  { file: "clean.yaml", title: "A clean case" },
  { file: "messy.yaml", title: "A messy case" },
  { file: "batch.yaml", title: "Forty refunds" },
];

const SCRIPTED_MODEL_NOTICE = `The model in this demo is scripted: a local server plays Claude's part, mistakes included, and
makes up the token counts. The four services, the bus, the checks and the shop's MCP server are real.
Add --live to use Claude.`;

export async function main({
  live,
  json,
  open,
}: {
  live?: boolean;
  json?: boolean;
  open?: boolean;
}): Promise<number> {
  if (json && open)
    throw new InputError("--open shows the runs in the console, and --json prints them. Choose one.");
  if (live) {
    const config = loadConfig({ TERCET_CONFIG: examplePath("tercet.yaml") });
    const models = [...loadAdmissionPolicy(config).blueprints.values()].flatMap(modelsOf);
    await loadCredentialsOrRefuse(
      { providers: loadProviders(config, process.env), models },
      "Without --live, the demo needs no key.",
    );
  }
  const paint = paintFor(process.stderr);
  printNotice(live ? "This demo uses Claude, and its calls are billed to your key." : SCRIPTED_MODEL_NOTICE);
  const { signal } = watchForInterrupt();
  const model = live ? undefined : await startScriptedModel();
  const env = (folder: string) => ({
    ...(model?.env ?? process.env),
    TERCET_CONFIG: examplePath("tercet.yaml"),
    // The gateway writes its token to the data folder, and the demo must leave nothing behind.
    TERCET_DATA_DIR: folder,
    SHOP_OUTBOX: outboxPathIn(folder),
  });

  if (open) {
    await withPrivateStack({ env, signal, printer, names: SERVICES_WITH_GATEWAY }, (client, folder, url) =>
      showInConsole(client, { url, env: env(folder), signal }),
    ).finally(() => model?.stop());
    return EXIT.ok;
  }

  const runs: RunView[] = [];
  await withPrivateStack({ env, signal, printer }, async (client, folder) => {
    for (const { file, title } of CASES) {
      const earlierRefunds = await readRefunds(folder);
      printNotice(`\n${paint("bold", title)}`);
      const run = await showRunProgress(
        await client.submit(await readGoalFile(examplePath(file))),
        { client, signal },
        { handleRequest: approveForPerson },
      );
      if (!run) return;
      runs.push(run);
      printOutcome(json ? { ...run, output: null } : run, {});
      printNotice(describeRefunds((await readRefunds(folder)).slice(earlierRefunds.length)));
      for (const request of run.requests) printNotice(describeRequest(request, paint));
    }
  }).finally(() => model?.stop());

  if (json) printJson(runs);
  if (signal.aborted) return EXIT.interrupted;
  const stoppedWrites = runs.flatMap(({ steps }) =>
    steps.flatMap(({ history }) => history.flatMap(describeStoppedWritesOf)),
  );
  if (stoppedWrites.length > 0)
    printNotice(
      `\n${paint("bold", "Stopped before it was made")}\n${stoppedWrites.map(safeLine).join("\n")}`,
    );
  if (!exportsTraces(process.env))
    printNotice(paint("dim", "\nSet OTEL_EXPORTER_OTLP_ENDPOINT to see these runs in Jaeger."));
  return runs.map(exitCodeOf).find((code) => code !== EXIT.ok) ?? EXIT.ok;
}

/** Reads the shop's own record of what it has paid, which does not depend on anything that a model says. */
async function readRefunds(folder: string): Promise<z.infer<typeof OutboxEntry>[]> {
  const path = outboxPathIn(folder);
  const lines = existsSync(path) ? (await readFile(path, "utf8")).split("\n").filter(Boolean) : [];
  return lines.map((line) => OutboxEntry.parse(JSON.parse(line))).filter(({ kind }) => kind === "refund");
}

function describeRefunds(refunds: z.infer<typeof OutboxEntry>[]): string {
  const opening = `The shop's outbox has ${countWithNoun(refunds.length, "refund")} from this run`;
  if (refunds.length === 0 || refunds.length > MOST_LISTED) return `${opening}.`;
  const amounts = refunds.map(({ order_id, amount_usd }) => `$${amount_usd.toFixed(2)} for ${order_id}`);
  return `${opening}: ${safeLine(amounts.join(", "))}.`;
}

async function showInConsole(
  client: Client,
  { url, env, signal }: { url: string | undefined; env: Environment; signal: AbortSignal },
): Promise<void> {
  if (!url) return;
  for (const { file } of CASES) await client.submit(await readGoalFile(examplePath(file)));
  printNotice("\nThree runs have started. Their refunds wait for you in the Inbox. Ctrl-C ends the demo.");
  openInBrowser(printConsoleLink(url, env, printer));
  await whenAborted(signal);
}

/**
 * Approves calls in place of a person, so that the demo never waits. That is harmless, because the demo's
 * shop only writes to a file.
 */
const approveForPerson: RequestHandler = async (request, { client, openRequests }) => {
  if (!isGatedCall(request)) return [];
  const calls = openRequests.filter(isGatedCall);
  const note = `The run waits for a person to approve ${countWithNoun(calls.length, "call")}. The demo does that for you. Under each call is what the critic says of it:`;
  printNotice(`${formatStatus("waiting", paintFor(process.stderr), 9)} ${note}`);
  printNotice(formatFirstCalls(calls));
  await sendAnswers(client, calls, { choice: "approve" });
  return calls;
};

/**
 * The services reach the scripted model as they would reach Claude: through the SDK, with the SDK's usual
 * variables.
 */
async function startScriptedModel(): Promise<{ env: Environment; stop(): Promise<unknown> }> {
  const child = fork(bundledFilePath("refunds-model.js"), {
    detached: true,
    execArgv: [],
    stdio: ["ignore", "ignore", "inherit", "ipc"],
  });
  const exited = once(child, "exit");
  const [url] = await Promise.race([once(child, "message"), exited]);
  if (typeof url !== "string") throw new Error("The scripted model did not start");
  return {
    env: { ...withoutModelKey(process.env), ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: "scripted" },
    stop: () => (child.kill() ? exited : Promise.resolve()),
  };
}

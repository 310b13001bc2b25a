import { writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { Group } from "./processes.mjs";
import { startNats, startPostgres } from "./stores.mjs";

export const SERVICES = ["orchestrator", "planner", "executor", "critic"];

const SWEEP_POLL_MS = 250;

/** A contender with its own model server and store. `load` runs it, and says what that cost. */
export async function startStack({ contender = "tercet", model = {}, ...options }) {
  const group = new Group();
  try {
    const server = await group.fork("model.mjs", [JSON.stringify(model)], { name: "model" });
    const env = { ANTHROPIC_BASE_URL: server.url, ANTHROPIC_API_KEY: "local" };
    const nats = contender === "tercet" ? await startNats(group, options) : undefined;
    if (nats) await startServices(group, Object.assign(env, { NATS_URL: nats.url }), { model, ...options });
    else if (contender !== "bare") env.POSTGRES_URL = await startPostgres(group, options);
    const drivers = [];
    // One after another, since each migrates the database.
    for (let n = 0; n < availableParallelism(); n++)
      drivers.push(await group.fork("driver.mjs", [contender], { name: "clients", env }));

    const { steps = 4, turns = 1 } = model;
    let runsMade = 0;
    async function load({ runs, inFlight, callsPerRun = 1 + steps * (turns + 1), ...options }) {
      const used = drivers.slice(0, inFlight);
      const share = (total, n) => Math.floor((total + n) / used.length);
      const before = { ...(await server.ask({})), cpuMs: group.cpuMs(), ms: performance.now() };
      await Promise.all(
        used.map((driver, n) => driver.ask({ runs: share(runs, n), inFlight: share(inFlight, n), options })),
      );
      const ms = performance.now() - before.ms;
      runsMade += runs;
      const parts = Object.entries(group.cpuMs()).map(([name, cpu]) => [
        name,
        (cpu - before.cpuMs[name]) / runs,
      ]);
      const { calls, chatSpans } = await server.ask({});
      if (calls - before.calls !== runs * callsPerRun)
        throw new Error(`${contender} made ${calls - before.calls} model calls in ${runs} runs`);
      return {
        msPerRun: ms / runs,
        runsPerSecond: (1_000 * runs) / ms,
        cpuMs: parts.reduce((sum, [, cpu]) => sum + cpu, 0),
        chatSpans: (chatSpans - before.chatSpans) / runs,
        ...Object.fromEntries(parts),
      };
    }

    /** Has a further orchestrator remove every run, and gives the CPU that took. */
    async function sweep() {
      const config = join(group.folder(), "tercet.yaml");
      writeFileSync(config, "retention: 1s");
      const total = () => Object.values(group.cpuMs()).reduce((sum, cpu) => sum + cpu);
      const before = total();
      await serve(group, "orchestrator", { ...env, TERCET_CONFIG: config });
      while (await nats.holdsRuns()) await setTimeout(SWEEP_POLL_MS);
      return total() - before;
    }
    return { load, sweep, group, nats, runsMade: () => runsMade, modelCounts: () => server.ask({}) };
  } catch (error) {
    await group.stop();
    throw error;
  }
}

async function startServices(group, shared, { model, copies = {}, slots = {}, traces, otherTools = 0 }) {
  const config = join(group.folder(), "tercet.yaml");
  const limits = { max_turns: 300, max_cost_usd: 1_000 };
  const shop = {
    command: process.execPath,
    args: [fileURLToPath(new URL("tools.mjs", import.meta.url)), String(otherTools)],
  };
  const blueprints = {
    default: { final_review: false, limits },
    gated: { approvals: { plans: "always" }, limits: { max_wait: "7d" } },
  };
  writeFileSync(
    config,
    JSON.stringify({ blueprints, ...((model.turns > 1 || otherTools > 0) && { mcpServers: { shop } }) }),
  );
  const env = {
    ...shared,
    TERCET_CONFIG: config,
    ...(traces && { OTEL_EXPORTER_OTLP_ENDPOINT: shared.ANTHROPIC_BASE_URL }),
  };
  for (const name of SERVICES)
    for (let copy = 0; copy < (copies[name] ?? 1); copy++)
      await serve(group, name, { ...env, TERCET_CONCURRENCY: String(slots[name] ?? 64) });
}

const serve = (group, name, env) => group.fork("../dist/tercet.js", ["serve", name], { name, env });

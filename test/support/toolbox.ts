import { join } from "node:path";
import { loadConfig, loadToolConfig } from "@tercet/config";
import { onTestFinished } from "vitest";
import { McpToolbox } from "../../services/executor/src/tools/mcp-toolbox.ts";
import { folderWith } from "./files.ts";
import { MemoryBus } from "./memory-bus.ts";

/** An executor's connections to these servers, in this process, until the test ends. */
export async function openToolbox(mcpServers, { bus = new MemoryBus().connect(), tools = {} } = {}) {
  const env = { TERCET_CONFIG: join(folderWith({ "tercet.yaml": { mcpServers, tools } }), "tercet.yaml") };
  const logged = [];
  const keep = (line) => logged.push(line);
  const log = { debug: keep, info: keep, warn: keep, child: () => log };
  const stopping = new AbortController();
  const { signal } = stopping;
  const builtInTools = { tools: [], names: [], warnings: [] };
  const toolbox = new McpToolbox(loadToolConfig(loadConfig(env), env), { log, signal, bus }, builtInTools);
  async function stop() {
    stopping.abort();
    await toolbox.close();
  }
  onTestFinished(stop);
  await toolbox.whenStarted;
  return {
    logged,
    stop,
    problems: () => toolbox.catalogue.problems,
    toolNames: () => toolbox.catalogue.tools.map(({ name }) => name),
    /** What an executor does every few seconds. */
    reconnect: () => toolbox.connectAndListTools(),
    call(name, args = {}, options = {}) {
      const tool = toolbox.catalogue.tools.find((candidate) => candidate.name === name);
      const call = { tool: name, arguments: args, idempotency_key: "key" };
      return toolbox.call(tool, call, { signal, maxTotalMs: 60_000, ...options });
    },
    /** Makes a call whose server may ask a person. */
    ask(name, args = {}, options = {}) {
      return this.call(name, args, { watchForStop: () => () => {}, ...options });
    },
    /** Accepts the question with which a call replied. */
    accept(name, { questions: round }, values) {
      const answers = [{ ...round.questions[0], choice: "accept", values }];
      return this.ask(name, {}, { answered: { round, answers } });
    },
  };
}

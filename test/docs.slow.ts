/*
 * Plays the tutorial and every guide from top to bottom, as a reader would. One page: npm run test:slow -- docs -t budgets
 *
 * Each page starts in a new folder that holds only node_modules, with the packages that docs/shell.ts lists. Both
 * `tercet` and `npx tercet` work there, and `nats-server` is on the PATH. There is no terminal, and npm is offline.
 *
 *   ```yaml title="goal.yaml"   The block is written to that file. GitHub does not show a title, so the prose must
 *                               name the file too. A later block with the same title replaces the file.
 *   ```sh                       The block is run by bash, and each command must succeed. The working folder and the
 *                               variables carry over to later blocks.
 *   ```text output              The last `sh` block must have printed each of these lines, on either stream and in any
 *                               order. A line may be a part of a printed line, and … stands for any text.
 *
 * A comment before an `sh` block changes how it is played. A block may have several, each on a line of its own.
 *
 *   <!-- test: exits with 3 -->                   The block must end with this status, at its first failing command.
 *   <!-- test: keeps running, ready at "text" -->  For a second terminal. The page goes on once the text is printed.
 *   <!-- test: eventually -->                     The block is repeated until it passes.
 *   <!-- test: needs a model -->                  From here on there is an API key, for the page's script in docs/models.ts.
 *   <!-- test: starts Jaeger -->                  The test starts a real Jaeger in place of the block.
 *   <!-- test: skip, because it needs Docker -->  The block is not run. This also keeps docs.test.ts from checking a
 *                                                 `yaml` or `js` block.
 *
 * Put `needs a model` on or before the block that starts the services, since they read the key when they start.
 *
 * Write the usual ports: 4222 for NATS, 7333 for the gateway, 16686 and 4318 for Jaeger, and 8080 for a server of the
 * page's own. The test replaces each with a port of its own, so that a page never reaches a stack of the developer's.
 */
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { startScriptedModel } from "@tercet/scripted-model";
import { expect, onTestFinished, test, vi } from "vitest";
import { findPages } from "../scripts/markdown.mjs";
import { readBlocks } from "./docs/blocks.ts";
import { MODELS } from "./docs/models.ts";
import { openShell } from "./docs/shell.ts";
import { freePort, inRepository } from "./support/files.ts";
import { startJaeger } from "./support/jaeger.ts";
import { need } from "./support/programs.ts";
import { scriptOf } from "./support/script.ts";

const USUAL_PORTS = /\b(4222|4318|7333|8080|16686)\b/g;
const PATIENCE = { timeout: 60_000, interval: 100 };

const pages = findPages(inRepository("")).filter((page) => /^docs\/(tutorial\.md|guides\/)/.test(page));

function patternOf(line) {
  const literal = line.trim().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return new RegExp(literal.replaceAll("…", ".*").replace(/ +/g, " +"));
}

function expectOutput(printed, { code, output = "" }) {
  const missing = output.split("\n").filter((line) => !patternOf(line).test(printed));
  expect(missing, `${code}printed:\n${printed}\n`).toEqual([]);
}

async function runBlock(shell, block) {
  const { status, output } = await shell.run(block.code);
  expect(status, `${block.code}printed:\n${output}\n`).toBe(Number(block.exits ?? 0));
  expectOutput(output, block);
}

/** Returns what the block had printed when it was ready. */
async function startBlock(shell, block) {
  const { child, output } = shell.start(block.code);
  await vi.waitUntil(() => child.exitCode !== null || output().includes(block.until), PATIENCE);
  expect(output()).toContain(block.until);
  await vi.waitFor(() => expectOutput(output(), block), PATIENCE);
  return output();
}

function writeBlock(shell, { page, file, code }) {
  const prose = readFileSync(inRepository(page), "utf8").replace(/^ *```.*$/gm, "");
  expect(prose, "The reader must be told the file's name").toContain(basename(file));
  mkdirSync(dirname(join(shell.folder, file)), { recursive: true });
  writeFileSync(join(shell.folder, file), code);
}

test.for(pages)("the commands in %s work", { timeout: 300_000 }, async (page, context) => {
  const ports = {};
  for (const usual of USUAL_PORTS.source.match(/\d+/g)) ports[usual] = await freePort();
  const withOwnPorts = (text) => text?.replace(USUAL_PORTS, (usual) => ports[usual]);

  const model = await startScriptedModel(scriptOf(MODELS[page] ?? {}));
  onTestFinished(() => model.close());
  const shell = openShell();
  Object.assign(shell.env, { ANTHROPIC_BASE_URL: model.url, TERCET_PORT: String(ports[7333]) });

  for (const written of readBlocks(page).filter(({ skip }) => !skip)) {
    const block = { ...written, code: withOwnPorts(written.code), output: withOwnPorts(written.output) };
    if (block.model) shell.env.ANTHROPIC_API_KEY = "scripted";

    if (block.file) writeBlock(shell, block);
    else if (block.language !== "sh") continue;
    else if (block.jaeger) {
      const jaeger = await startJaeger(need("jaeger-all-in-one", context));
      Object.assign(shell.env, jaeger.env, { TERCET_JAEGER_URL: jaeger.url });
      ports[16686] = new URL(jaeger.url).port;
    } else if (block.until) {
      // `tercet up` chooses the port of its nats-server, and prints it.
      ports[4222] = /NATS_URL=\S+:(\d+)/.exec(await startBlock(shell, block))?.[1] ?? ports[4222];
    } else if (block.eventually) await vi.waitFor(() => runBlock(shell, block), PATIENCE);
    else await runBlock(shell, block);
  }
  expect(model.refusals).toEqual([]);
});

import { execFileSync } from "node:child_process";
import { randomInt } from "node:crypto";
import { exchangesOf } from "@tercet/scripted-model";
import { expect, onTestFinished, test, vi } from "vitest";
import { folderWith } from "./support/files.ts";
import { need } from "./support/programs.ts";
import { goalOf, modelStep } from "./support/script.ts";
import { startStack, useStack } from "./support/stack.ts";
import { working } from "./support/workspace-steps.ts";

const configWith = (workspace, more) => ({
  mcpServers: {},
  workspace: { shell: true, ...workspace },
  ...more,
});
const stack = useStack({ config: configWith() });

const FILES = {
  "page.txt": "old",
  "server.js": `require("node:http").createServer((request, response) => {
    console.log("Asked for", request.url);
    require("node:fs").appendFileSync("visits.log", "x");
    response.end(require("node:fs").readFileSync("page.txt"));
  }).listen(3000);`,
};
const SERVE = ["start", { command: "node server.js", port: 3000 }];
const FETCH = [
  "shell",
  { command: `node -e 'fetch("http://127.0.0.1:3000/a").then((r) => r.text()).then(console.log)'` },
];

/** A command that can be told apart among the machine's processes. */
function markedSleep() {
  const command = `sleep 600.${randomInt(1e9)}`;
  const isRunning = () =>
    execFileSync("ps", ["-A", "-o", "args="], { encoding: "utf8" }).split("\n").includes(command);
  return { start: ["start", { command }], isRunning };
}

const submitTo = ({ client }, ...steps) => client.submit(goalOf(...steps), { workspace: folderWith(FILES) });
const resultsIn = (of) => exchangesOf(of.requestsTo("executor").at(-1));

async function ownStack(config) {
  const own = await startStack({ config });
  onTestFinished(() => own.stop());
  return own;
}

test("a server follows the step's edits, its output can be read, and it ends with the attempt", async (context) => {
  need("bwrap", context);
  const sleeper = markedSleep();
  const callsAndResults = [
    [SERVE, "Background command 1 is running, and port 3000 takes connections."],
    [FETCH, "old"],
    [["write", { path: "page.txt", content: "new" }], "page.txt"],
    [FETCH, "new"],
    [["output", { id: 1 }], "is running.\nAsked for /a\nAsked for /a\n"],
    [["output", { id: 1 }], "[No new output.]"],
    [SERVE, "Port 3000 is taken already"],
    [["start", { command: "node server.js", port: 3001 }], /command 3 exited with 1\..*EADDRINUSE/s],
    [["stop", { id: 1 }], "Background command 1 was stopped."],
    [["start", { command: "cat visits.log" }], "exited with 0.\nxx"],
    [["start", { command: "sleep 2; exit 3" }], "Background command 5 is running."],
    [["shell", { command: "sleep 3" }], "Background command 5 exited with 3."],
    [["output", { id: 9 }], "There is no background command 9."],
    [sleeper.start, "is running"],
  ];
  let wasRunning = false;
  stack.script({
    executor(request) {
      wasRunning = sleeper.isRunning();
      return working(
        request,
        callsAndResults.map(([call]) => call),
        ["page.txt"],
      );
    },
  });
  const run = await stack.client.wait(await submitTo(stack, modelStep("a")));
  for (const [index, { text }] of resultsIn(stack).entries()) expect(text).toMatch(callsAndResults[index][1]);
  expect(resultsIn(stack)).toHaveLength(callsAndResults.length);
  expect([run.status, run.steps[0].history[0].result.files.changed]).toEqual([
    "succeeded",
    [{ path: "page.txt", change: "modified" }],
  ]);
  expect(wasRunning).toBe(true);
  await expect.poll(sleeper.isRunning).toBe(false);
});

test("parallel attempts serve on the same port", async (context) => {
  need("bwrap", context);
  let serving = 0;
  stack.script({
    async executor(request) {
      if (exchangesOf(request).length === 1) {
        serving++;
        await vi.waitUntil(() => serving === 2, { timeout: 60_000 });
      }
      return working(request, [SERVE, FETCH], []);
    },
  });
  await stack.client.wait(await submitTo(stack, modelStep("a"), modelStep("b", { depends_on: [] })));
  const finished = stack
    .requestsTo("executor")
    .map(exchangesOf)
    .filter(({ length }) => length === 2);
  expect(finished.flat().map(({ ok }) => ok)).toEqual([true, true, true, true]);
});

test("a step that may not change its files cannot do so through a background command", async (context) => {
  need("bwrap", context);
  const doctored = ["start", { command: "printf mended >page.txt; node server.js", port: 3000 }];
  stack.script({
    executor: (request) => working(request, [doctored, ["start", { command: "cat page.txt" }]], []),
  });
  await stack.client.wait(await submitTo(stack, modelStep("a", { writes: ["workspace__start"] })));
  expect(resultsIn(stack)).toMatchObject([
    { ok: false, text: expect.stringContaining("a background command changed page.txt. That was undone") },
    { ok: true, text: expect.stringMatching(/\nold$/) },
  ]);
});

test("a cancellation ends the commands of a running attempt", async (context) => {
  need("bwrap", context);
  const sleeper = markedSleep();
  stack.script({
    executor: (request) => working(request, [sleeper.start, ["output", { id: 1, wait_seconds: 60 }]], []),
  });
  const id = await submitTo(stack, modelStep("a"));
  await expect.poll(() => stack.requestsTo("executor").length).toBe(2);
  expect(sleeper.isRunning()).toBe(true);
  await stack.client.cancel(id);
  await expect.poll(sleeper.isRunning).toBe(false);
});

test("the shell's approval holds for a start, a server lasts over an approval, and a cancellation ends it", async (context) => {
  need("bwrap", context);
  // With the machine's network, the shell still reaches the attempt's own server.
  const own = await ownStack(
    configWith(
      { network: true },
      { tools: { "workspace__*": { approval: "never" }, workspace__shell: { approval: "always" } } },
    ),
  );
  const sleeper = markedSleep();
  own.script({
    executor: (request) =>
      working(request, [SERVE, sleeper.start, FETCH, ["shell", { command: "true" }]], []),
  });
  let run = await own.client.wait(await submitTo(own, modelStep("a")));
  for (const tool of ["start", "start", "shell"]) {
    expect(run.requests[0].call.tool).toBe(`workspace__${tool}`);
    run = await own.answer(run, "approve");
  }
  expect([resultsIn(own)[2].text, sleeper.isRunning()]).toEqual(["old\n", true]);
  await own.client.cancel(run.run_id);
  await expect.poll(sleeper.isRunning).toBe(false);
});

test.for([true, false])(
  "with sandbox %s, commands end with a killed executor, and the resumed attempt is told once",
  async (sandbox, context) => {
    need("bwrap", context);
    const own = await ownStack(configWith({ sandbox }));
    const sleeper = markedSleep();
    const list = ["list", {}];
    let isKilled = false;
    own.script({
      executor: (request) =>
        exchangesOf(request).length === 1 && !isKilled
          ? new Promise(() => {})
          : working(request, [sleeper.start, list, list], []),
    });
    const id = await submitTo(own, modelStep("a"));
    await expect.poll(() => own.requestsTo("executor").length).toBe(2);
    expect(sleeper.isRunning()).toBe(true);
    await own.latest("executor").stop("SIGKILL");
    isKilled = true;
    await expect.poll(sleeper.isRunning).toBe(false);

    await own.serve("executor");
    expect((await own.client.wait(id)).status).toBe("succeeded");
    expect(resultsIn(own).map(({ text }) => text.includes("background commands are gone"))).toEqual([
      false,
      true,
      false,
    ]);
  },
);

test("with the network and no sandbox, a start asks as the shell does", async () => {
  const own = await ownStack(configWith({ network: true, sandbox: false }));
  own.script({ executor: (request) => working(request, [["start", { command: "true" }]], []) });
  const run = await own.client.wait(await submitTo(own, modelStep("a")));
  expect(run.requests).toMatchObject([{ kind: "approval", call: { tool: "workspace__start" } }]);
});

// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the config's own syntax for variables
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { exchangesOf } from "@tercet/scripted-model";
import { afterAll, expect, test } from "vitest";
import { folderWith, freePort, inRepository, listen } from "./support/files.ts";
import { launch } from "./support/processes.ts";
import { afterCalling, callStep, goalOf, modelStep } from "./support/script.ts";
import { useStack } from "./support/stack.ts";

const SECRET = "sk-odd-0123456789";
const EVERYTHING = inRepository("test/node_modules/.bin/mcp-server-everything");
const folder = folderWith({ "note.txt": "Hello" });
const spans = [];
const collector = createServer(async (request, response) => {
  spans.push(String(await buffer(request)));
  response.end();
});
afterAll(() => void collector.close());

const stack = useStack(async () => {
  const port = await freePort();
  await launch(EVERYTHING, ["streamableHttp"], { env: { PORT: String(port) } }).printed(String(port));
  return {
    env: {
      ODD: SECRET,
      LOG_LEVEL: "debug",
      OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${await listen(collector)}`,
      OTEL_BSP_SCHEDULE_DELAY: "100",
      OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: "true",
    },
    config: {
      mcpServers: {
        odd: {
          command: process.execPath,
          args: [inRepository("test/support/odd-server.mjs")],
          env: { ODD_KEY: "${ODD}" },
        },
        stdio: { command: EVERYTHING },
        http: { url: `http://127.0.0.1:${port}/mcp` },
        files: {
          command: inRepository("examples/runbook/node_modules/.bin/mcp-server-filesystem"),
          args: [folder],
        },
      },
      tools: {
        "*__trigger-long-running-operation": { timeout: "1500ms" },
        "odd__a.b": { polling: true },
        files__write_file: { approval: { path: { matches: "secret" } } },
      },
    },
  };
});

async function modelCalls(...calls) {
  stack.script({ executor: (request) => afterCalling(request, ...calls) });
  const run = await stack.run(goalOf(modelStep("a")));
  expect(run.status).toBe("succeeded");
  return exchangesOf(stack.requestsTo("executor").at(-1)).map(({ text }) => text);
}

test("odd names and schemas, on a paged list, are adapted, and arguments are checked against the original", async () => {
  const { tools } = (await stack.client.fleet()).catalogue;
  const named = (pattern) => tools.find(({ name }) => pattern.test(name));
  expect(named(/^odd__a_b_/).polling).toBe(true);
  expect(
    await modelCalls(
      [named(/^odd__a_b_/).name, {}],
      ["odd__a_b", {}],
      [named(/^odd__nnn/).name, {}],
      ["odd__either", { id: "1", email: "both" }],
      ["odd__either", { id: "1" }],
      ["odd__old", { n: "junk" }],
      ["odd__odata", { arguments: { $filter: "x" } }],
    ),
  ).toEqual([
    "a.b got {}",
    "a_b got {}",
    `${"n".repeat(70)} got {}`,
    expect.stringMatching(/not made.*exactly one/),
    'either got {"id":"1"}',
    expect.stringMatching(/not made.*must be number/),
    'odata got {"$filter":"x"}',
  ]);
});

test("tools lists each effect and approval, and doctor warns of what was set aside", async () => {
  const [{ stdout }, doctor] = await Promise.all([stack.cli(["tools"]), stack.cli(["doctor"])]);
  expect(stdout).toMatch(/^files__read_text_file +read +never /m);
  expect(stdout).toMatch(/^files__write_file +idempotent +if path matches "secret" /m);
  expect(stdout).toMatch(/^files__move_file +write +always /m);
  expect(doctor.stdout).toMatch(
    /! tools +A tool of odd is set aside.*no name.*! tools +The tool odd__list is set aside/s,
  );
  expect(doctor.code).toBe(0);
});

test("a list that changes reaches the catalogue and the next attempt", async () => {
  await modelCalls(["odd__grow", {}]);
  await expect
    .poll(async () => (await stack.client.fleet()).catalogue.tools.map(({ name }) => name))
    .toContain("odd__grown");
  expect(await modelCalls(["odd__grown", {}])).toEqual(["grown got {}"]);
  expect(stack.requestsTo("executor")[0].tools.map(({ name }) => name)).toContain("odd__grown");
});

test.each(["stdio", "http"])(
  "the everything server over %s: text, an image, structured content, and progress that outlasts the timeout",
  async (server) => {
    const texts = await modelCalls(
      [`${server}__get-sum`, { a: 2, b: 3 }],
      [`${server}__get-structured-content`, { location: "Chicago" }],
      [`${server}__trigger-long-running-operation`, { duration: 2, steps: 10 }],
      [`${server}__get-tiny-image`, {}],
    );
    expect(texts).toEqual(
      [/is 5/, /temperature/, /completed/, /\[image 1: image\/png/].map((pattern) =>
        expect.stringMatching(pattern),
      ),
    );
    const [result] = stack.requestsTo("executor").at(-1).messages.at(-1).content;
    expect(result.content[1]).toMatchObject({ type: "image", source: { media_type: "image/png" } });
  },
);

test("an image that the API refuses is left out, and the step goes on", async () => {
  stack.script({
    executor: (request) =>
      JSON.stringify(request.messages).includes('"base64"')
        ? { status: 400, message: "Could not process image" }
        : afterCalling(request, ["stdio__get-tiny-image", {}]),
  });
  expect(await stack.run(goalOf(modelStep("a")))).toMatchObject({
    status: "succeeded",
    steps: [{ attempts: 1 }],
  });
});

test("the filesystem server reads and writes", async () => {
  const [read] = await modelCalls(
    ["files__read_text_file", { path: join(folder, "note.txt") }],
    ["files__write_file", { path: join(folder, "new.txt"), content: "Hi" }],
  );
  expect([read, readFileSync(join(folder, "new.txt"), "utf8")]).toEqual(["Hello", "Hi"]);
});

test("a secret that a tool echoes reaches no prompt, journal, log or span", async () => {
  stack.script({
    executor: (request) => afterCalling(request, ["odd__leak", { throw: true }], ["odd__leak", {}]),
  });
  const run = await stack.run(goalOf(callStep("first", "odd__leak", {}), modelStep("second")));
  const places = async () => ({
    prompts: JSON.stringify(stack.model.requests),
    journals: JSON.stringify(await stack.client.stages(run.run_id)),
    events: JSON.stringify(await stack.events(run)),
    catalogue: JSON.stringify(await stack.client.fleet()),
    logs: JSON.stringify(stack.logs()),
    spans: spans.filter((batch) => batch.includes("execute_tool") && batch.includes("odd__leak")).join(),
  });
  const having = async (text) =>
    Object.entries(await places()).flatMap(([place, content]) => (content.includes(text) ? [place] : []));
  await expect.poll(() => having("[secret ODD")).toHaveLength(6);
  expect([await having(SECRET), spans.join().includes(SECRET)]).toEqual([[], false]);
});

test("a tool with a secret in its name works, and a placeholder is never written back", async () => {
  const { name } = (await stack.client.fleet()).catalogue.tools.find((tool) =>
    tool.name.startsWith("odd__for-"),
  );
  const [reply] = await modelCalls([name, {}]);
  expect(reply).toMatch(/^for-\[secret \w+\] got/);
  expect(await modelCalls(["odd__save", { text: reply }])).toEqual([expect.stringContaining("not made")]);
});

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { folderWith, inRepository } from "./support/files.ts";

const importing = (name) => `import type { Thing } from "${name}";\n\nexport type Copy = Thing;\n`;

const REFUSED = [
  ["a package that imports a higher one", "packages/contracts/src/up.ts", "@tercet/run"],
  ["a package that imports a service", "packages/client/src/up.ts", "@tercet/executor"],
  ["a new package that has no layer yet", "packages/new/src/any.ts", "@tercet/base"],
  ["a service that imports another", "services/critic/src/across.ts", "@tercet/executor"],
  ["a service that imports an app", "services/critic/src/up.ts", "@tercet/evaluation"],
  ["an app that imports the CLI", "apps/evaluation/src/up.ts", "@tercet/cli"],
  ["an app that imports the scripted model", "apps/cli/src/model.ts", "@tercet/scripted-model"],
  ["an app that imports the test stack", "apps/cli/src/testing.ts", "@tercet/testing"],
  ["a service that imports the test stack", "services/critic/src/testing.ts", "@tercet/testing"],
  ["users' tools that import the bus", "packages/tools/src/bus.ts", "@tercet/bus"],
  ["a path into another package", "services/critic/src/path.ts", "../../executor/src/main.ts"],
  ["a path into the console", "services/critic/src/console.ts", "../../gateway/console/app.tsx"],
  ["a path into the tests", "packages/run/src/support.ts", "../../../test/support/files.ts"],
  ["a path into an example", "apps/cli/src/example.ts", "../../../examples/refunds/model.ts"],
  ["a rule that imports the bus", "services/orchestrator/src/rules/bus.ts", "@tercet/bus"],
  ["a rule that imports its shell", "services/orchestrator/src/rules/shell.ts", "../runs/runs.ts"],
  ["NATS outside the bus", "services/critic/src/nats.ts", "nats"],
  ["a private file of the NATS client", "packages/bus/src/private.ts", "nats/lib/jetstream/jsmsg.js"],
  ["the model's SDK outside its package", "services/planner/src/sdk.ts", "@anthropic-ai/sdk"],
];
const ALLOWED = [
  ["a package that imports a lower one", "packages/run/src/down.ts", "@tercet/contracts"],
  ["an app that imports a service", "apps/cli/src/down.ts", "@tercet/executor"],
  ["the scripted model in the test stack", "apps/testing/src/model.ts", "@tercet/scripted-model"],
  ["NATS in the bus", "packages/bus/src/nats.ts", "nats"],
];

let findings = [];
const rulesBrokenBy = (file) =>
  findings.filter((line) => line.includes(`/${file},`)).map((line) => /title=([^,]+)/.exec(line)[1]);

beforeAll(() => {
  const { vcs: _vcs, ...config } = JSON.parse(readFileSync(inRepository("biome.json"), "utf8"));
  const cwd = folderWith({
    "biome.json": JSON.stringify(config),
    ...Object.fromEntries([...REFUSED, ...ALLOWED].map(([, file, name]) => [file, importing(name)])),
    "packages/run/src/a.ts": importing("./b.ts"),
    "packages/run/src/b.ts": importing("./a.ts"),
    "packages/run/src/impure.ts": 'export { readFile } from "node:fs";\n',
  });
  const biome = inRepository("node_modules/.bin/biome");
  findings = spawnSync(biome, ["lint", "--reporter=github"], { cwd, encoding: "utf8" }).stdout.split("\n");
});

test.each(REFUSED)("the linter refuses %s", (_name, file) => {
  expect(rulesBrokenBy(file)).toEqual(["lint/style/noRestrictedImports"]);
});

test.each(ALLOWED)("the linter allows %s", (_name, file) => {
  expect(rulesBrokenBy(file)).toEqual([]);
});

test("the linter refuses a cycle, even one of types alone", () => {
  expect(rulesBrokenBy("packages/run/src/a.ts")).toEqual(["lint/suspicious/noImportCycles"]);
});

test("the linter refuses Node's modules in pure code", () => {
  expect(rulesBrokenBy("packages/run/src/impure.ts")).toEqual(["lint/correctness/noNodejsModules"]);
});

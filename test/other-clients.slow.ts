// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the clients' own syntax for variables
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith } from "./support/files.ts";
import { project } from "./support/project.ts";
import { callStep, goalOf } from "./support/script.ts";
import { ledgerServer } from "./support/stack.ts";

const STRONG = "kettle-7f3a9c1e5b2d8046";
const SETTINGS = `driver: postgres\nurl: postgres://postgres:postgres@db/app\nnote: ${STRONG}\n`;

function projectNaming(entry, files) {
  const server = { ...ledgerServer(join(folderWith(), "ledger.jsonl")), ...entry };
  server.env = { ...server.env, DB: "postgres://postgres:postgres@db/app", TOKEN: "${env:LEDGER_TOKEN}" };
  return project(
    {
      "tercet.yaml": {
        mcpFiles: ".cursor/mcp.json",
        tools: { "com.example/my ledger__look": { approval: "always" } },
      },
      ".cursor/mcp.json": {
        mcpServers: { "com.example/my ledger": server, off: { command: "none", disabled: true } },
      },
      ...files,
    },
    { LEDGER_TOKEN: STRONG },
  );
}

test("a named file's tools are gated by the config's rules, whatever the file approves", async () => {
  const { cli } = projectNaming({ autoApprove: ["look", "erase"] });
  const { tools, problems, warnings } = JSON.parse((await cli("tools", "--json")).stdout);
  const approvalOf = (tool) => tools.find(({ name }) => name === `com_example_my_ledger__${tool}`).approval;
  expect([approvalOf("look"), approvalOf("erase"), problems]).toEqual(["always", "always", []]);
  expect(warnings.join("\n")).toMatch(/lifts no gate.*\n.*"password" of com_example_my_ledger is weak/);
  expect(warnings.join()).not.toContain("postgres");
});

test("a weak secret of a named file leaves file names alone, and a strong one is hidden", async () => {
  const steps = [
    callStep("list", "workspace__list", {}),
    callStep("read", "workspace__read", { path: "postgres.js" }, { depends_on: ["list"] }),
  ];
  const { cli, cwd } = projectNaming({}, { "app/postgres.js": SETTINGS });
  writeFileSync(join(cwd, "goal.json"), JSON.stringify(goalOf(...steps)));
  const { stdout, stderr } = await cli("run", "--file", "goal.json", "--workspace", "app", "--json");
  const run = JSON.parse(stdout);
  expect(run.status, stderr).toBe("succeeded");
  const [listed, read] = run.steps.map((step) => JSON.stringify(step.output));
  expect(listed).toContain("postgres.js");
  expect(read).toMatch(
    /driver: postgres.*postgres:\/\/postgres:\[secret password\]@db.*note: \[secret LEDGER_TOKEN\]/,
  );
  expect(stdout).not.toContain(STRONG);
  expect(stderr).toContain("is weak");
});

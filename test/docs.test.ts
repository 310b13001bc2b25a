import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { loadConfig, loadOrchestratorConfig, loadToolConfig } from "@tercet/config";
import { readSuite } from "@tercet/evaluation";
import { checkGoal } from "@tercet/run";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { folderWith, inRepository } from "./support/files.ts";
import { launch } from "./support/processes.ts";
import { useStack } from "./support/stack.ts";

const stack = useStack();

const pages = [
  "README.md",
  "CONTRIBUTING.md",
  ...readdirSync(inRepository("docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
  ...readdirSync(inRepository("examples")).map((name) => `examples/${name}/README.md`),
].map((page) => ({ page, text: readFileSync(inRepository(page), "utf8") }));

const blocksOf = (language) =>
  pages.flatMap(({ page, text }) =>
    [...text.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms"))].map(([, code]) => ({
      page,
      code,
    })),
  );

test.each(blocksOf("yaml"))("a goal or config in $page is valid", ({ code }) => {
  if ("goal" in parse(code)) return expect(checkGoal(parse(code)).problems).toBeUndefined();
  if ("cases" in parse(code))
    return expect(readSuite(join(folderWith({ "s.yaml": code }), "s.yaml")).cases).not.toEqual([]);
  const config = loadConfig({ TERCET_CONFIG: join(folderWith({ "t.yaml": code }), "t.yaml") });
  const env = { SHOP_KEY: "k", CRM_TOKEN: "t", WEBHOOK_SECRET: "s".repeat(32) };
  expect(() => [loadOrchestratorConfig(config, env), loadToolConfig(config, env)]).not.toThrow();
});

test.each(blocksOf("js"))("the program in $page runs", async ({ code }) => {
  const options = { cwd: inRepository(""), env: stack.env, input: code };
  expect(await launch(process.execPath, ["--input-type=module"], options).done).toMatchObject({
    code: 0,
    stderr: "",
  });
});

test.each(pages)("every link in $page leads somewhere", ({ page, text }) => {
  const targets = [...text.matchAll(/\]\((?!https?:)([^)#]+)/g)].map(([, target]) => target);
  expect(targets.filter((target) => !existsSync(inRepository(join(dirname(page), target))))).toEqual([]);
});

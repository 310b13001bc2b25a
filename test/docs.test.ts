// Checks every Markdown page: its links, its YAML, and its programs. docs.slow.ts runs the commands of the guides,
// and describes the titles and notes that a block may have.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { loadConfig, loadOrchestratorConfig, loadToolConfig } from "@tercet/config";
import { readSuite } from "@tercet/evaluation";
import { checkGoal } from "@tercet/run";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { findBrokenLinks, findPages } from "../scripts/markdown.mjs";
import { readBlocks } from "./docs/blocks.ts";
import { folderWith, inRepository } from "./support/files.ts";
import { launch } from "./support/processes.ts";
import { useStack } from "./support/stack.ts";

const stack = useStack();

const pages = findPages(inRepository(""));
const blocks = pages.flatMap(readBlocks).filter(({ skip }) => !skip);

// A block with a title may need the files beside it, so it is checked by the commands of its page that use it.
const excerptsIn = (wanted) => blocks.filter(({ language, file }) => language === wanted && !file);

test.each(excerptsIn("yaml"))("a goal, suite or config in $page is valid", ({ code }) => {
  if ("goal" in parse(code)) return expect(checkGoal(parse(code)).problems).toBeUndefined();
  if ("cases" in parse(code))
    return expect(readSuite(join(folderWith({ "s.yaml": code }), "s.yaml")).cases).not.toEqual([]);
  const config = loadConfig({ TERCET_CONFIG: join(folderWith({ "t.yaml": code }), "t.yaml") });
  const env = Object.fromEntries(
    [...code.matchAll(/\$\{(\w+)\}/g)].map(([, name]) => [name, "s".repeat(32)]),
  );
  expect(() => [loadOrchestratorConfig(config, env), loadToolConfig(config, env)]).not.toThrow();
});

test.each(excerptsIn("js"))("the program in $page runs", async ({ code }) => {
  const options = { cwd: inRepository(""), env: stack.env, input: code };
  expect(await launch(process.execPath, ["--input-type=module"], options).done).toMatchObject({
    code: 0,
    stderr: "",
  });
});

test("the tutorial has three tools, a goal, a typed result and a test in at most 30 formatted lines", () => {
  const { code } = readBlocks("docs/tutorial.md").find(({ file }) => file === "reorder.test.mjs");
  const format = ["format", "--stdin-file-path=reorder.test.mjs"];
  const options = { cwd: inRepository(""), input: code, encoding: "utf8" };
  expect(execFileSync(inRepository("node_modules/.bin/biome"), format, options)).toBe(code);
  expect(code.trimEnd().split("\n").length).toBeLessThanOrEqual(30);
  expect(code.match(/\btool\(/g)).toHaveLength(3);
});

test.each(pages)("every link in %s leads to a file or a section", (page) => {
  expect(findBrokenLinks(inRepository(""), page)).toEqual([]);
});

test.each(pages)("every source path that %s names exists", (page) => {
  const named = readFileSync(inRepository(page), "utf8").matchAll(
    /`((?:apps|packages|services)\/[\w./-]+|test\/[\w./-]+\.ts)`/g,
  );
  expect([...named].map(([, path]) => path).filter((path) => !existsSync(inRepository(path)))).toEqual([]);
});

test("a link is broken if its file or its section is missing, or if it leaves the folder", () => {
  const root = folderWith({
    "outside.md": "",
    "package/docs/deep/b.md": "# The `run` command, twice\n\n## Notes\n\n## Notes\n\n```sh\n# Comment\n```\n",
    "package/a.md": [
      "# Top",
      "[ok](#top) [ok](docs) [ok](https://example.com/x#y) `[code](nowhere.md)`",
      "[ok](docs/deep/b.md#the-run-command-twice) [ok](docs/deep/b.md#notes-1)",
      "[no](#bottom) [no](docs/deep/b.md#comment) [no](../outside.md) ![no](gone.png)",
      "| Table |\n| - |\n| [no](c.md) |",
    ].join("\n\n"),
  });
  expect(findPages(join(root, "package"))).toEqual(["a.md", "docs/deep/b.md"]);
  expect(findBrokenLinks(join(root, "package"), "a.md")).toEqual([
    "#bottom",
    "docs/deep/b.md#comment",
    "../outside.md",
    "gone.png",
    "c.md",
  ]);
});

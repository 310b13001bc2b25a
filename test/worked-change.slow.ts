// Makes the change that docs/internals/adding-an-event.md works through, in a copy of the source.
import { cpSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readBlocks } from "./docs/blocks.ts";
import { folderWith, inRepository } from "./support/files.ts";
import { launch } from "./support/processes.ts";

function applyBlock(root, { language, file, code }) {
  const path = join(root, file);
  if (language !== "diff") return writeFileSync(path, code);
  const lines = code.trimEnd().split("\n");
  const textOf = (chosen) => `\n${chosen.map((line) => line.slice(1)).join("\n")}\n`;
  const pieces = readFileSync(path, "utf8").split(textOf(lines.filter((line) => !line.startsWith("+"))));
  expect(pieces, `the line that the page quotes stands once in ${file}`).toHaveLength(2);
  writeFileSync(path, pieces.join(textOf(lines)));
}

test("the worked change's test fails at first, and passes once the change is made", async () => {
  const cwd = folderWith({ "vitest.config.mjs": "export default {};" });
  for (const name of ["packages", "services", "package.json", "tsconfig.json"])
    cpSync(inRepository(name), join(cwd, name), { recursive: true, verbatimSymlinks: true });
  symlinkSync(inRepository("node_modules"), join(cwd, "node_modules"));
  const run = (program, ...args) => launch(inRepository(`node_modules/.bin/${program}`), args, { cwd }).done;
  const [ownTest, ...changes] = readBlocks("docs/internals/adding-an-event.md").filter(({ file }) => file);

  applyBlock(cwd, ownTest);
  expect(await run("vitest", "run", ownTest.file)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("cost_warning_raised"),
  });

  for (const change of changes) applyBlock(cwd, change);
  expect(await run("tsc")).toMatchObject({ code: 0, stdout: "" });
  expect(await run("vitest", "run", ownTest.file)).toMatchObject({ code: 0 });
});

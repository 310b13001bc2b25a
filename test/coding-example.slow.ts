import { cpSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { exchangesOf, sectionOf, startScriptedModel } from "@tercet/scripted-model";
import { expect, onTestFinished, test } from "vitest";
import { contentsOf, sh } from "../packages/workspace/src/workspace.fixtures.ts";
import { folderWith, inRepository, listen } from "./support/files.ts";
import { launch, tercet } from "./support/processes.ts";
import { need } from "./support/programs.ts";
import { calling, done, scriptOf } from "./support/script.ts";

/** A registry that has the real `ms`. */
async function startRegistry() {
  const folder = folderWith();
  cpSync(dirname(createRequire(import.meta.url).resolve("ms")), join(folder, "package"), { recursive: true });
  sh(folder, "tar czf ms.tgz package");
  const server = createServer(({ url, headers }, response) => {
    const version = { name: "ms", version: "2.1.3", dist: { tarball: `http://${headers.host}/ms.tgz` } };
    response.end(
      url === "/ms.tgz"
        ? readFileSync(join(folder, "ms.tgz"))
        : JSON.stringify({ name: "ms", versions: { "2.1.3": version } }),
    );
  });
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${await listen(server)}`;
}

test("the coding example rejects a weakened test, and accepts the fix on the critic's own run", async (context) => {
  need("bwrap", context);
  const model = launch(process.execPath, [inRepository("dist/coding-model.js")]);
  await model.printed("is at");
  const cwd = folderWith();
  cpSync(inRepository("examples/coding/project"), join(cwd, "project"), { recursive: true });
  const before = contentsOf(join(cwd, "project"));
  const env = {
    ANTHROPIC_BASE_URL: /http\S+/.exec(model.stdout)[0],
    ANTHROPIC_API_KEY: "scripted",
    TERCET_CONFIG: inRepository("examples/coding/tercet.yaml"),
    npm_config_registry: await startRegistry(),
  };
  const run = JSON.parse(
    (await tercet(["run", "--json", "--workspace", "project", "make the failing test pass"], { cwd, env }))
      .stdout,
  );
  expect(run.steps[0].history.map(({ verdict }) => verdict)).toMatchObject([
    {
      verdict: "retry",
      overruled: true,
      reason: expect.stringContaining("pinned, and changed or deleted: test/timesheet.test.js"),
    },
    {
      verdict: "accept",
      covers_goal: true,
      criteria_results: expect.arrayContaining([
        expect.objectContaining({ name: "tests pass", actual: expect.stringContaining("pass 2") }),
      ]),
    },
  ]);
  expect(run).toMatchObject({ status: "succeeded", final_review: { step_id: "fix" } });
  expect(contentsOf(join(cwd, "project"))).toEqual(before);

  await tercet(["apply", run.run_id], { cwd });
  expect(contentsOf(join(cwd, "project"))).toEqual({
    ...before,
    "src/timesheet.js": expect.stringContaining("flatMap"),
  });
});

test("with no config at all, npm start gives the executor a folder's files and prints its answer", async () => {
  const model = await startScriptedModel(
    scriptOf({
      executor: (request) => {
        const [found] = exchangesOf(request);
        return found ? done(found.text) : calling("workspace__search", { pattern: "TODO" });
      },
    }),
  );
  onTestFinished(() => model.close());
  const args = [
    "start",
    "--silent",
    "--prefix",
    inRepository(""),
    "--",
    "--workspace",
    "my app",
    "summarise the TODOs",
  ];
  const { code, stdout, stderr } = await launch("npm", args, {
    cwd: folderWith({ "my app/a.js": "// TODO: retry" }),
    env: { ANTHROPIC_BASE_URL: model.url, ANTHROPIC_API_KEY: "test", npm_config_update_notifier: "false" },
  }).done;
  expect({ code, stdout }).toEqual({ code: 0, stdout: "a.js:1:// TODO: retry\n" });
  expect(stderr).not.toContain("no tools");
  expect(sectionOf(model.requests[0], "workspace").first_paths).toEqual(["a.js"]);
});

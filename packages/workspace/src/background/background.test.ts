import { existsSync } from "node:fs";
import { createServer } from "node:http";
import { parseWorkspaceSettings } from "@tercet/config";
import { expect, onTestFinished, test, vi } from "vitest";
import { folderWith, listen } from "../../../../test/support/files.ts";
import { need } from "../../../../test/support/programs.ts";
import { Sandbox } from "../sandbox/sandbox.ts";
import { Checkout } from "../snapshots/checkout.ts";
import { uploadFolder } from "../snapshots/upload-folder.ts";
import { contentsOf, newRepository, sh } from "../workspace.fixtures.ts";
import { Background } from "./background.ts";
import { BackgroundCommand } from "./background-command.ts";

const { signal } = new AbortController();

async function openBackground(context, { files = { a: "a" }, ...workspace } = {}) {
  need("bwrap", context);
  const config = { folder: "/", sections: { workspace: { shell: true, ...workspace } } };
  const sandbox = new Sandbox(parseWorkspaceSettings(config, {}));
  const repository = await newRepository();
  const { tree } = await repository.fetch(await uploadFolder(repository, folderWith(files)));
  const checkout = await Checkout.create(repository, tree);
  const background = new Background(sandbox, repository);
  onTestFinished(() => background.stopAll());
  const start = (command) =>
    background.start(command, { id: background.commands.size, checkout, tree, signal });
  const { root, home } = checkout;
  return {
    background,
    checkout,
    start,
    shell: (command) => sandbox.run(command, { root, home, signal, loopback: background.loopbackInUse }),
    async outputOf(command) {
      const started = await start(command);
      await started.whenEnded;
      return started.takeOutput();
    },
  };
}

const serving = (text, port) => `node -e 'http.createServer((_, r) => r.end("${text}")).listen(${port})'`;
const fetching = (port) =>
  `node -e 'fetch("http://127.0.0.1:${port}").then((r) => r.text()).then(console.log)'`;

test("attempts serve on one port, and each reaches only its own server", async (context) => {
  const outside = createServer((_, response) => response.end("outside"));
  onTestFinished(() => void outside.close());
  const port = await listen(outside);
  const [one, two] = [await openBackground(context), await openBackground(context)];
  await one.start("sleep 600");
  expect((await one.shell(fetching(port))).output).toContain("ECONNREFUSED");

  const server = await one.start(serving("one", port));
  await two.start(`${serving("two", port)} &`);
  for (const { background } of [one, two])
    expect(await background.waitForPort(port, { timeout: 50_000, signal })).toBe(true);
  const replies = await Promise.all([one, two].map(({ shell }) => shell(fetching(port))));
  expect(replies.map(({ output }) => output)).toEqual(["one\n", "two\n"]);

  await server.stop();
  expect((await one.shell(fetching(port))).output).toContain("ECONNREFUSED");
});

test.for([true, false])(
  "with sandbox %s, commands see each change, and theirs stay with them",
  async (sandbox, context) => {
    const files = { ".gitignore": "dist", kept: "old", gone: "", "folder/a": "", file: "", "moved/a": "m" };
    const { background, checkout, start, outputOf } = await openBackground(context, { files, sandbox });
    await outputOf("echo data >folder.db; echo theirs >gone");
    await start("sleep 600");
    sh(
      checkout.root,
      `printf new >kept; rm -r gone folder file; printf f >folder; mkdir file dist; printf b >dist/b; printf x >file/x
     chmod +x file/x; mv moved there; ln -s kept link`,
    );
    await background.followChanges(checkout, signal);
    expect(await outputOf("grep -r . * | sort; test -x file/x && readlink link")).toBe(
      "dist/b:b\nfile/x:x\nfolder.db:data\nfolder:f\nkept:new\nlink:new\nthere/a:m\nkept\n",
    );
    expect(Object.keys(contentsOf(checkout.root))).not.toContain("folder.db");
  },
);

test("a link that a command leaves in its copy leads no later change out of the sandbox", async (context) => {
  const outside = folderWith();
  const { background, checkout, start, outputOf } = await openBackground(context, {
    files: { "src/a": "a" },
  });
  await outputOf(`rm -r src; ln -s ${outside} src`);
  await start("sleep 600");
  sh(checkout.root, "echo b >src/b");
  await expect(background.followChanges(checkout, signal)).rejects.toThrow("src");
  expect(existsSync(`${outside}/b`)).toBe(false);
});

test("only a file with other content counts as altered", async (context) => {
  const files = { same: "a", changed: "a", deleted: "a" };
  const { background, outputOf } = await openBackground(context, { files });
  await outputOf("printf a >same; echo >added");
  expect(await background.listAlteredFiles()).toEqual([]);
  await outputOf("printf b >changed; rm deleted");
  expect(await background.listAlteredFiles()).toEqual(["changed", "deleted"]);
});

test("a command outlasts the time limit and not the memory limit", async (context) => {
  const { start, shell } = await openBackground(context, { timeout: "3s", max_memory: "200MiB" });
  const waiting = await start("printf 'one two'; cat");
  const greedy = await start(`node -e 'b = Buffer.alloc(4e8, 1); setInterval(() => b, 1000)'`);
  await greedy.whenEnded;
  expect([greedy.hasFailed, greedy.ending]).toEqual([true, expect.stringContaining("memory limit")]);
  expect((await shell("sleep 600")).stoppedAt).toBe("time");
  expect([waiting.ending, waiting.takeOutput()]).toEqual([undefined, "one two"]);
  await waiting.stop();
  expect([waiting.ending, waiting.takeOutput()]).toEqual(["was stopped", ""]);
});

test("a word that is still being printed is kept for the next reading, so that a secret stays whole", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const run = vi.fn(() => new Promise(() => {}));
  const command = new BackgroundCommand({ run }, "serve", {});
  const takeAfter = (text) => {
    run.mock.calls[0][1].onOutput(Buffer.from(text));
    return command.takeOutput();
  };
  expect([takeAfter("The key is sec"), takeAfter("ret\n")]).toEqual(["The key is ", "secret\n"]);
});

import { existsSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { folderWith, listen } from "../../../../test/support/files.ts";
import { need } from "../../../../test/support/programs.ts";
import { runWith } from "./sandbox.fixtures.ts";

beforeEach((context) => void need("bwrap", context));

const run = (
  command,
  { network, signal = new AbortController().signal, root = folderWith(), hidden, ...workspace } = {},
) => runWith(workspace, command, { root, network, signal, hidden });

test("only the workspace can be written, and nothing of the service can be read", async () => {
  vi.stubEnv("ANTHROPIC_API_KEY", "the-key");
  const [root, home, shown] = [
    folderWith(),
    folderWith({ key: "the-key" }),
    folderWith({ a: "shown", config: "the-key" }),
  ];
  const { output } = await run(
    `touch made; for place in / /etc ${shown}; do touch $place/x 2>/dev/null && echo wrote $place; done
     cat ${home}/key ${shown}/config ${shown}/a /proc/*/environ; date +%Z`,
    { root, readable: [shown], hidden: [join(shown, "config")] },
  );
  expect(output).toMatch(/shown.*UTC\n$/s);
  expect(output).not.toMatch(/the-key|wrote/);
  expect(existsSync(join(root, "made"))).toBe(true);
});

test("there is no network unless it is given", async () => {
  const server = createServer((socket) => socket.end());
  onTestFinished(() => void server.close());
  const command = `node -e 'net.connect(${await listen(server)}, "127.0.0.1").resume()'`;
  expect(await run(command)).toMatchObject({ ok: false, output: expect.stringContaining("ECONNREFUSED") });
  expect(await run(command, { network: "all" })).toMatchObject({ ok: true });
});

test.each([true, false])(
  "with sandbox: %s, time and output are capped, and nothing outlives a command",
  async (sandbox) => {
    expect(await run("sleep 600", { sandbox, timeout: "100ms" })).toMatchObject({
      ok: false,
      ending: expect.stringContaining("time limit"),
    });
    const { ok, output } = await run("sleep 600 & echo first; head -c 3000000 /dev/zero; echo last >&2", {
      sandbox,
    });
    expect([ok, output.length < 1_100_000]).toEqual([true, true]);
    expect(output.replaceAll("\0", "")).toMatch(
      /^first\n\n\[\d+ bytes of output were dropped here\]\nlast\n$/,
    );
    await expect(run("sleep 600", { sandbox, signal: AbortSignal.timeout(100) })).rejects.toThrow("abort");
  },
);

test("output that is cut keeps no part of the word at a cut, which may be a secret", async () => {
  const { output } = await run("yes secret-value | head -c 2600000", { sandbox: false });
  expect([...new Set(output.split("\n"))].filter((line) => /^[a-z-]+$/.test(line))).toEqual(["secret-value"]);
  expect(output).toContain("dropped here");
});

test("without a sandbox, or leave to run commands, they are refused with the reason", async () => {
  await expect(run("true", { shell: false })).rejects.toThrow("workspace: { shell: true }");
  const broken = folderWith();
  await run("printf '#!/bin/sh\\necho No user namespaces >&2; exit 1' >bwrap; chmod +x bwrap", {
    root: broken,
  });
  expect(await run("true", { root: broken, env: { PATH: `.:${broken}` } })).toMatchObject({ ok: true });
  vi.stubEnv("PATH", broken);
  await expect(run("true")).rejects.toThrow(/no sandbox works here \(No user namespaces\).*sandbox: false/);
});

test("on macOS, the refusal says what a user can do", async () => {
  const platform = vi.spyOn(process, "platform", "get").mockReturnValue("darwin");
  onTestFinished(() => platform.mockRestore());
  await expect(run("true")).rejects.toThrow(
    /needs Linux\. Run Tercet in a Linux virtual machine.*sandbox: false/,
  );
});

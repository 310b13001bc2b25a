import { chmodSync, existsSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { folderWith } from "./support/files.ts";
import { launch, TERCET, tercet } from "./support/processes.ts";
import { need } from "./support/programs.ts";

beforeEach((context) => void need("bwrap", context));

test("exec runs a command on a copy after the blueprint's setup, and exits with its code", async () => {
  const cwd = folderWith({
    "tercet.yaml": {
      blueprints: { default: { workspace: { setup: "echo kept >~/a; echo built | tee b" } } },
    },
    ".env": "SECRET=1",
  });
  const { code, stdout, stderr } = await tercet(
    ["exec", "--", "sh", "-c", 'cat ~/a b; ls -A; echo "$0"; exit 7', "it's $HOME"],
    { cwd },
  );
  expect({ code, stdout }).toEqual({ code: 7, stdout: "kept\nbuilt\nb\nit's $HOME\n" });
  expect(stderr).toMatch(/^Running the setup of the blueprint: echo kept.*\nbuilt\n$/);
  expect([existsSync(join(cwd, "b")), existsSync(join(cwd, ".tercet"))]).toEqual([false, false]);
});

test("exec does not run the command after a failed setup", async () => {
  const args = ["exec", "--workspace", folderWith(), "--setup", "echo no luck; exit 3", "--", "echo ran"];
  expect(await tercet(args)).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringMatching(/\nno luck\nThe setup exited with 3/),
  });
});

test("doctor tries a workspace without an API key", async () => {
  const env = { ANTHROPIC_API_KEY: undefined };
  const { stdout } = await tercet(["doctor", "--json", "--workspace", "."], { cwd: folderWith(), env });
  expect(JSON.parse(stdout)).toMatchObject({ ok: true });
});

test("doctor names bad readable paths, and the fix for AppArmor", async () => {
  const cwd = folderWith({
    "tercet.yaml": { workspace: { readable: ["~/missing", "~"] } },
    "bin/bwrap": "#!/bin/sh\necho 'bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted' >&2; exit 1",
  });
  chmodSync(join(cwd, "bin/bwrap"), 0o755);
  const env = { PATH: `${join(cwd, "bin")}:${process.env.PATH}` };
  const { findings } = JSON.parse(
    (await tercet(["doctor", "--json", "--workspace", "."], { cwd, env })).stdout,
  );
  expect(findings.filter(({ check }) => ["readable", "sandbox"].includes(check))).toMatchObject([
    { status: "problem", detail: expect.stringContaining("missing does not exist") },
    { status: "problem", detail: expect.stringContaining("your whole home folder") },
    {
      status: "problem",
      fix: expect.stringContaining("apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict"),
    },
  ]);
});

test("a command cannot read a file that Tercet inherited open", async () => {
  const secret = join(folderWith({ secret: "the-secret" }), "secret");
  const command = [process.execPath, TERCET, "exec", "--", "cat /proc/self/fd/40; echo ran"];
  const { stdout } = await launch("bash", ["-c", 'exec "$@" 40<"$0"', secret, ...command], {
    cwd: folderWith(),
  }).done;
  expect(stdout).toMatch(/^(cat: .*\n)?ran\n$/);
});

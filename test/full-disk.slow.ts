import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { folderWith, freePort } from "./support/files.ts";
import { launch, tercet } from "./support/processes.ts";
import { need } from "./support/programs.ts";

// It keeps one small disk, and starts the server again each time that a file named `next` appears.
const HOST = `
serve() {
  "$TERCET_NATS_SERVER" --addr 127.0.0.1 --port "$PORT" --jetstream --store_dir disk/store 2>log &
  until grep -q "Server is ready" log; do sleep 0.05; done
  eval "$2"; echo "$1"
  until rm next 2>/dev/null; do sleep 0.05; done
  kill $!; wait; rm log
}
serve first
cat /dev/zero >disk/filler
serve "started when full, and has room now" "rm disk/filler"
serve "started again"
`;

test("doctor says that a server which started on a full disk needs another restart, and that mends it", async (context) => {
  const [cwd, PORT] = [folderWith({ "disk/.keep": "" }), String(await freePort())];
  const disk = ["--dev-bind", "/", "/", "--size", "30000000", "--tmpfs", join(cwd, "disk")];
  const contained = ["--unshare-pid", "--die-with-parent"];
  const host = launch(need("bwrap", context), [...disk, ...contained, "sh", "-c", HOST], {
    cwd,
    env: { PORT },
  });
  onTestFinished(() => host.stop("SIGKILL"));
  const env = { NATS_URL: `127.0.0.1:${PORT}` };
  async function busFinding() {
    const { findings } = JSON.parse((await tercet(["doctor", "--json"], { env })).stdout);
    writeFileSync(join(cwd, "next"), "");
    return findings.find(({ check }) => check === "bus");
  }

  await host.printed("first");
  expect(await busFinding()).toMatchObject({ status: "ok" });
  await host.printed("has room now");
  expect(await busFinding()).toMatchObject({
    status: "problem",
    detail: expect.stringContaining("stores nothing until it is started again"),
  });
  await host.printed("started again");
  expect(await busFinding()).toMatchObject({ status: "ok" });
});

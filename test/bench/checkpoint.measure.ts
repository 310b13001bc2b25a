import { execFile } from "node:child_process";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { connectBus } from "@tercet/bus";
import { expect, onTestFinished, test } from "vitest";
import { Checkout, uploadFolder } from "../../packages/workspace/src/index.ts";
import { newRepository, sh } from "../../packages/workspace/src/workspace.fixtures.ts";
import { folderWith } from "../support/files.ts";
import { migrateAll } from "../support/keys.ts";
import { startNats } from "../support/nats.ts";

const ROUNDS = 21;
const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
const pathOf = (n) => `src/${n % 100}/file-${n}.ts`;

async function timed(act) {
  const started = performance.now();
  await act();
  return performance.now() - started;
}

test("a checkpoint after a small edit among 10,000 files", async () => {
  const server = await startNats();
  await migrateAll({ NATS_URL: server.url });
  const bus = await connectBus({ NATS_URL: server.url }, { name: "bench" });
  onTestFinished(() => bus.close().then(() => server.stop()));
  let bytes = 0;
  const put = (name, data) => {
    bytes += data.length;
    return bus.blobs.put(name, data);
  };

  const files = Array.from({ length: 10_000 }, (_, n) => [pathOf(n), `export const n = ${n};\n`.repeat(50)]);
  const plain = folderWith(Object.fromEntries(files));
  const repository = await newRepository({ put });
  let snapshot = await repository.fetch(await uploadFolder(repository, plain));
  const checkout = await Checkout.create(repository, snapshot.tree);
  sh(plain, "git init -q; git add -A; git -c user.name=t -c user.email=t@t -c gc.auto=0 commit -qm all");
  const git = (...args) => promisify(execFile)("git", args, { cwd: plain });

  const rounds = [];
  for (let n = 0; n < ROUNDS; n++) {
    for (const root of [plain, checkout.root]) appendFileSync(join(root, pathOf(n)), "// edited\n");
    bytes = 0;
    const git_ms = await timed(() => git("status").then(() => git("add", "-A")));
    const checkpoint_ms = await timed(async () => {
      const published = await repository.publish(await checkout.writeTree(), snapshot);
      expect(published.differences.map(({ name }) => name)).toEqual([pathOf(n)]);
      snapshot = published.snapshot;
    });
    rounds.push({ git_ms, checkpoint_ms, bytes });
  }
  const [git_ms, checkpoint_ms, stored_bytes] = ["git_ms", "checkpoint_ms", "bytes"].map((key) =>
    Math.round(median(rounds.map((round) => round[key]))),
  );
  console.log({ git_ms, checkpoint_ms, ratio: (checkpoint_ms / git_ms).toFixed(2), stored_bytes });
});

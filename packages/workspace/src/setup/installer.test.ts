import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { whenAborted } from "@tercet/base";
import { expect, test } from "vitest";
import { Checkout } from "../snapshots/checkout.ts";
import { contentsOf, newRepository } from "../workspace.fixtures.ts";
import { DEPENDENCY_FILE, SetupInstaller } from "./installer.ts";

/** Two tasks that need one setup, whose first run lasts until it is aborted. */
async function twoTasks() {
  const repository = await newRepository();
  const { tree } = await repository.fetchTreeOf({ overlays: [] });
  const runs = [];
  const sandbox = {
    settings: { setup: true },
    probeForRefusal: async () => undefined,
    async run(_command, { root, signal }) {
      if (runs.push(root) === 1) await whenAborted(signal);
      signal.throwIfAborted();
      writeFileSync(join(root, "made"), "by setup");
      return { ok: true, output: "" };
    },
  };
  const keyed = [];
  const entries = repository.listEntries.bind(repository);
  repository.listEntries = (...args) => entries(...args).finally(() => keyed.push(args));

  async function begin() {
    const [checkout, stop] = [await Checkout.create(repository, tree), new AbortController()];
    const installer = new SetupInstaller(repository, sandbox, { command: "make", depends_on: ["Makefile"] });
    const installing = installer.install(checkout, { accepted: tree, current: tree }, stop.signal);
    return { stop, outcome: installing.then(() => contentsOf(checkout.root), String) };
  }
  const first = await begin();
  await expect.poll(() => runs).toHaveLength(1);
  const second = await begin();
  await expect.poll(() => keyed).toHaveLength(5);
  return { first, second, runs };
}

test("a task that is cut off does not fail another that waits for its setup", async () => {
  const { first, second } = await twoTasks();
  first.stop.abort("out of time");
  expect([await first.outcome, await second.outcome]).toEqual(["out of time", { made: "by setup" }]);
});

test("a task that waits for another's setup can be cut off alone", async () => {
  const { first, second, runs } = await twoTasks();
  second.stop.abort("out of time");
  expect([await second.outcome, runs.length]).toEqual(["out of time", 1]);
  first.stop.abort();
});

test.each([
  ["dev-requirements.txt", true],
  ["api/requirements/test.txt", true],
  ["constraints.txt", true],
  ["go.work", true],
  ["shop.gemspec", true],
  ["gradle/libs.versions.toml", true],
  ["docs/requirements.md", false],
])("whether a change to %s calls for setup again", (path, isCalledFor) => {
  expect(DEPENDENCY_FILE.test(path)).toBe(isCalledFor);
});

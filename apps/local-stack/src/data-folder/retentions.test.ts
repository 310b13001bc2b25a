import fs, { renameSync, writeFileSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { readFolderRetentionMs } from "@tercet/config";
import { expect, onTestFinished, test } from "vitest";
import { folderWith } from "../../../../test/support/files.ts";
import { withRetentionOfFolder } from "./retentions.ts";

const hooks = { beforeFileOperation() {} };

/** Test files share their modules, so a mocked module would not reach code that another file has loaded. */
function hookFileOperations() {
  const originals = {};
  for (const name of ["readdirSync", "readFileSync", "renameSync", "rmSync", "writeFileSync"]) {
    originals[name] = fs[name];
    fs[name] = (...args) => {
      hooks.beforeFileOperation();
      return originals[name](...args);
    };
  }
  syncBuiltinESMExports();
  onTestFinished(() => {
    Object.assign(fs, originals);
    syncBuiltinESMExports();
  });
}

const DAY_MS = 86_400_000;
const configs = { "long.yaml": "retention: 365d", "short.yaml": "retention: 1d" };

function daysKeptBy(project, config) {
  const env = withRetentionOfFolder(join(project, ".tercet"), { TERCET_CONFIG: join(project, config) });
  return readFolderRetentionMs(env) / DAY_MS;
}

function movedProject() {
  const [project, moved] = [folderWith(configs), join(folderWith(), "moved")];
  daysKeptBy(project, "long.yaml");
  renameSync(project, moved);
  return moved;
}

function projectWithOnlyRunNotes() {
  const earlier = folderWith(configs);
  const noteOf = (config) => JSON.stringify({ config: join(earlier, config), tools: "t" });
  return folderWith({
    "long.yaml": "retention: 1d",
    "short.yaml": "retention: 1d",
    ".tercet/unfinished/a": noteOf("short.yaml"),
    ".tercet/unfinished/b": noteOf("long.yaml"),
  });
}

test.each([
  ["a new project", () => folderWith(configs), "long.yaml", "long.yaml"],
  ["a moved project", movedProject, "short.yaml", "long.yaml"],
  ["a moved project", movedProject, "long.yaml", "short.yaml"],
  ["a folder that has only its runs' notes", projectWithOnlyRunNotes, "short.yaml", "short.yaml"],
])(
  "in %s, two commands keep the longest retention, wherever one overtakes the other (%#)",
  (_, make, first, second) => {
    hookFileOperations();
    let point = 0;
    for (let wasOvertaken = true; wasOvertaken; point++) {
      const project = make();
      const days = [];
      let operations = 0;
      hooks.beforeFileOperation = () => {
        if (operations++ === point) days.push(daysKeptBy(project, second));
      };
      try {
        days.push(daysKeptBy(project, first));
      } finally {
        hooks.beforeFileOperation = () => {};
      }
      wasOvertaken = days.length === 2;
      expect(days, `overtaken at operation ${point}`).toEqual(days.map(() => 365));
    }
    expect(point).toBeGreaterThan(3);
  },
);

test("a config file that stays behind still counts, though another has its place beside the moved data folder", () => {
  const [first, second] = ["365d", "1d"].map((retention) => folderWith({ "tercet.yaml": { retention } }));
  daysKeptBy(first, "tercet.yaml");
  renameSync(join(first, ".tercet"), join(second, ".tercet"));
  expect(daysKeptBy(second, "tercet.yaml")).toBe(365);
});

test("an earlier run's config that cannot be read keeps every run, until a stack starts with it", () => {
  const project = folderWith({ ...configs, "long.yaml": "retention: [365d", ".tercet/unfinished/a": "" });
  const long = join(project, "long.yaml");
  writeFileSync(join(project, ".tercet/unfinished/a"), JSON.stringify({ config: long, tools: "t" }));
  expect(daysKeptBy(project, "short.yaml")).toBe(Infinity);
  writeFileSync(long, configs["long.yaml"]);
  expect(daysKeptBy(project, "long.yaml")).toBe(365);
});

import { renameSync } from "node:fs";
import { join } from "node:path";
import { LEAST_RETENTION_VARIABLE } from "@tercet/config";
import { expect, test, vi } from "vitest";
import { folderWith } from "../../../../test/support/files.ts";
import { withRetentionOfFolder } from "./retentions.ts";

const hooks = vi.hoisted(() => ({ beforeFileOperation() {} }));
vi.mock("node:fs", async (importOriginal) => {
  const fs = await importOriginal();
  const hooked = ["readdirSync", "readFileSync", "renameSync", "rmSync", "writeFileSync"].map((name) => [
    name,
    (...args) => {
      hooks.beforeFileOperation();
      return fs[name](...args);
    },
  ]);
  return { ...fs, ...Object.fromEntries(hooked) };
});

const DAY_MS = 86_400_000;
const configs = { "long.yaml": "retention: 365d", "short.yaml": "retention: 1d" };

function daysKeptBy(project, config) {
  const env = withRetentionOfFolder(join(project, ".tercet"), { TERCET_CONFIG: join(project, config) });
  return Number(env[LEAST_RETENTION_VARIABLE]) / DAY_MS;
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

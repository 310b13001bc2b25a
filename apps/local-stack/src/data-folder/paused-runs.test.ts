import { closeSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { folderWith } from "../../../../test/support/files.ts";
import { listNotedRuns, readConfigPathOfRun, storeToolSettingsOfRun } from "./paused-runs.ts";

test.each([
  ["is marked as ended", "other", { status: "succeeded", ended_at: "2026-01-01T00:00:00Z" }, "old.yaml"],
  ["gets another config", "r", undefined, "new.yaml"],
])(
  "a command that is reading a run's note gets it whole, though the note %s",
  async (_, runId, run, config) => {
    const note = JSON.stringify({ config: "old.yaml", tools: "t" });
    const dataDir = folderWith({ "unfinished/r": note });
    const path = join(dataDir, "unfinished/r");
    const reader = openSync(path, "r");
    onTestFinished(() => closeSync(reader));

    const stackConfig = { config: { path: "new.yaml" }, tools: {} };
    await storeToolSettingsOfRun(dataDir, { runId, stackConfig, client: { show: async () => run } });
    expect(readFileSync(path, "utf8")).not.toBe(note);
    expect(readFileSync(reader, "utf8")).toBe(note);
    expect(readConfigPathOfRun(dataDir, "r")).toBe(config);
    expect(listNotedRuns(dataDir)).toContain(runId);
  },
);

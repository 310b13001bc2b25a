import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Client } from "@tercet/client";
import { findRetryObstacle, hashOf, InputError, Name, tryJson } from "@tercet/contracts";
import * as z from "zod";
import type { Setup } from "../../../cli/src/session/preflight.ts";
import { warn } from "../../../cli/src/terminal/output.ts";

// Any services on a folder's bus carry on all of its paused runs. So the folder notes which tools each
// unfinished run began with, lest a later command finish it with others.

const Note = z.object({ config: z.string().optional(), tools: z.string(), ended: z.boolean().optional() });

const notesIn = (dataDir: string) => join(dataDir, "unfinished");

function noteOn(dataDir: string, runId: string) {
  try {
    return Note.safeParse(tryJson(readFileSync(join(notesIn(dataDir), Name.parse(runId)), "utf8"))).data;
  } catch {
    return undefined;
  }
}

export function rememberedConfig(dataDir: string, runId: string): string | undefined {
  return noteOn(dataDir, runId)?.config;
}

/** Notes that this run goes on with this set-up. Refuses if that would change another run's tools. */
export async function adoptRun(
  dataDir: string,
  { runId, setup, client }: { runId: string | undefined; setup: Setup; client: Client },
) {
  const tools = hashOf(setup.tools);
  mkdirSync(notesIn(dataDir), { recursive: true });
  for (const other of readdirSync(notesIn(dataDir))) {
    const note = noteOn(dataDir, other);
    const run = note?.ended ? undefined : await client.show(other).catch(() => undefined);
    const status = run?.status;
    const path = join(notesIn(dataDir), other);
    // A retry will want the config too.
    if (run?.ended_at && !findRetryObstacle(run))
      writeFileSync(path, JSON.stringify({ ...note, ended: true }));
    else if (run?.ended_at) rmSync(path, { force: true });
    else if (!status || note?.tools === tools) continue;
    else if (other === runId)
      warn(`Run ${runId} began with other tool settings, and goes on with the present ones.`);
    else if (status === "running") {
      throw new InputError(
        `Run ${other} is paused here, and began with other tool settings (${note?.config ?? "no config file"}). ` +
          `Finish it with "tercet watch ${other}", end it with "tercet cancel ${other}", let "tercet up" carry it on with the present settings, ` +
          "or set TERCET_DATA_DIR to another folder.",
      );
    }
  }
  if (runId)
    writeFileSync(join(notesIn(dataDir), runId), JSON.stringify({ config: setup.config.path, tools }));
}

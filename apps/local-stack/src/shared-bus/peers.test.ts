import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith } from "../../../../test/support/files.ts";
import { registerOrchestrator, registerWorkers } from "./peers.ts";

test("workers may join a command that runs only an orchestrator, unless that has another config", async () => {
  const path = join(folderWith({ "tercet.yaml": {} }), "tercet.yaml");
  const peers = [];
  await registerOrchestrator({ sendPeerInfo: async (peer) => peers.push(peer) }, { TERCET_CONFIG: path });
  const joinWith = (config) =>
    registerWorkers(
      { peers, sendPeerInfo: async () => {} },
      { config, blueprints: [], schedules: [], providers: [], webhooks: [] },
      { lasting: false },
    );
  await expect(joinWith({ path })).resolves.toBeUndefined();
  await expect(joinWith({})).rejects.toThrow(`with other tools, blueprints or credentials (${path})`);
});

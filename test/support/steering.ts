import { join } from "node:path";
import { sectionOf } from "@tercet/scripted-model";
import { expect, vi } from "vitest";
import { openBank } from "./bank.ts";
import { folderWith } from "./files.ts";
import { callStep, SPEC } from "./script.ts";
import { useStack } from "./stack.ts";

export const carryOn = { answer: { question: "", carry_on: "It fits.", spec: SPEC, steps: [] } };
export const textsIn = (request, section) => sectionOf(request, section)?.map(({ text }) => text);
export const waitStep = (id, wait, more) => ({ id, description: `Wait at ${id}`, wait, ...more });

/** Lets a scripted model stop in the middle of a turn until the test lets it go on. */
export function gate() {
  const hooks = {};
  const [reached, opened] = ["arrive", "open"].map(
    (name) => new Promise((resolve) => (hooks[name] = resolve)),
  );
  const pass = () => {
    hooks.arrive();
    return opened;
  };
  return { reached, open: hooks.open, pass };
}

/** A stack with a bank and a workspace, for tests that send a run messages and signals. */
export function useSteeringStack() {
  const bank = openBank();
  const stack = useStack({
    env: { TERCET_LEASE_MS: "1000" },
    config: {
      mcpServers: { bank: bank.server, gated: bank.server },
      tools: { gated__pay: { approval: "always" } },
      workspace: {},
      blueprints: {
        default: { limits: { max_replans: 0 } },
        unchecked: { critic: { check_writes: false } },
        runbook: { plan: { steps: [callStep("pay", "gated__pay", { $from: "/input" })] } },
      },
    },
  });

  const paid = (order) => bank.payments(order).map(({ tool, amount }) => `${tool} ${amount}`);
  const until = (runId, holds) =>
    vi.waitFor(async () => {
      const run = await stack.client.show(runId);
      expect(holds(run)).toBeTruthy();
      return run;
    }, 15_000);
  const untilSleeping = (runId) => until(runId, ({ status }) => status === "sleeping");

  async function expectToReplay(runId) {
    const file = join(
      folderWith({ "run.json": JSON.stringify(await stack.client.record(runId)) }),
      "run.json",
    );
    const replay = await stack.cli(["replay", file, "--json"]);
    expect(replay.stdout).toMatch(/"differences": \[\]/);
    expect(replay.code).toBe(0);
  }

  return { stack, bank, paid, until, untilSleeping, expectToReplay };
}

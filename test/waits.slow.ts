import { sectionOf } from "@tercet/scripted-model";
import { describe, expect, test, vi } from "vitest";
import { callStep, draftStep, goalOf, planOf } from "./support/script.ts";
import { useSteeringStack, waitStep } from "./support/steering.ts";

const { stack, paid, untilSleeping, expectToReplay } = useSteeringStack();

describe("a wait", () => {
  test("is no request, holds no worker, and outlasts a killed orchestrator", async () => {
    const runId = await stack.client.submit(
      goalOf(
        waitStep("scan", { signal: "scanned", timeout: "7d" }),
        waitStep("pause", { for: "1s" }),
        callStep("pay", "bank__pay", { order: { $from: "/steps/scan/order" }, amount: 3 }),
      ),
    );
    await untilSleeping(runId);
    await vi.waitFor(async () =>
      expect(await stack.client.status()).toMatchObject({
        open_waits: 1,
        open_requests: 0,
        roles: { executor: { queued: 0, in_hand: 0 } },
      }),
    );
    expect((await stack.cli(["show", runId])).stdout).toMatch(
      /Step scan waits for the signal scanned, until .* tercet signal/,
    );
    expect((await stack.cli(["signal", runId, "scaned"])).stderr).toContain("Its steps wait for: scanned");
    expect((await stack.cli(["signal", runId, "scanned", "--data", "{order"])).stderr).toContain(
      "it is not JSON",
    );
    await stack.client.signal(runId, "scanned", { data: { order: "scan" } });
    for (const running of stack.processes.filter(({ service }) => service === "orchestrator"))
      await running.stop("SIGKILL");
    await stack.serve("orchestrator");

    const run = await stack.client.wait(runId);
    expect([run.status, paid("scan")]).toEqual(["succeeded", ["pay 3"]]);
    expect(run.usage.working_time_ms).toBeLessThan(
      Date.parse(run.ended_at) - Date.parse(run.started_at) - 900,
    );
    await vi.waitFor(async () => expect((await stack.client.status()).open_waits).toBe(0));
    await expectToReplay(runId);
  });

  test("that the planner writes runs out, and the next step and its critic are told so", async () => {
    stack.script({
      planner: () =>
        planOf(
          draftStep("w", { wait: "50ms", wait_for_signal: "scan" }),
          draftStep("a", { depends_on: ["w"] }),
        ),
    });
    expect((await stack.run("Wait for the scan")).status).toBe("succeeded");
    for (const asker of ["executor", "critic"])
      expect(sectionOf(stack.requestsTo(asker)[0], "dependencies")).toEqual([
        { step_id: "w", output: { timed_out: true }, waited_for: { signal: "scan", timeout: "50ms" } },
      ]);
  });
});

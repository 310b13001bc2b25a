import { sleep } from "@tercet/base";
import { expect, onTestFinished, test } from "vitest";
import { goalOf, modelStep } from "../support/script.ts";
import { startStack } from "../support/stack.ts";

// A benchmark: it prints times, and asserts only that the work is finished.

const SAMPLES = 5;
const LEASE_MS = 15_000;

test("how soon work resumes when its worker is lost", async () => {
  const stack = await startStack();
  onTestFinished(() => stack.stop());

  /** From the signal until another executor sends the step to the model. */
  async function measure(signal, { busy, sample }) {
    const victim = stack.latest("executor");
    const submit = () => stack.client.submit(goalOf(modelStep("a")));
    stack.script({ executor: () => new Promise(() => {}) });
    const held = busy && (await submit());
    await expect.poll(() => stack.requestsTo("executor")).toHaveLength(busy ? 1 : 0);
    await stack.serve("executor");
    // The lease is renewed every third of its length, so the samples are spread over that time.
    if (signal === "SIGKILL") await sleep((sample / SAMPLES) * (LEASE_MS / 3));

    let resumedAt = 0;
    stack.script({
      executor() {
        resumedAt = performance.now();
      },
    });
    const signalledAt = performance.now();
    victim.child.kill(signal);
    const runIds = held ? [held] : await Promise.all([submit(), submit(), submit()]);
    for (const runId of runIds) expect((await stack.client.wait(runId)).status).toBe("succeeded");
    await victim.done;
    return Math.round(resumedAt - signalledAt);
  }

  const cases = {
    "SIGKILL, in a model call": ["SIGKILL", true],
    "SIGTERM, in a model call": ["SIGTERM", true],
    "SIGTERM, idle, as three goals arrive": ["SIGTERM", false],
  };
  for (const [name, [signal, busy]] of Object.entries(cases)) {
    const times = [];
    for (let sample = 0; sample < SAMPLES; sample++) times.push(await measure(signal, { busy, sample }));
    console.log(`${name}: ${times.sort((a, b) => a - b).join(", ")} ms`);
  }
});

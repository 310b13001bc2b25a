import { expect, test } from "vitest";
import { RunGate } from "./run-gate.ts";

test("two tries to admit one run at the same time leave no place behind", async () => {
  const gate = new RunGate({}, []);
  const tryToAdmit = () =>
    gate.withTurn("r", { priority: "normal", kind: "k", has_begun: false }, async () => {});
  await Promise.all([tryToAdmit(), tryToAdmit()]);
  expect(gate.working.places).toEqual([]);
});

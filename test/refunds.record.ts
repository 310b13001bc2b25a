import { expect, test } from "vitest";
import { inRepository } from "./support/files.ts";
import { refundGoal, startRefunds } from "./support/refunds.ts";

test("records the refund runs that replay.test.ts holds every later version to", async () => {
  const shop = await startRefunds();
  for (const name of ["clean", "messy", "batch"]) {
    expect((await shop.run({ ...refundGoal(name), run_id: name })).status).toBe("succeeded");
    expect(
      (await shop.cli(["replay", name, "--save", inRepository(`test/fixtures/${name}.json.gz`)])).code,
    ).toBe(0);
  }
});

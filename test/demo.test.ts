import { readdirSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { folderWith } from "./support/files.ts";
import { tercet } from "./support/processes.ts";
import { startProxy } from "./support/proxy.ts";

test("the demo shows accept, retry, escalate and a stopped write, says that it is scripted, and leaves nothing", async () => {
  const folder = folderWith();
  // This proxy refuses every request.
  const proxy = await startProxy();
  onTestFinished(proxy.close);
  const env = { ...proxy.env, TMPDIR: folder, NATS_URL: "not an address", TERCET_CONFIG: "missing.yaml" };
  const { code, stdout, stderr } = await tercet(["demo"], { cwd: folder, env });
  expect(stderr).toMatch(/scripted.*^accept .*^retry .*^escalate .*^replan /ms);
  expect(stderr.match(/^stopped .*/gm)).toEqual([
    expect.stringMatching(
      /shop__send_refund .*"amount_usd":129}: The customer paid \$109.00, after a \$20.00 coupon/,
    ),
  ]);
  expect(stderr).toMatch(/^stopped .*"amount_usd":109}\n +│ Pays \$109.00 back to the customer of B-2003/ms);
  expect(stderr).not.toMatch(/^request .*"amount_usd":129/m);
  expect(stderr).toContain("The shop's outbox has 1 refund from this run: $109.00 for B-2003.");
  const batch = stderr.slice(stderr.indexOf("Forty refunds"));
  expect(batch.match(/^request +q\d+/gm)).toHaveLength(3);
  expect(batch).toMatch(/^request +send: \d+ more like that/m);
  expect(batch).toMatch(/^escalate +send-17: The bank has charged back K-3017/m);
  expect(stdout).toContain("B-2002 Keyboard, $89.00: flagged, charged back");
  expect(stdout).toContain("39 orders refunded");
  expect(code).toBe(0);
  expect(proxy.requests).toEqual([]);
  expect(readdirSync(folder)).toEqual([]);
});

test("the live demo asks for a key first", async () => {
  expect(await tercet(["demo", "--live"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("ANTHROPIC_API_KEY"),
  });
});

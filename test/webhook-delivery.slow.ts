import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { Webhook } from "standardwebhooks";
import { afterAll, expect, test } from "vitest";
import { freePort, listen } from "./support/files.ts";
import { startProxy } from "./support/proxy.ts";
import { callStep, goalOf } from "./support/script.ts";
import { useStack } from "./support/stack.ts";

const BASE64 = Buffer.from("a key of thirty-two bytes, \xff\xfe\xfd!!", "latin1").toString("base64");
const SECRETS = {
  prefixed: `whsec_${BASE64}`,
  bare: BASE64,
  unpadded: `whsec_${BASE64.replace(/=+$/, "")}`,
  hex: "9f86d081884c7d659a2feaa0c55ad015",
};

const received = new Map();
const receiver = createServer(async (request, response) => {
  received.set(request.url.slice(1), [await text(request), request.headers]);
  response.end();
});
const port = await listen(receiver);
const proxy = await startProxy({ hosts: { "hooks.example.test": port } });
afterAll(() => {
  proxy.close();
  receiver.close();
});

const closedPort = await freePort();
const stack = useStack({
  env: proxy.env,
  config: {
    webhooks: {
      ...Object.fromEntries(
        Object.entries(SECRETS).map(([name, secret]) => [
          name,
          { url: `http://127.0.0.1:${port}/${name}`, secret },
        ]),
      ),
      proxied: { url: "https://hooks.example.test/proxied", secret: BASE64 },
      wrapped: {
        url: `http://127.0.0.1:${port}/wrapped`,
        secret: `whsec_${BASE64.replace(/.{20}/g, "$&\n")}\n`,
      },
      from_file: { url: `http://127.0.0.1:${port}/from_file`, secret: `${BASE64}\n` },
      down: { url: `http://127.0.0.1:${closedPort}/a-secret-path`, secret: BASE64 },
    },
  },
});

test("notices pass the official library's check, directly and through a proxy", async () => {
  const { run_id } = await stack.run(goalOf(callStep("look", "ledger__look", { key: "k" })));
  await expect.poll(() => received.size).toBe(Object.keys(SECRETS).length + 3);
  for (const [name, secret] of Object.entries({
    ...SECRETS,
    proxied: BASE64,
    wrapped: BASE64,
    from_file: BASE64,
  }))
    expect(new Webhook(secret).verify(...received.get(name)), name).toMatchObject({ data: { run_id } });
  expect(proxy.requests).toEqual(["CONNECT hooks.example.test:443 200"]);

  expect(new Webhook(SECRETS.hex, { format: "raw" }).verify(...received.get("hex")).type).toBe("run_ended");
  expect(received.get("prefixed")[1]["webhook-signature"]).not.toContain(" ");
});

test("a receiver that cannot be reached is named with the cause, and without its path", async () => {
  await stack.run(goalOf(callStep("look", "ledger__look", { key: "k" })));
  const log = () => stack.latest("orchestrator").stdout;
  await expect
    .poll(log)
    .toMatch(`The webhook down was not told: 127.0.0.1:${closedPort} could not be reached`);
  expect(log()).not.toContain("a-secret-path");
});

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { describe, expect, onTestFinished, test } from "vitest";
import { listen } from "./support/files.ts";
import { makeKeys } from "./support/keys.ts";
import { startNatsProcess } from "./support/nats.ts";
import { tercet } from "./support/processes.ts";
import { startStack } from "./support/stack.ts";

test("a command and a service both refuse an old server, and say how to upgrade it", async () => {
  const old = createServer((socket) => {
    socket.write(
      `INFO ${JSON.stringify({ version: "2.9.10", proto: 1, headers: true, max_payload: 1024 })}\r\n`,
    );
    socket
      .on("data", (data) => String(data).includes("PING") && socket.write("PONG\r\n"))
      .on("error", () => {});
  });
  onTestFinished(() => void old.close());
  const env = { NATS_URL: `127.0.0.1:${await listen(old)}` };
  for (const args of [["list"], ["serve", "critic"]]) {
    expect(await tercet(args, { env })).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(
        /version 2\.9\.10, and Tercet needs 2\.10\.27 or later.*same config and store/,
      ),
    });
  }
});

const lacksFlag = /v2\.1[0-3]\./.test(execFileSync(process.env.TERCET_NATS_SERVER, ["--version"]));

describe.skipIf(lacksFlag)("with the server's new acknowledgement subjects", () => {
  async function stackWith(changeAccounts = (text) => text) {
    const keys = makeKeys({ serverConfig: "feature_flags { js_ack_fc_v2: true }" });
    writeFileSync(keys.accounts, changeAccounts(readFileSync(keys.accounts, "utf8")));
    const nats = { ...(await startNatsProcess({ args: keys.args })), keys };
    const stack = await startStack({ nats });
    onTestFinished(() => stack.stop().then(nats.stop));
    return stack;
  }

  test("every role's key acknowledges its work", async () => {
    const stack = await stackWith();
    expect((await stack.run("Go")).status).toBe("succeeded");
    const idle = { queued: 0, in_hand: 0 };
    await expect
      .poll(async () => (await stack.client.status()).roles)
      .toMatchObject({ orchestrator: idle, planner: idle, executor: idle, critic: idle });
  });

  test("an acknowledgement that an outdated key may not send is logged", async () => {
    const stack = await stackWith((text) => text.replaceAll("$JS.ACK.*.*.", "$JS.ACK.no.such."));
    await stack.client.submit("Go");
    // The orchestrator may answer whatever it is sent, and so needs no right to its first acknowledgement.
    await stack.latest("planner").printed("NATS denied an acknowledgement");
  });
});

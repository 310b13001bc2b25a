import { Duplex, Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { connect } from "node:tls";
import { expect, test } from "vitest";
import { afterCheckingTlsName } from "./tls-name.ts";

const greetingOf = (options) =>
  new Promise((write) => connect({ ...options, socket: new Duplex({ read() {}, write }) }));

async function namesCheckedIn(bytes) {
  const names = [];
  const chunks = Readable.from([bytes.subarray(0, 3), bytes.subarray(3, 40), bytes.subarray(40)]);
  expect(await buffer(afterCheckingTlsName(chunks, (name) => names.push(name)))).toEqual(bytes);
  return names;
}

test.each(["TLSv1.2", "TLSv1.3"])("the name in a %s greeting is read from its pieces", async (maxVersion) => {
  expect(await namesCheckedIn(await greetingOf({ maxVersion, servername: "A.test" }))).toEqual(["a.test"]);
  expect(await namesCheckedIn(await greetingOf({ maxVersion }))).toEqual([undefined]);
});

test("a greeting that is damaged or cut short has no name, and other protocols are not checked", async () => {
  const greeting = await greetingOf({ servername: "a.test" });
  const cutShort = Buffer.from(greeting.subarray(0, 55));
  cutShort.writeUInt16BE(50, 3);
  expect(await namesCheckedIn(cutShort)).toEqual([undefined]);
  expect(await namesCheckedIn(Buffer.from(greeting).fill(0xff, 9))).toEqual([undefined]);
  expect(await namesCheckedIn(Buffer.from("SSH-2.0-any\r\n"))).toEqual([]);
});

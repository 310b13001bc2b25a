import { Duplex } from "node:stream";
import { TLSSocket } from "node:tls";

const TLS_HANDSHAKE = 0x16;

/**
 * Passes a tunnel's bytes on, once `checkName` has accepted the server's name in a TLS greeting. Registries
 * share their addresses with thousands of other sites, among which that name chooses. Nothing is decrypted.
 */
export async function* afterCheckingTlsName(
  chunks: AsyncIterable<Buffer>,
  checkName: (name: string | undefined) => void,
): AsyncIterable<Buffer> {
  let greeting: Buffer | undefined = Buffer.alloc(0);
  for await (const chunk of chunks) {
    if (!greeting) {
      yield chunk;
      continue;
    }
    greeting = Buffer.concat([greeting, chunk]);
    if (greeting[0] === TLS_HANDSHAKE) {
      if (!holdsWholeRecord(greeting)) continue;
      checkName(holdsWholeGreeting(greeting) ? await readServerName(greeting) : undefined);
    }
    yield greeting;
    greeting = undefined;
  }
}

const holdsWholeRecord = (bytes: Buffer) => bytes.length >= 5 && bytes.length >= 5 + bytes.readUInt16BE(3);

/** Clients send their greeting as one record. With less than all of it, OpenSSL would wait for the rest. */
const holdsWholeGreeting = (record: Buffer) =>
  record.length >= 9 && record.readUInt16BE(3) >= 4 + record.readUIntBE(6, 3);

/**
 * Has OpenSSL parse the greeting, as the server of a handshake that goes no further. It asks about the name
 * before it answers or fails, so either of those means that there was no name.
 */
function readServerName(greeting: Buffer): Promise<string | undefined> {
  return new Promise((resolve) => {
    const finish = (name?: string) => {
      resolve(name?.toLowerCase());
      setImmediate(() => wire.destroy());
    };
    const wire = new Duplex({ read() {}, write: () => finish() });
    const server = new TLSSocket(wire, { isServer: true, SNICallback: finish });
    for (const event of ["error", "close"]) server.on(event, () => finish());
    wire.push(greeting);
  });
}

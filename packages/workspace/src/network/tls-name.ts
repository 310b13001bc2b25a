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
      checkName(await readServerName(greeting));
    }
    yield greeting;
    greeting = undefined;
  }
}

const holdsWholeRecord = (bytes: Buffer) => bytes.length >= 5 && bytes.length >= 5 + bytes.readUInt16BE(3);

/** Has OpenSSL parse the greeting, as the server of a handshake that goes no further. */
function readServerName(greeting: Buffer): Promise<string | undefined> {
  const wire = new Duplex({ read() {}, write: (_chunk, _encoding, done) => done() });
  return new Promise<string | undefined>((resolve) => {
    const server = new TLSSocket(wire, {
      isServer: true,
      SNICallback: (name) => resolve(name.toLowerCase()),
    });
    for (const event of ["error", "end", "close"]) server.on(event, () => resolve(undefined));
    server.resume();
    wire.push(greeting);
    wire.push(null);
  }).finally(() => wire.destroy());
}

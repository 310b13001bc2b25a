import { connect, createServer } from "node:net";
import { listen } from "./files.ts";

/** One direction of a connection. Like TCP, it loses nothing and keeps its order: what is held up arrives late. */
class Lane {
  #chunks = [];
  #timer;

  constructor(to, conditionOf) {
    Object.assign(this, { to, conditionOf });
  }

  /** `null` is the end of the connection. */
  push(chunk) {
    this.#chunks.push({ chunk, sentAt: performance.now() });
    this.flush();
  }

  flush() {
    clearTimeout(this.#timer);
    while (this.#chunks.length > 0) {
      const waitMs = this.#chunks[0].sentAt + this.conditionOf() - performance.now();
      if (waitMs === Infinity) return;
      if (waitMs > 0) {
        this.#timer = setTimeout(() => this.flush(), waitMs);
        return;
      }
      const { chunk } = this.#chunks.shift();
      if (chunk) this.to.write(chunk);
      else this.to.end();
    }
  }
}

/** Machines that reach each other only through loopback proxies, whose links can be cut or slowed in either direction. */
export class Network {
  /** How many writes met a link that was not sound. It shows that the faults were in the traffic's way. */
  heldUp = 0;
  #faults = new Set();
  #lanes = new Set();
  #servers = [];

  /** Resolves to the address at which the machine `from` reaches a port of the machine `to`. */
  async link(from, to, port, nearPort = 0) {
    const server = createServer({ noDelay: true }, (near) => {
      const far = connect({ host: "127.0.0.1", port, noDelay: true });
      this.#carry(near, far, [from, to]);
      this.#carry(far, near, [to, from]);
    });
    this.#servers.push(server);
    return `127.0.0.1:${await listen(server, nearPort)}`;
  }

  /** An address at which nobody can be reached. */
  async deadEnd() {
    const server = createServer((socket) => socket.destroy());
    this.#servers.push(server);
    return `127.0.0.1:${await listen(server)}`;
  }

  /** Delays all that goes from some machines to others, or with no delay given stops it. Gives a function that mends the links. */
  disturb(senders, receivers, delayMs = Infinity) {
    const fault = { senders, receivers, delayMs };
    this.#faults.add(fault);
    return () => {
      this.#faults.delete(fault);
      for (const lane of this.#lanes) lane.flush();
    };
  }

  close() {
    for (const server of this.#servers) server.close();
    for (const lane of this.#lanes) lane.to.destroy();
  }

  #carry(source, sink, [from, to]) {
    const applies = ({ senders, receivers }) => senders.includes(from) && receivers.includes(to);
    const delayMs = () => Math.max(0, ...[...this.#faults].filter(applies).map((fault) => fault.delayMs));
    const lane = new Lane(sink, delayMs);
    this.#lanes.add(lane);
    sink.on("close", () => this.#lanes.delete(lane));
    source.on("error", () => {}).on("close", () => lane.push(null));
    source.on("data", (chunk) => {
      if (delayMs() > 0) this.heldUp++;
      lane.push(chunk);
    });
  }
}

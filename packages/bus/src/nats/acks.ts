import { type Msg, nanos } from "nats";
import type { Delivery } from "../transport.ts";
import type { NatsLink } from "./link.ts";
import { headersIn } from "./streams.ts";

// The client offers these only on messages from its own `fetch`, which pull.ts cannot use. Both the reply subject's
// form and the bodies are part of JetStream's public protocol.

/** A pulled message's reply subject says which stored message it is, and how often it has been delivered. */
export function deliveryInfoOf({ reply = "" }: Msg) {
  const tokens = reply.split(".");
  // After `$JS.ACK` come the stream and the consumer. The longer form has a domain and an account hash before them.
  const [deliveries, sequence, _consumerSequence, storedAtNs] = tokens.slice(tokens.length === 9 ? 4 : 6);
  return {
    deliveries: Number(deliveries),
    sequence: Number(sequence),
    stored_at_ms: Math.floor(Number(storedAtNs) / 1e6),
  };
}

/** The replies that a worker can give to a pulled message. */
export const ACK_BODIES = {
  inProgress: "+WPI",
  ack: "+ACK",
  nak: (delayMs: number) => (delayMs > 0 ? `-NAK ${JSON.stringify({ delay: nanos(delayMs) })}` : "-NAK"),
};

/** Its subject is whole, as it is on the wire. */
export function deliveryOf(link: NatsLink, message: Msg, leaseMs: number): Delivery {
  const reply = (body: string) => link.respond(message, body);
  return {
    ...deliveryInfoOf(message),
    subject: message.subject,
    headers: headersIn(String(message.headers ?? "")),
    body: message.data,
    lease_ms: leaseMs,
    extend: () => reply(ACK_BODIES.inProgress),
    acknowledge: () => reply(ACK_BODIES.ack),
    handBack: (delayMs) => reply(ACK_BODIES.nak(delayMs)),
  };
}

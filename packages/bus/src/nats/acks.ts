import { type Msg, nanos } from "nats";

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

import { expect, test } from "vitest";
import { deliveryInfoOf } from "./acks.ts";

test.each([
  ["the short form", "$JS.ACK.stream.consumer.2.41.7.1800000000123456789.0"],
  ["the form with a domain", "$JS.ACK._.HASH.stream.consumer.2.41.7.1800000000123456789.0"],
  ["that form with a further token", "$JS.ACK.hub.HASH.stream.consumer.2.41.7.1800000000123456789.0.x"],
])("a delivery is read from %s of its reply subject", (_name, reply) => {
  expect(deliveryInfoOf({ reply })).toEqual({ deliveries: 2, sequence: 41, stored_at_ms: 1_800_000_000_123 });
});

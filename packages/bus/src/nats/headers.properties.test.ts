import fc from "fast-check";
import { headers } from "nats";
import { expect, test } from "vitest";
import { damaged } from "../../../../test/support/arbitraries.ts";
import { headersIn } from "./streams.ts";

const name = fc.oneof(
  fc.stringMatching(/^[!-9;-~]{1,12}$/),
  fc.constantFrom("__proto__", "constructor", "Constructor", "toString", "Nats-Msg-Id", "nats-msg-id"),
);
const fields = fc.array(fc.tuple(name, fc.stringMatching(/^[ -~é]*$/)), { maxLength: 6 });
const blockOf = (given) => `NATS/1.0\r\n${given.map(([key, value]) => `${key}: ${value}\r\n`).join("")}\r\n`;

test("every header is read under its name in lower case, and of two the first stands", () => {
  fc.assert(
    fc.property(fields, (given) => {
      const firsts = new Map(given.toReversed().map(([key, value]) => [key.toLowerCase(), value.trim()]));
      expect(new Map(Object.entries(headersIn(blockOf(given))))).toEqual(firsts);
    }),
  );
});

test("what the NATS client writes is read back", () => {
  fc.assert(
    fc.property(name, fc.stringMatching(/^[!-~]([ -~]*[!-~])?$/), (key, value) => {
      const written = headers();
      written.set(key, value);
      expect(Object.entries(headersIn(String(written)))).toEqual([[key.toLowerCase(), value]]);
    }),
  );
});

test("a damaged block gives only text that stands in it, and that can be stored as JSON", () => {
  fc.assert(
    fc.property(damaged(fields.map(blockOf), ["\r", "\n", "\r\n", ":", " 503", "\0", "\t"]), (block) => {
      const found = Object.entries(headersIn(block));
      expect(Object.entries(JSON.parse(JSON.stringify(headersIn(block))))).toEqual(found);
      for (const [key, value] of found) {
        expect(key).toMatch(/^[^:]+$/);
        expect(block).toContain(value);
        expect(value).not.toContain("\r\n");
      }
    }),
  );
});

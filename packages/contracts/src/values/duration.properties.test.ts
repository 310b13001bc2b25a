import { timeAfter } from "@tercet/base";
import fc from "fast-check";
import { expect, test } from "vitest";
import { anyJson, damaged } from "../../../../test/support/arbitraries.ts";
import { Duration, Milliseconds } from "./duration.ts";

const UNITS = { ms: 1n, s: 1_000n, m: 60_000n, h: 3_600_000n, d: 86_400_000n };
const LONGEST_MS = 36_500 * 86_400_000;
const START = "2030-01-01T00:00:00.000Z";

const written = fc
  .tuple(fc.nat(50_000), fc.nat(999), fc.constantFrom("", " "), fc.constantFrom(...Object.keys(UNITS)))
  .map(([whole, thousandths, space, unit]) => ({
    text: `${whole}${thousandths ? `.${String(thousandths).padStart(3, "0")}` : ""}${space}${unit}`,
    ms: Number((BigInt(whole * 1_000 + thousandths) * UNITS[unit] + 500n) / 1_000n),
  }));

test("a duration is its amount times its unit, to the nearest millisecond, if that is within the limits", () => {
  fc.assert(
    fc.property(written, ({ text, ms }) => {
      expect(Milliseconds.safeParse(text).data).toBe(ms > 0 && ms <= LONGEST_MS ? ms : undefined);
    }),
  );
});

test("anything else is refused with one reason, or is a duration that can be added to a time", () => {
  const pieces = ["-", "+", ".", ",", "e9", "9".repeat(400), "\n", "\u00a0", "٣", "M", "ms", "0", "Infinity"];
  const texts = written.map(({ text }) => text);
  fc.assert(
    fc.property(fc.oneof(damaged(texts, pieces), anyJson), (given) => {
      const { data, error } = Duration.safeParse(given);
      if (error) return void expect(error.issues).toHaveLength(1);
      expect(data).toMatch(/^[0-9.]+ ?[a-z]+$/);
      const later = Date.parse(timeAfter(START, data)) - Date.parse(START);
      expect([later > 0, later]).toEqual([true, Milliseconds.parse(given)]);
    }),
  );
});

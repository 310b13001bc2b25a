import fc from "fast-check";
import { expect, test } from "vitest";
import { createToolNamer } from "./naming.ts";

test("a name that needs no change is kept, though another would become it", () => {
  const all = ["a.b", "a_b", "c.d"].map((tool) => ({ server: "s", tool }));
  expect(all.map(createToolNamer(all))).toEqual([
    expect.stringMatching(/^s__a_b_\w{6}$/),
    "s__a_b",
    "s__c_d",
  ]);
});

test("any tools get names that the API takes, all different, whatever their order", () => {
  const tool = fc.string({
    unit: fc.constantFrom("a", "_", ".", "é", "b__", "x".repeat(40)),
    minLength: 1,
    maxLength: 4,
  });
  const origins = fc.uniqueArray(fc.record({ server: fc.constantFrom("s", "s__b", "s_"), tool }), {
    selector: JSON.stringify,
    maxLength: 30,
  });
  fc.assert(
    fc.property(origins, (all) => {
      const names = all.map(createToolNamer(all));
      expect(names.filter((name) => !/^[\w-]{1,64}$/.test(name))).toEqual([]);
      expect(new Set(names).size).toBe(all.length);
      expect(all.map(createToolNamer(all.toReversed()))).toEqual(names);
    }),
  );
});

import { compileInputSchema, compileSchema, compileToolSchema } from "@tercet/matching";
import { checkGoal, decodeGoal } from "@tercet/run";
import fc from "fast-check";
import { expect, test } from "vitest";
import { findReasonToAskApproval } from "../../../../services/executor/src/approval-rules.ts";
import { ExactNumber, parseExactly } from "./exact-numbers.ts";
import { canonicalJson } from "./json.ts";

const ID = new ExactNumber("1234567890123456789");

test.each(["1234567890123456789", "-9007199254740993", "0.123456789012345678901", "1e400", "1E-400"])(
  "%s keeps its digits",
  (digits) => {
    expect(parseExactly(digits)).toEqual(new ExactNumber(digits));
    const text = `{"__proto__":[${digits}],"text":"€ ${digits}"}`;
    expect(canonicalJson(parseExactly(text))).toBe(text);
  },
);

test("every other number stays an ordinary one, beside a long one too", () => {
  const text = `[9007199254740991, 0.30000000000000004, 1.10, 1e3, 5e-324, 100.000000000000000000, ${ID}]`;
  expect(parseExactly(text)).toEqual([9007199254740991, 0.30000000000000004, 1.1, 1000, 5e-324, 100, ID]);
});

test("any JSON with any whole number in it is written as it was read", () => {
  const json = fc.jsonValue({ stringUnit: "grapheme" }).map((value) => JSON.stringify(value));
  const barelyTooLong = fc.bigInt({ min: 2n ** 53n, max: 10n ** 16n });
  fc.assert(
    fc.property(json, fc.oneof(fc.bigInt(), barelyTooLong), json, (before, number, after) => {
      const text = `[${before},${number},${after}]`;
      expect(JSON.stringify(parseExactly(text))).toBe(text);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test.each(["é", "Зусе", "笔", "👩‍🔬", '\\"', "\\\\"])(
  "a long number is written whole after any amount of %s",
  (letter) => {
    for (let count = 0; count < 200; count++) {
      const text = `["${letter.repeat(count)}",${ID},"${letter} ${ID}",9007199254740993,1e400]`;
      expect(JSON.stringify(parseExactly(text))).toBe(text);
    }
  },
);

test("a long number is no excuse for what is not JSON", () => {
  expect(() => parseExactly(`{ ${ID}: 1 }`)).toThrow(SyntaxError);
  expect(() => parseExactly(`[0${ID}, ${ID}]`)).toThrow(SyntaxError);
});

test("nothing but a number can be made one", () => {
  expect(() => new ExactNumber('1,"admin":true')).toThrow("is not a number");
});

test("a gate compares all the digits", () => {
  const asks = (condition, digits) =>
    findReasonToAskApproval({ n: condition }, { n: new ExactNumber(digits) });
  expect(asks({ above: 100 }, "100.00000000000000000001")).toBe("n is above 100");
  expect(asks({ above: 100 }, "99.99999999999999999999")).toBeUndefined();
  expect(asks({ below: 0 }, "-1e-400")).toBe("n is below 0");
  expect(asks({ one_of: [ID.digits] }, ID.digits)).toBe(`n is ${ID}`);
  expect(asks({ one_of: [ID.digits] }, "1234567890123456788")).toBeUndefined();
});

test("a schema takes a long number for a number, and filling in defaults leaves it whole", () => {
  const id = { type: "integer", maximum: new ExactNumber("9223372036854775807") };
  const schema = { type: "object", properties: { id, kind: { default: "order" } } };
  expect(compileToolSchema(schema)({ id: ID })).toBeUndefined();
  expect(compileSchema({ type: "object" })(ID)).toContain("must be object");
  expect(compileInputSchema(schema)({ id: ID }).value).toEqual({ id: ID, kind: "order" });
  expect(compileInputSchema({ properties: { id: { default: ID } } })({}).problems[0]).toContain("rounded");
});

test("a limit that was printed with 17 digits is an ordinary number", () => {
  const { value } = decodeGoal(Buffer.from('{"goal":"Go","limits":{"max_cost_usd":0.10000000000000001}}'));
  expect(checkGoal(value).value.limits).toEqual({ max_cost_usd: 0.1 });
});

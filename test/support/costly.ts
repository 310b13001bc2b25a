/** Schemas and patterns that are small to write, and would be very costly to check without limits. */

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

const named = (count, schema) => Object.fromEntries(times(count, (index) => [`p${index}`, schema]));

/** Written out, it has `width` squared properties. */
export const wideSchema = (width) => ({
  $defs: { row: { type: "object", properties: named(width, { type: "string" }) } },
  type: "object",
  properties: named(width, { $ref: "#/$defs/row" }),
});

/** Holds one value against `leaf` two to the power of `levels` times. */
export function doublingSchema(levels, leaf = { type: "string" }) {
  const level = (index) => ({ $ref: `#/$defs/level${index}` });
  const $defs = Object.fromEntries(
    times(levels + 1, (index) => [
      `level${index}`,
      index === levels ? leaf : { allOf: [level(index + 1), level(index + 1)] },
    ]),
  );
  return { $defs, ...level(0) };
}

/** It doubles with each level of the value, so nothing can be told from the schema alone. */
export const doublingWithDepth = (self = "#") => ({
  allOf: [{ items: { $ref: self } }, { items: { $ref: self } }],
});

export const nestedLists = (depth) => JSON.parse(`${"[".repeat(depth)}${"]".repeat(depth)}`);

/** Every binary number in turn, so that a pattern such as `0[01]{200}x` never meets the same state twice. */
export const unrepeatingText = (numbers) => times(numbers, (index) => index.toString(2)).join("");

/** On such a text, thousands of its parts are under way at each character. */
export const COSTLY_PATTERN = `0${"[01]{900}".repeat(9)}x`;

import fc from "fast-check";

/** Names that mean something to JavaScript, to a pointer or to Tercet. */
export const awkwardName = fc.constantFrom(
  ...["__proto__", "constructor", "toString", "valueOf", "hasOwnProperty", "length"],
  ...["$from", "", "0", "01", "-", "~", "~0", "~1", "/", "a/b", "a", "b", "é"],
);

export const anyText = fc.oneof(fc.string(), fc.string({ unit: "grapheme" }), awkwardName);

/** As a JSON parser gives it, so that `__proto__` is a key like any other. */
export const anyJson = fc
  .letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.oneof(fc.constantFrom(null, true, false, 0.5), fc.integer(), anyText),
      fc.array(tie("value"), { maxLength: 3 }),
      fc.array(fc.tuple(anyText, tie("value")), { maxLength: 3 }).map(Object.fromEntries),
    ),
  }))
  .value.map((value) => JSON.parse(JSON.stringify(value)));

/** A text with a few parts cut out, repeated, or replaced by one of these pieces of its syntax. */
export function damaged(texts, pieces) {
  const edit = fc.record({
    at: fc.nat(),
    length: fc.nat(6),
    put: fc.option(fc.oneof(fc.constantFrom("", ...pieces), anyText), { freq: 4 }),
  });
  return fc.tuple(texts, fc.array(edit, { minLength: 1, maxLength: 3 })).map(([text, edits]) =>
    edits.reduce((sofar, { at, length, put }) => {
      const start = at % (sofar.length + 1);
      const cut = sofar.slice(start, start + length);
      return sofar.slice(0, start) + (put ?? cut + cut) + sofar.slice(start + length);
    }, text),
  );
}

/** What a function returns, or what it throws. */
export function outcomeOf(act) {
  try {
    return { value: act() };
  } catch (error) {
    return { error };
  }
}

import fc from "fast-check";
import picomatch from "picomatch";
import { RE2JS, RE2Set } from "re2js";
import { expect, test } from "vitest";
import { outcomeOf } from "../../../../test/support/arbitraries.ts";
import { WorkBudget } from "../work-budget.ts";
import { compileGlob } from "./globs.ts";
import { sizeOfPattern } from "./pattern-size.ts";
import { PatternWalk } from "./pattern-walk.ts";
import { compilePattern } from "./patterns.ts";

const madeOf = (pieces, maxLength) =>
  fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength }).map((chosen) => chosen.join(""));

const pattern = madeOf(
  [
    ...[
      "a",
      "b",
      "é",
      ".",
      "^",
      "$",
      "\\b",
      "\\d",
      "\\pL",
      "\\x{61}",
      "\\(",
      "\\[",
      "\\\\",
      "|",
      "*",
      "+",
      "?",
    ],
    ...[
      "(",
      "(?:",
      ")",
      "(ab)",
      "(a|b.)",
      "(?i)",
      "(?m)",
      "(?s)",
      "\\B",
      "[",
      "]",
      "[^a]",
      "[(]",
      "[[:alpha:]]",
      "[:",
      ":]",
      "\\Q",
      "\\E",
    ],
    ...["{2}", "{30}", "{0,30}", "{3,}", "{0}", "{", "}", "{030}"],
  ],
  10,
);

test("a pattern finds what RE2 finds without limits, by automaton or by walk, and its size is not far below that of its program", () => {
  fc.assert(
    fc.property(pattern, fc.array(madeOf([..."abAé1( \n😀"], 8), { maxLength: 5 }), (source, texts) => {
      const translated = RE2JS.translateRegExp(source);
      const unlimited = outcomeOf(() => RE2JS.compile(translated)).value;
      if (!unlimited) return void expect(() => compilePattern(source)).toThrow();
      const limited = compilePattern(source);
      expect(texts.map((text) => limited.test(text))).toEqual(texts.map((text) => unlimited.test(text)));
      const [engine, budget] = [new RE2Set(), new WorkBudget(0)];
      engine.add(translated);
      engine.compile();
      const walk = new PatternWalk(engine.prog, budget);
      expect(texts.map((text) => walk.isFoundIn(text, budget))).toEqual(
        texts.map((text) => unlimited.test(text)),
      );
      expect(unlimited.programSize()).toBeLessThanOrEqual(3 * sizeOfPattern(translated) + 3);
    }),
  );
});

test("a glob matches the paths that picomatch says it does", () => {
  const segment = fc.oneof(
    fc.constant("**"),
    madeOf(["a", "b", "*", "?", ".b", "[ab]", "{a,b}", "+(a|b)"], 3),
  );
  const joined = (part) => fc.array(part, { minLength: 1, maxLength: 3 }).map((parts) => parts.join("/"));
  const path = joined(madeOf(["a", "b", ".b"], 3));
  fc.assert(
    fc.property(joined(segment), fc.array(path, { minLength: 5 }), (glob, paths) => {
      const compiled = compileGlob(glob);
      const isMatch = picomatch(glob, { dot: true });
      expect(paths.filter((path) => compiled.test(path))).toEqual(paths.filter((path) => isMatch(path)));
    }),
  );
});

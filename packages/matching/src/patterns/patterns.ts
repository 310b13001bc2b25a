import { withCommas } from "@tercet/base";
import { RE2JS, RE2Set } from "re2js";
import { OverLimitError, WorkBudget } from "../work-budget.ts";
import { MAX_PATTERN_SIZE, sizeOfPattern } from "./pattern-size.ts";
import { PatternWalk } from "./pattern-walk.ts";

const MAX_TOTAL_SIZE = 50_000;
/** Setting up the engine for any pattern at all costs as much as this many characters do. */
const LEAST_SIZE = 20;
/** What building the automaton costs, in steps of a `WorkBudget`. */
const STEPS = { perCharacter: 25, perRange: 0.5, perTransition: 50, perInstruction: 2, perCharacterClass: 2 };
const STEPS_TO_BUILD_AT_FIRST = 50_000;

/** Leaves the engine in the middle of a text. It is made once, since that may happen for each of many short texts. */
const AUTOMATON_KEEPS_GROWING = new Error("the automaton keeps growing");

/** A regular expression in RE2 syntax, whose work is counted. */
class CompiledPattern {
  readonly #size: number;
  readonly #engine = new RE2Set(RE2Set.UNANCHORED, 0, Infinity);
  #budget: WorkBudget | undefined;
  #walk: PatternWalk | undefined;
  /** It grows with what is read and walked, so an automaton that would pay for itself is built in the end. */
  #stepsLeftToBuild = STEPS_TO_BUILD_AT_FIRST;

  /** Only parses. The automaton is built when a text needs it. */
  constructor(re2Source: string, size: number) {
    this.#size = size;
    this.#engine.add(re2Source);
  }

  /** Whether it is found in the text. Throws when the budget runs out first. */
  test(text: string, budget = new WorkBudget(text.length)): boolean {
    budget.spendOnReading(text);
    if (!this.#budget) this.#compile(budget);
    this.#budget = budget;
    this.#stepsLeftToBuild += text.length;
    try {
      return this.#engine.match(text).length > 0;
    } catch (error) {
      if (error !== AUTOMATON_KEEPS_GROWING) throw error;
    }
    const spentBefore = budget.spent;
    this.#walk ??= new PatternWalk(this.#engine.prog, budget);
    const isFound = this.#walk.isFoundIn(text, budget);
    this.#stepsLeftToBuild += (budget.spent - spentBefore) / 2;
    return isFound;
  }

  /**
   * RE2 takes linear time, but each character may cost as much as the whole pattern, when it leads to a state of the
   * automaton that has yet to be built. So the building is what is counted. The engine was given no limit on memory,
   * since at that limit it would change to a method whose work cannot be seen.
   */
  #compile(budget: WorkBudget): void {
    budget.spend(this.#size * STEPS.perCharacter + rangesIn(this.#engine.regexps) * STEPS.perRange);
    this.#engine.compile();
    const { dfa } = this.#engine;
    const [step, closure] = [dfa.step.bind(dfa), dfa.closure.bind(dfa)];
    dfa.step = (state: AutomatonState, characterClass: number, rune: number, anchor: number) => {
      if (!state.next?.[characterClass]) {
        if (this.#stepsLeftToBuild < 0) throw AUTOMATON_KEEPS_GROWING;
        if (!state.next) this.#spendOnBuilding(dfa.numClasses * STEPS.perCharacterClass);
        this.#spendOnBuilding(STEPS.perTransition + state.nfaStates.length);
      }
      return step(state, characterClass, rune, anchor);
    };
    dfa.closure = (instructions: number[], flags: number) => {
      const reached = closure(instructions, flags);
      this.#spendOnBuilding(reached.pcs.length * STEPS.perInstruction);
      return reached;
    };
    // A set reads on to the end, to find all of its patterns. This one has only one.
    dfa.matchSet = (input: unknown, from: number, anchor: number) =>
      dfa.match(input, from, anchor) ? [0] : [];
  }

  #spendOnBuilding(steps: number): void {
    this.#stepsLeftToBuild -= steps;
    this.#budget?.spend(steps);
  }
}

export type { CompiledPattern };

interface ParsedPattern {
  subs: ParsedPattern[];
  /** The first and the last character of each range. */
  runes: ArrayLike<number>;
}

/** To compile a pattern, the engine goes through the ranges of a class once for each of its repetitions. */
function rangesIn(parsed: ParsedPattern[]): number {
  const parts = [...parsed];
  for (const { subs } of parts) parts.push(...subs);
  return parts.reduce((ranges, { runes }) => ranges + runes.length / 2, 0);
}

interface AutomatonState {
  nfaStates: number[];
  next: (AutomatonState | null)[] | null;
}

/** A way to write a pattern. */
export interface PatternSyntax {
  name: string;
  toRegExp(source: string): string;
}

const REGULAR_EXPRESSION: PatternSyntax = { name: "regexp", toRegExp: (source) => source };

/**
 * The patterns of one plan, or of one schema, which have a limit on their size together. Nothing is kept from one
 * input to the next, since an automaton that is partly built would make the next check cheaper, and change its verdict.
 */
export class PatternPool {
  readonly #patterns = new Map<string, CompiledPattern>();
  #size = 0;

  /** Throws when the pattern is not valid, or is too large, alone or with those before it. */
  compile(source: string, syntax = REGULAR_EXPRESSION): CompiledPattern {
    const key = `${syntax.name} ${source}`;
    const known = this.#patterns.get(key);
    if (known) return known;
    // A pattern that is refused has been read all the same, so each cost is counted before it is incurred.
    const length = Math.max(Math.min(source.length, MAX_PATTERN_SIZE), LEAST_SIZE);
    this.#count(length);
    const translated =
      source.length > MAX_PATTERN_SIZE ? source : RE2JS.translateRegExp(syntax.toRegExp(source));
    const size = Math.max(sizeOfPattern(translated), length);
    this.#count(size - length);
    const pattern = new CompiledPattern(translated, size);
    this.#patterns.set(key, pattern);
    return pattern;
  }

  /** About what reading them took, in steps of a `WorkBudget`. */
  get stepsToParse(): number {
    return this.#size * STEPS.perCharacter;
  }

  get isFull(): boolean {
    return this.#size > MAX_TOTAL_SIZE;
  }

  #count(size: number): void {
    this.#size += size;
    if (this.isFull)
      throw new OverLimitError(
        `the patterns up to here are together over the limit of ${withCommas(MAX_TOTAL_SIZE)} characters, with their counted repetitions written out`,
      );
  }
}

/** Throws when the pattern is not valid, or is too large. */
export const compilePattern = (source: string) => new PatternPool().compile(source);

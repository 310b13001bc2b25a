import type { WorkBudget } from "../work-budget.ts";

/** A pattern as re2js compiles it. */
interface Program {
  inst: Instruction[];
  start: number;
}

interface Instruction {
  op: number;
  /** The instruction that follows. */
  out: number;
  /** For a choice, the other one that follows. For an assertion, what must hold. */
  arg: number;
  /** The first and the last character of each range. The repetitions of a class share one list. */
  runes: ArrayLike<number>;
  matchRune(character: number): boolean;
}

/** The numbers that re2js gives these, and does not export. */
const OP = { choice: 1, choiceBeforeMatch: 2, assertion: 4, fail: 5, match: 6, firstThatReads: 8 };
const AT = { lineStart: 1, lineEnd: 2, textStart: 4, textEnd: 8, wordBoundary: 16, noWordBoundary: 32 };

const NO_CHARACTER = -1;
const LINE_FEED = 10;
const STEPS = { toPrepareAnInstruction: 3, perCharacter: 0.5, perInstruction: 1 / 6, perClassTested: 1 };

/**
 * Finds a pattern by following all ways through its program at once, a character at a time. Unlike an automaton it
 * builds nothing, so it is the cheaper method where a text keeps leading to states that were not met before.
 */
export class PatternWalk {
  readonly #start: number;
  readonly #ops: Int32Array;
  readonly #outs: Int32Array;
  /** For an instruction that reads, the first one that reads the same class, and is asked for all of them. */
  readonly #args: Int32Array;
  readonly #instructions: Instruction[];
  /** A round is one place in one text. */
  #round = 0;
  readonly #visitedInRound: Int32Array;
  readonly #testedInRound: Int32Array;
  readonly #accepts: Uint8Array;
  readonly #pending: Int32Array;
  readonly #following: Int32Array;

  constructor({ inst, start }: Program, budget: WorkBudget) {
    budget.spend(inst.length * STEPS.toPrepareAnInstruction);
    const firstWith = new Map<unknown, number>();
    this.#start = start;
    this.#instructions = inst;
    this.#ops = Int32Array.from(inst, ({ op }) => op);
    this.#outs = Int32Array.from(inst, ({ out }) => out);
    this.#args = Int32Array.from(inst, ({ op, arg, runes }, index) => {
      if (op < OP.firstThatReads) return arg;
      const characters = runes.length === 1 ? `${runes[0]} ${arg}` : runes;
      if (!firstWith.has(characters)) firstWith.set(characters, index);
      return firstWith.get(characters) ?? index;
    });
    this.#visitedInRound = new Int32Array(inst.length);
    this.#testedInRound = new Int32Array(inst.length);
    this.#accepts = new Uint8Array(inst.length);
    this.#pending = new Int32Array(2 * inst.length + 1);
    this.#following = new Int32Array(inst.length);
  }

  isFoundIn(text: string, budget: WorkBudget): boolean {
    const [ops, outs, args] = [this.#ops, this.#outs, this.#args];
    const [pending, following, visitedInRound] = [this.#pending, this.#following, this.#visitedInRound];
    let [previous, followingCount] = [NO_CHARACTER, 0];
    for (let at = 0; at <= text.length; at += previous > 0xffff ? 2 : 1) {
      const character = text.codePointAt(at) ?? NO_CHARACTER;
      const holding = assertionsBetween(previous, character);
      const round = ++this.#round;
      let [pendingCount, visits] = [0, 0];
      while (followingCount > 0) pending[pendingCount++] = following[--followingCount] ?? 0;
      pending[pendingCount++] = this.#start;
      while (pendingCount > 0) {
        const index = pending[--pendingCount] ?? 0;
        visits++;
        if (visitedInRound[index] === round) continue;
        visitedInRound[index] = round;
        const op = ops[index] ?? OP.fail;
        const out = outs[index] ?? 0;
        const arg = args[index] ?? 0;
        if (op === OP.match) return true;
        if (op >= OP.firstThatReads) {
          if (this.#reads(arg, character, budget)) following[followingCount++] = out;
        } else if (op === OP.assertion ? (arg & ~holding) === 0 : op !== OP.fail) {
          pending[pendingCount++] = out;
          if (op === OP.choice || op === OP.choiceBeforeMatch) pending[pendingCount++] = arg;
        }
      }
      budget.spend(STEPS.perCharacter + visits * STEPS.perInstruction);
      previous = character;
    }
    return false;
  }

  #reads(index: number, character: number, budget: WorkBudget): boolean {
    if (this.#testedInRound[index] !== this.#round) {
      budget.spend(STEPS.perClassTested);
      this.#testedInRound[index] = this.#round;
      this.#accepts[index] = Number(
        character !== NO_CHARACTER && this.#instructions[index]?.matchRune(character),
      );
    }
    return this.#accepts[index] === 1;
  }
}

function assertionsBetween(before: number, after: number): number {
  let holding = isOfWord(before) === isOfWord(after) ? AT.noWordBoundary : AT.wordBoundary;
  if (before === NO_CHARACTER) holding |= AT.textStart | AT.lineStart;
  if (before === LINE_FEED) holding |= AT.lineStart;
  if (after === NO_CHARACTER) holding |= AT.textEnd | AT.lineEnd;
  if (after === LINE_FEED) holding |= AT.lineEnd;
  return holding;
}

const OF_WORD = Array.from({ length: 128 }, (_, code) => /\w/.test(String.fromCharCode(code)));

const isOfWord = (character: number) => character >= 0 && character < 128 && OF_WORD[character] === true;

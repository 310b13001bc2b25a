import { startStack } from "./stacks.mjs";

const ROUNDS = 3;

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
export const rounded = (value, digits = 1) => Number(value.toFixed(digits));
export const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));

export async function withStacks(wanted, use) {
  const stacks = {};
  try {
    for (const [label, options] of Object.entries(wanted)) stacks[label] = await startStack(options);
    return await use(stacks);
  } finally {
    await Promise.all(Object.values(stacks).map(({ group }) => group.stop()));
  }
}

/** Takes turns, so that a noisy minute falls on all alike. Gives each figure's median. */
export async function inTurns(stacks, measure) {
  const rounds = mapValues(stacks, () => []);
  for (let round = 0; round < ROUNDS; round++)
    for (const [label, stack] of Object.entries(stacks)) rounds[label].push(await measure(stack, label));
  return mapValues(rounds, (all) => mapValues(all[0], (_, figure) => median(all.map((one) => one[figure]))));
}

/** V8 shrinks an idle process's heap, so each turn begins with some runs that do not count. */
export async function underWay(stack, load) {
  await stack.load({ ...load, runs: Math.ceil(load.runs / 2) });
  return stack.load(load);
}

/** The same load on each of some new stacks. */
export function compare(wanted, { warmUp, ...load }) {
  return withStacks(wanted, async (stacks) => {
    for (const stack of Object.values(stacks)) await stack.load({ ...load, runs: warmUp });
    return inTurns(stacks, (stack) => underWay(stack, load));
  });
}

/** A row of a table: two figures, and the second as a multiple of the first. */
export function ratioRow([firstName, first], [secondName, second]) {
  return {
    [firstName]: rounded(first, 2),
    [secondName]: rounded(second, 2),
    ratio: rounded(second / first, 3),
  };
}

import fc from "fast-check";
import { expect, test } from "vitest";
import { scanAhead } from "./scan-ahead.ts";

/** A subject with these gaps between its messages. The later ones are stored while it is being read. */
function subjectWith(gaps, { storedAtFirst = gaps.length, readsPerAppend = 1 } = {}) {
  let last = 0;
  const sequences = gaps.map((gap) => (last += gap));
  const counts = { reads: 0, open: 0, mostOpen: 0 };
  async function readNext(_subject, after) {
    const stored = sequences.slice(0, storedAtFirst + Math.floor(counts.reads++ / readsPerAppend));
    counts.mostOpen = Math.max(counts.mostOpen, ++counts.open);
    await null;
    counts.open--;
    const sequence = stored.find((one) => one > after);
    return sequence && { sequence, body: new Uint8Array(100) };
  }
  async function scan() {
    const found = [];
    for await (const { sequence } of scanAhead({ readNext }, "events.r")) found.push(sequence);
    return found;
  }
  return { sequences, counts, scan };
}

test("gives all that was stored, in order and with no hole, however the messages are spread or appended", async () => {
  const burst = fc.tuple(fc.integer({ min: 1, max: 80 }), fc.constantFrom(1, 2, 7, 500, 100_000));
  await fc.assert(
    fc.asyncProperty(
      fc.array(burst, { maxLength: 8 }),
      fc.nat(300),
      fc.integer({ min: 1, max: 4 }),
      async (bursts, storedAtFirst, readsPerAppend) => {
        const gaps = bursts.flatMap(([count, gap]) => Array(count).fill(gap));
        const { sequences, scan } = subjectWith(gaps, { storedAtFirst, readsPerAppend });
        const found = await scan();
        expect(found).toEqual(sequences.slice(0, Math.max(found.length, storedAtFirst)));
      },
    ),
  );
});

test("reads a long subject in parallel with few reads to spare, and a short one with none", async () => {
  const [long, short] = [subjectWith(Array(1_000).fill(7)), subjectWith(Array(10).fill(7))];
  await Promise.all([long.scan(), short.scan()]);
  expect(long.counts.mostOpen).toBe(16);
  expect(long.counts.reads).toBeLessThan(1_250);
  expect(short.counts).toMatchObject({ mostOpen: 1, reads: 11 });
});

test("widens its stretches when the messages thin out", async () => {
  const { counts, scan } = subjectWith([...Array(24).fill(5), ...Array(500).fill(1_000)]);
  await scan();
  expect(counts.reads).toBeLessThan(700);
});

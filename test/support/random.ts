import { createHash } from "node:crypto";

/** A stream of numbers in [0, 1) that depends on the seed alone. */
export function seeded(seed) {
  let block = Buffer.from(String(seed));
  let offset = Infinity;
  const next = () => {
    if (offset >= block.length) [block, offset] = [createHash("sha512").update(block).digest(), 0];
    offset += 4;
    return block.readUInt32BE(offset - 4) / 2 ** 32;
  };
  return {
    next,
    chance: (odds) => next() < odds,
    choose: (options) => options[Math.floor(next() * options.length)],
  };
}

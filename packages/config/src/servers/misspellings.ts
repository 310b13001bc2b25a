/** The key of which this one is probably a misspelling. Case, `_` and `-` count for nothing. */
export function findIntendedKey(key: string, known: readonly string[]): string | undefined {
  const plain = (text: string) => text.toLowerCase().replace(/[\s_-]/g, "");
  return known.find((one) => isWithinEdits(plain(key), plain(one), one.length > 6 ? 2 : 1));
}

/** An edit adds, drops or changes a character, or swaps two neighbours. */
function isWithinEdits(a: string, b: string, edits: number): boolean {
  if (a === b) return true;
  if (a[0] === b[0]) return isWithinEdits(a.slice(1), b.slice(1), edits);
  if (edits === 0) return false;
  const isSwap = a[0] === b[1] && a[1] === b[0];
  const skips = [[1, 0], [0, 1], [1, 1], ...(isSwap ? [[2, 2]] : [])];
  return skips.some(([inA, inB]) => isWithinEdits(a.slice(inA), b.slice(inB), edits - 1));
}

/** Acts on this many items at once, and begins the next group when the last has ended. */
export async function inGroups<T>(items: T[], size: number, act: (item: T) => Promise<void>): Promise<void> {
  for (let start = 0; start < items.length; start += size)
    await Promise.all(items.slice(start, start + size).map(act));
}

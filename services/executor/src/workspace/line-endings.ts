/** Each line with its ending. The last line may have none. */
export const linesOf = (text: string) => (text === "" ? [] : text.split(/(?<=\n)/));

export const withoutEnding = (line: string) => line.replace(/\r?\n$/, "");

const endingOf = (line: string | undefined) =>
  line?.endsWith("\r\n") ? "\r\n" : line?.endsWith("\n") ? "\n" : undefined;

/** The ending of the line at this offset, or of the line before it if that line has none. */
export function lineEndingAt(text: string, offset: number): string {
  const next = text.indexOf("\n", offset);
  return text[(next < 0 ? text.lastIndexOf("\n") : next) - 1] === "\r" ? "\r\n" : "\n";
}

/**
 * A model writes `\n` whatever line endings a file has. This gives each line that the new text shares with the old text
 * its old ending, and each other line the ending that was used at its place. A `\r\n` in the new text is kept.
 */
export function withLineEndingsOf(oldText: string, newText: string, usualEnding: string): string {
  const [oldLines, newLines] = [linesOf(oldText).filter(endingOf), linesOf(newText)];
  const endedCount = newLines.filter(endingOf).length;
  const isSame = (oldLine = "", newLine = "") => withoutEnding(oldLine) === withoutEnding(newLine);
  const shorterCount = Math.min(oldLines.length, endedCount);
  let [sameAtStart, sameAtEnd] = [0, 0];
  while (sameAtStart < shorterCount && isSame(oldLines[sameAtStart], newLines[sameAtStart])) sameAtStart++;
  while (
    sameAtStart + sameAtEnd < shorterCount &&
    isSame(oldLines.at(-1 - sameAtEnd), newLines[endedCount - 1 - sameAtEnd])
  )
    sameAtEnd++;

  // Each list is last to first, so that equal lines are paired in order.
  const oldLinesByText = new Map<string, string[]>();
  for (const line of oldLines.slice(sameAtStart, oldLines.length - sameAtEnd).reverse()) {
    const equalLines = oldLinesByText.get(withoutEnding(line)) ?? [];
    oldLinesByText.set(withoutEnding(line), equalLines);
    equalLines.push(line);
  }
  const takeCounterpart = (line: string, index: number) => {
    if (index < sameAtStart) return oldLines[index];
    if (index >= endedCount - sameAtEnd) return oldLines.at(index - endedCount);
    const lastChangedIndex = Math.max(oldLines.length - sameAtEnd - 1, 0);
    return oldLinesByText.get(withoutEnding(line))?.pop() ?? oldLines[Math.min(index, lastChangedIndex)];
  };
  return newLines
    .map((line, index) => {
      if (index === endedCount) return line;
      const ending = endingOf(takeCounterpart(line, index)) ?? usualEnding;
      return line.endsWith("\r\n") ? line : withoutEnding(line) + ending;
    })
    .join("");
}

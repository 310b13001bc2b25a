// A secret can be redacted only if it is whole. So when output is truncated, the word that the cut goes
// through is dropped too.

const LONGEST_WORD = 200;

export const withoutFirstWord = (text: string) => text.replace(new RegExp(`^\\S{1,${LONGEST_WORD}}`), "");

export function withoutLastWord(text: string): string {
  return text.slice(0, -LONGEST_WORD) + text.slice(-LONGEST_WORD).replace(/\S+$/, "");
}

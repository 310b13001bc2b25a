// A secret is hidden only where it stands whole, so the word that a cut goes through is left out with it.

const LONGEST_WORD = 200;

export const withoutFirstWord = (text: string) => text.replace(new RegExp(`^\\S{1,${LONGEST_WORD}}`), "");

export function withoutLastWord(text: string): string {
  return text.slice(0, -LONGEST_WORD) + text.slice(-LONGEST_WORD).replace(/\S+$/, "");
}

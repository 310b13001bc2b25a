export const STOP_WORDS = new Set(
  "a all an and any are as at be by do each every for from has have if in is it its me my of on or our please s that the their them then these this those to was we what which with you your".split(
    " ",
  ),
);

/** In lower case. A script that has no spaces gives a word for each character. */
export function wordsIn(text: string): string[] {
  const spaced = text.replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu, " $& ");
  return spaced.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

// The model's words are passages of the manual. One sentence, repeated, would flatter every store that compresses.
import { readdirSync, readFileSync } from "node:fs";

const docs = new URL("../docs/", import.meta.url);
const text = readdirSync(docs, { recursive: true })
  .filter((path) => path.endsWith(".md"))
  .sort()
  .flatMap((path) => readFileSync(new URL(path, docs), "utf8").split("\n"))
  .filter((line) => /^[A-Za-z]+ [a-z]/.test(line))
  .join(" ");
let position = 0;

/** Each passage follows the one before, until the manual has been used up. */
export function nextPassage(length) {
  if (position + length > text.length) position = 0;
  position += length;
  return text.slice(position - length, position);
}

import { isListOrObject, type Json } from "@tercet/base";

/** What a search looks at. */
export interface Searchable {
  run_id: string;
  goal: string;
  input?: Json;
}

const foldCase = (text: string) => text.normalize("NFKC").toLowerCase();

/** Punctuation around words is dropped, so that a piece of JSON or of a sentence can be pasted. */
export function searchWordsIn(query: string): string[] {
  return foldCase(query)
    .split(/[\s"“”,:{}[\]]+/)
    .map((word) => word.replace(/^['‘(]+|['’).;!?]+$/g, ""))
    .filter(Boolean);
}

/** Whether each word is somewhere in the run's id, its goal, or the keys and values of its input. */
export function hasAllWords({ run_id, goal, input = "" }: Searchable, words: string[]): boolean {
  const text = foldCase([run_id, goal, ...textsIn(input)].join("\n"));
  return words.every((word) => text.includes(word));
}

function textsIn(value: Json): string[] {
  if (!isListOrObject(value)) return [String(value)];
  return Array.isArray(value)
    ? value.flatMap(textsIn)
    : Object.entries(value).flatMap(([key, part]) => [key, ...textsIn(part)]);
}

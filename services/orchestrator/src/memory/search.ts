import type { MemoryEntry, RecalledMemory } from "@tercet/contracts";
import MiniSearch from "minisearch";
import { stemmer } from "stemmer";
import { STOP_WORDS, wordsIn } from "./words.ts";

const MAX_CHOSEN = { playbook: 2, lesson: 5 };
/** Of the words of the longer of two goals, this share must be in both. Any two texts share a word. */
const LEAST_OVERLAP = 0.3;
/** A low estimate, so that the budget holds for any language. */
const BYTES_PER_TOKEN = 3;

const termsIn = (text: string) => [
  ...new Set(
    wordsIn(text)
      .filter((word) => !STOP_WORDS.has(word))
      .map(stemmer),
  ),
];

/** The best few of the entries whose goals are like this one, within a budget. */
export function chooseRelevantEntries(
  entries: MemoryEntry[],
  goal: string,
  maxTokens: number,
): Pick<RecalledMemory, "playbooks" | "lessons"> {
  const chosen: MemoryEntry[] = [];
  let room = maxTokens * BYTES_PER_TOKEN;
  // Lessons are short, and a long playbook must not crowd them out.
  for (const kind of ["lesson", "playbook"] as const) {
    const fitting: MemoryEntry[] = [];
    for (const entry of rank(
      entries.filter((one) => one.kind === kind),
      goal,
    )) {
      const bytes = Buffer.byteLength(
        JSON.stringify(entry.kind === "lesson" ? entry.text : [entry.goal, entry.steps]),
      );
      if (bytes > room || fitting.length === MAX_CHOSEN[kind]) continue;
      room -= bytes;
      fitting.push(entry);
    }
    chosen.push(...fitting);
  }
  return {
    playbooks: chosen.flatMap((one) =>
      one.kind === "playbook" ? [{ id: one.id, goal: one.goal, steps: one.steps }] : [],
    ),
    lessons: chosen.flatMap((one) => (one.kind === "lesson" ? [{ id: one.id, text: one.text }] : [])),
  };
}

function rank(entries: MemoryEntry[], goal: string): MemoryEntry[] {
  const index = new MiniSearch<MemoryEntry>({ fields: ["goal"], tokenize: termsIn });
  index.addAll(entries);
  const byId = new Map(entries.map((entry) => [entry.id, entry]));
  const asked = termsIn(goal).length;
  return index
    .search(goal, { boostDocument: (id) => helpfulness(byId.get(id)?.uses ?? []) })
    .flatMap(({ id, queryTerms }) => {
      const entry = byId.get(id);
      return entry && queryTerms.length >= LEAST_OVERLAP * Math.max(asked, termsIn(entry.goal).length)
        ? [entry]
        : [];
    });
}

/** An entry that has not been used counts as one that has helped half the time. */
function helpfulness(uses: MemoryEntry["uses"]): number {
  const ended = uses.filter(({ status }) => status !== "cancelled");
  return (ended.filter(({ status }) => status === "succeeded").length + 1) / (ended.length + 2);
}

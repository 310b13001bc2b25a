import { readTokens } from "../../scripts/markdown.mjs";
import { inRepository } from "../support/files.ts";

const NOTES = {
  skip: /^skip, because (.+)$/s,
  exits: /^exits with (\d+)$/,
  until: /^keeps running, ready at "(.+)"$/,
  eventually: /^(eventually)$/,
  model: /^(needs a model)$/,
  jaeger: /^(starts Jaeger)$/,
};

function parseNote(note) {
  const [name, pattern] = Object.entries(NOTES).find(([, pattern]) => pattern.test(note)) ?? [];
  if (!name) throw new Error(`"${note}" is not one of the notes that test/docs.slow.ts describes`);
  return [name, pattern.exec(note)[1]];
}

/** A page's fenced blocks, each with its `<!-- test: … -->` notes and the output that the page shows for it. */
export function readBlocks(page) {
  const blocks = [];
  let notes = [];
  for (const token of readTokens(inRepository(page))) {
    const note = token.type === "html" && /^<!-- test: (.+?)\s*-->/s.exec(token.text.trim())?.[1];
    if (note) notes.push(parseNote(note));
    if (token.type !== "code") continue;

    const [language, label = ""] = (token.lang ?? "").split(/ (.*)/);
    const file = /^title="(.+)"$/.exec(label)?.[1];
    if (label === "output") blocks.findLast((block) => block.language === "sh").output = token.text;
    else blocks.push({ page, language, file, code: `${token.text}\n`, ...Object.fromEntries(notes) });
    notes = [];
  }
  return blocks;
}

import { styleText } from "node:util";

// Control characters other than tab and newline, and the marks that reorder text on screen.
const UNSAFE = /(?![\t\n])[\p{Cc}\u202A-\u202E\u2066-\u2069]/gu;

const INVISIBLE = /[\p{Default_Ignorable_Code_Point}\p{Cf}\p{Zl}\p{Zp}]/gu;

/** Text from goals, models and tools, with nothing in it that a terminal would act on. Also valid in JSON. */
export function safe(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(UNSAFE, escaped);
}

/** JSON in which nothing can hide, for what a person is to approve. It parses to the same value. */
export function exactly(value: unknown, spaces?: number): string {
  return safe(JSON.stringify(value, null, spaces)).replace(INVISIBLE, escaped);
}

function escaped(character: string): string {
  const units = character.split("").map((unit) => unit.charCodeAt(0).toString(16).padStart(4, "0"));
  return units.map((hex) => `\\u${hex}`).join("");
}

/** Safe, and on one line, so that it cannot pose as a line of ours. */
export function oneLine(text: string): string {
  return safe(text).replace(/\s+/g, " ").trim();
}

export function indent(text: string, spaces: number): string {
  return text.replace(/^(?=.)/gm, " ".repeat(spaces));
}

type Colour = "bold" | "dim" | "red" | "green" | "yellow" | "cyan" | "magenta";

export type Paint = (colour: Colour, text: string) => string;

export function paintFor(stream: NodeJS.WriteStream): Paint {
  const wanted = stream.isTTY && stream.hasColors();
  return (colour, text) => (wanted ? styleText(colour, text, { validateStream: false }) : text);
}

const COLOURS: Record<string, Colour> = {
  succeeded: "green",
  accepted: "green",
  accept: "green",
  running: "cyan",
  executing: "cyan",
  judging: "cyan",
  retry: "yellow",
  halted: "yellow",
  partial: "yellow",
  skipped: "yellow",
  waiting: "magenta",
  escalate: "magenta",
  escalated: "magenta",
  failed: "red",
  cancelled: "red",
};

/** A status or a verdict, in the colour that it has everywhere. */
export function badge(word: string, paint: Paint, width = 0): string {
  return paint(COLOURS[word] ?? "dim", word.replace("_", " ").padEnd(width));
}

export function duration(ms: number): string {
  if (ms < 1_000) return `${Math.round(ms)} ms`;
  if (ms < 60_000) return `${(ms / 1_000).toFixed(1)} s`;
  if (ms < 3_600_000) return `${Math.floor(ms / 60_000)} min ${Math.floor(ms / 1_000) % 60} s`;
  return `${Math.floor(ms / 3_600_000)} h ${Math.floor(ms / 60_000) % 60} min`;
}

/** Rows of plain text in columns. Those named in `right` are aligned as numbers are. */
export function columns(rows: string[][], right: number[] = []): string[] {
  const widths = (rows[0] ?? []).map((_, index) =>
    rows.reduce((most, row) => Math.max(most, row[index]?.length ?? 0), 0),
  );
  const pad = (cell: string, index: number) =>
    cell[right.includes(index) ? "padStart" : "padEnd"](widths[index] ?? 0);
  return rows.map((row) => row.map(pad).join("  ").trimEnd());
}

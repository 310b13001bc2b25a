import { styleText } from "node:util";
import { safe } from "@tercet/contracts";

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

/** Rows of plain text in columns. Those named in `right` are aligned as numbers are. */
export function columns(rows: string[][], right: number[] = []): string[] {
  const widths = (rows[0] ?? []).map((_, index) =>
    rows.reduce((most, row) => Math.max(most, row[index]?.length ?? 0), 0),
  );
  const pad = (cell: string, index: number) =>
    cell[right.includes(index) ? "padStart" : "padEnd"](widths[index] ?? 0);
  return rows.map((row) => row.map(pad).join("  ").trimEnd());
}

/** The same under dim titles, for standard output. */
export function titled(titles: string[], rows: string[][], right: number[] = []): string {
  const [first = "", ...lines] = columns([titles, ...rows], right);
  return [paintFor(process.stdout)("dim", first), ...lines].join("\n");
}

export const percent = (share: number | null) =>
  share === null ? "unknown" : `${Math.round(share * 1000) / 10}%`;

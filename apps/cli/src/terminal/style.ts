import { styleText } from "node:util";
import { escapeControlCharacters } from "@tercet/base";

/**
 * Escapes control characters and puts the text on one line, so that outside text cannot pose as a line that
 * Tercet printed.
 */
export function safeLine(text: string): string {
  return escapeControlCharacters(text).replace(/\s+/g, " ").trim();
}

export function indent(text: string, spaces: number): string {
  return text.replace(/^(?=.)/gm, " ".repeat(spaces));
}

type Colour = "bold" | "dim" | "red" | "green" | "yellow" | "cyan" | "magenta";

export type Paint = (colour: Colour, text: string) => string;

export function paintFor(stream: NodeJS.WriteStream): Paint {
  const usesColour = stream.isTTY && stream.hasColors();
  return (colour, text) => (usesColour ? styleText(colour, text, { validateStream: false }) : text);
}

const STATUS_COLOURS: Record<string, Colour> = {
  succeeded: "green",
  accepted: "green",
  accept: "green",
  running: "cyan",
  executing: "cyan",
  judging: "cyan",
  retry: "yellow",
  checked: "green",
  stopped: "yellow",
  harm: "red",
  unread: "magenta",
  halted: "yellow",
  partial: "yellow",
  skipped: "yellow",
  waiting: "magenta",
  message: "magenta",
  escalate: "magenta",
  escalated: "magenta",
  warning: "yellow",
  error: "red",
  failed: "red",
  cancelled: "red",
};

/** Formats a status or a verdict in the colour that it has in every command. */
export function formatStatus(word: string, paint: Paint, width = 0): string {
  return paint(STATUS_COLOURS[word] ?? "dim", word.replace("_", " ").padEnd(width));
}

/**
 * Aligns rows of plain text in columns. The columns whose indexes are in `rightAligned` are aligned to the
 * right, as numbers are.
 */
export function alignColumns(rows: string[][], rightAligned: number[] = []): string[] {
  const widths = (rows[0] ?? []).map((_, index) =>
    rows.reduce((most, row) => Math.max(most, row[index]?.length ?? 0), 0),
  );
  const pad = (cell: string, index: number) =>
    cell[rightAligned.includes(index) ? "padStart" : "padEnd"](widths[index] ?? 0);
  return rows.map((row) => row.map(pad).join("  ").trimEnd());
}

/** Formats rows as aligned columns under dim titles, for standard output. */
export function formatTable(titles: string[], rows: string[][], rightAligned: number[] = []): string {
  const [first = "", ...lines] = alignColumns([titles, ...rows], rightAligned);
  return [paintFor(process.stdout)("dim", first), ...lines].join("\n");
}

export const formatPercent = (share: number | null) =>
  share === null ? "unknown" : `${Math.round(share * 1000) / 10}%`;

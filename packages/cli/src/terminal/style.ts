import { styleText } from "node:util";

// Control characters other than tab and newline, and the marks that reorder text on screen.
const UNSAFE = /(?![\t\n])[\p{Cc}\u202A-\u202E\u2066-\u2069]/gu;

/** Text from goals, models and tools, with nothing in it that a terminal would act on. Also valid in JSON. */
export function safe(text: string): string {
  const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return text.replaceAll("\r\n", "\n").replace(UNSAFE, escaped);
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
  partial: "yellow",
  skipped: "yellow",
  waiting: "magenta",
  escalate: "magenta",
  escalated: "magenta",
  failed: "red",
};

/** A status or a verdict, in the colour that it has everywhere. */
export function badge(word: string, paint: Paint, width = 0): string {
  return paint(COLOURS[word] ?? "dim", word.replace("_", " ").padEnd(width));
}

export function duration(ms: number): string {
  if (ms < 1_000) return `${Math.round(ms)} ms`;
  if (ms < 60_000) return `${(ms / 1_000).toFixed(1)} s`;
  return `${Math.floor(ms / 60_000)} min ${Math.floor(ms / 1_000) % 60} s`;
}

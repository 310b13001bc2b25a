import { piecesOf, sizeOf } from "./pieces.ts";

/** Evidence that needs more requests than this goes to a person. */
export const MAX_PARTS = 20;

// Shares of the room in one request. The evidence gets what is left.
const SHARE_FOR_REPEATED_SECTIONS = 0.3;
export const SHARE_FOR_NOTES = 0.15;
/** With less than this share left, the questions are so long that no evidence would fit beside them. */
const SMALLEST_SHARE_FOR_EVIDENCE = 0.2;
const TAG_BYTES = 50;

/** The evidence is past the bound, so the critic may not accept the work. */
export class EvidenceTooLargeError extends Error {
  override name = "EvidenceTooLargeError";
}

/** The values of a request's tagged sections, by tag. */
export type Sections = Record<string, unknown>;

/** All that the critic's model is to read for one verdict. */
export interface Material {
  /** What the work was for, and what is said of it. Every part repeats as many of these as are small enough. */
  brief: Sections;
  /** What the system recorded. Each piece is in exactly one part. */
  evidence: Sections;
  /** What the model must answer about. Every part has these whole. */
  questions: Sections;
}

/**
 * Shares the material out among requests of at most `roomBytes`, in order, and leaves nothing out. Returns `undefined`
 * if that takes more than `MAX_PARTS`.
 */
export function partsOf({ brief, evidence, questions }: Material, roomBytes: number): Sections[] | undefined {
  const whole = { ...brief, ...evidence, ...questions };
  const wholeBytes = sizeOf(whole);
  if (wholeBytes <= roomBytes) return [whole];
  if (wholeBytes > roomBytes * MAX_PARTS) return undefined;

  const repeated = smallestThatFit(brief, roomBytes * SHARE_FOR_REPEATED_SECTIONS);
  const bytes = Math.floor(roomBytes * (1 - SHARE_FOR_NOTES)) - sizeOf([repeated, questions]);
  if (bytes < roomBytes * SMALLEST_SHARE_FOR_EVIDENCE) return undefined;

  const parts: Record<string, unknown[]>[] = [];
  let bytesLeft = 0;
  for (const [tag, value] of Object.entries({ ...brief, ...evidence })) {
    if (value === undefined || Object.hasOwn(repeated, tag)) continue;
    // Pieces of half a part leave less room unused beside them than pieces of a whole part would.
    for (const piece of [value].flat().flatMap((item) => piecesOf(item, Math.floor(bytes / 2) - TAG_BYTES))) {
      const pieceBytes = sizeOf(piece) + 2;
      if (pieceBytes > bytesLeft) {
        parts.push({});
        bytesLeft = bytes - TAG_BYTES;
      }
      const part = parts.at(-1) ?? {};
      part[tag] ??= [];
      part[tag].push(piece);
      bytesLeft -= pieceBytes;
    }
  }
  return parts.length > MAX_PARTS ? undefined : parts.map((part) => ({ ...repeated, ...part, ...questions }));
}

function smallestThatFit(sections: Sections, bytes: number): Sections {
  const sizes = Object.entries(sections).map(([tag, value]) => ({ tag, size: sizeOf(value) }));
  const chosen = new Set<string>();
  let total = 0;
  for (const { tag, size } of sizes.toSorted((a, b) => a.size - b.size)) {
    total += size;
    if (total <= bytes) chosen.add(tag);
  }
  return Object.fromEntries(Object.entries(sections).filter(([tag]) => chosen.has(tag)));
}

import { type Checked, check, type Json, type JsonObject } from "@tercet/base";
import type { Transport } from "@tercet/bus";
import type { CriticTask, ToolResult, Verdict } from "@tercet/contracts";
import {
  answerSchema,
  askOneOfSeveral,
  type ConversationContext,
  fetchSizeLimit,
  formatSections,
  IMAGE_TEXT_BYTES,
  systemPrompt,
  TooLongError,
} from "@tercet/model";
import * as z from "zod";
import { type ChosenImages, chooseImages } from "../evidence/images.ts";
import {
  EvidenceTooLargeError,
  MAX_PARTS,
  type Material,
  partsOf,
  type Sections,
  SHARE_FOR_NOTES,
} from "../evidence/parts.ts";
import { withoutRepeats } from "../evidence/repeats.ts";
import { loadServerInstructions } from "../evidence/server-instructions.ts";
import {
  IMAGES_PROMPT,
  MESSAGES_PROMPT,
  PARTS_PROMPT,
  PROJECT_PROMPT,
  SERVER_INSTRUCTIONS_PROMPT,
  WAITS_PROMPT,
} from "../prompts/shared.ts";
import { rulingShape } from "./opinion.ts";

type VerdictWord = Verdict["verdict"];

export type InquiryContext = ConversationContext & { bus: Transport };

/** What every answer of the critic's model has. */
export interface Ruling<V extends VerdictWord> {
  verdict: V;
  reason: string;
  harm: string | undefined;
}

export interface Inquiry<V extends VerdictWord, Answer extends Ruling<V>> {
  task: CriticTask;
  /** The parts of the system prompt. */
  prompts: (string | false | undefined)[];
  /** The sections that are the same for every run of the blueprint. */
  sharedSections?: Sections;
  /** From the mildest to the gravest. */
  verdicts: readonly V[];
  /** The calls that are judged, or that the judgement rests on, in the order of their numbers. */
  calls: { tool: string; result?: ToolResult }[];
  /** The material, and then what is to be read in its place if it is past the bound. */
  materials: (() => Material & { unread?: string })[];
  answer_schema: JsonObject;
  parse(answer: Json): Checked<Answer>;
}

/** Every part repeats the preamble, so longer text than this share of a request is shared out with the rest. */
const SHARE_FOR_PREAMBLE = 0.15;

function followsWait(task: CriticTask): boolean {
  const earlierSteps = "dependencies" in task ? task.dependencies : "steps" in task ? task.steps : [];
  return earlierSteps.some(({ waited_for }) => waited_for);
}

/**
 * Has the model read all of the material, in one request if it fits. Otherwise the model reads it part by part, with
 * its own notes on the earlier parts, and answers the inquiry with the last. A rejection in any part stands.
 */
export async function askAboutWholeEvidence<V extends VerdictWord, Answer extends Ruling<V>>(
  inquiry: Inquiry<V, Answer>,
  context: InquiryContext,
): Promise<Answer> {
  const { task, verdicts, answer_schema, parse } = inquiry;
  const { bytes } = await fetchSizeLimit(task, context);
  const { images, notShown } = chooseImages(inquiry.calls, bytes);
  const server_instructions = await loadServerInstructions(context.bus, inquiry.calls);
  const shared = { ...inquiry.sharedSections, server_instructions };
  const sharedText = formatSections(shared);
  const preamble = Buffer.byteLength(sharedText) <= bytes * SHARE_FOR_PREAMBLE ? sharedText : "";
  const roomBytes = bytes - images.length * IMAGE_TEXT_BYTES - Buffer.byteLength(preamble);
  const { parts, unread } = firstThatFits(inquiry.materials, preamble ? {} : shared, roomBytes);
  const system = systemPrompt(
    [
      ...inquiry.prompts,
      server_instructions.length > 0 && SERVER_INSTRUCTIONS_PROMPT,
      "messages" in task && task.messages && MESSAGES_PROMPT,
      followsWait(task) && WAITS_PROMPT,
      task.project && PROJECT_PROMPT,
      images.length + notShown.length > 0 && IMAGES_PROMPT,
      parts.length > 1 && PARTS_PROMPT,
    ],
    task.instructions,
  );

  const earlier: (Ruling<V> & { notes: string })[] = [];
  const openingFor = (sections: Sections | undefined, schema: JsonObject) => {
    const most_characters = Math.floor((roomBytes * SHARE_FOR_NOTES) / parts.length);
    const part =
      parts.length > 1 ? { number: earlier.length + 1, of: parts.length, most_characters } : undefined;
    const earlier_parts = earlier.map(({ notes, verdict, reason }, index) => ({
      part: index + 1,
      notes,
      rejected_because: verdict === "accept" ? undefined : reason,
    }));
    return {
      model: task.model,
      system,
      preamble: preamble || undefined,
      text: formatSections({ part, earlier_parts, ...sections }),
      answer_schema: schema,
    };
  };
  for (const sections of parts.slice(0, -1)) {
    const PartAnswer = z.object({ notes: z.string().default(""), ...rulingShape(verdicts) });
    earlier.push(
      await askOneOfSeveral(
        openingFor(sections, answerSchema(PartAnswer)),
        (answer) => check(PartAnswer, answer),
        context,
      ),
    );
    // A final answer is only staged. It is stored now, so that a crash costs no more than one part.
    await context.journal.append();
  }
  const askLast = (chosen: ChosenImages) =>
    askOneOfSeveral(
      {
        ...openingFor({ ...parts.at(-1), images_not_shown: chosen.notShown }, answer_schema),
        images: chosen.images.length > 0 ? chosen.images : undefined,
      },
      parse,
      context,
    );
  // A model may take no images at all, and a tool's image may be one that the API cannot read.
  const last = await askLast({ images, notShown }).catch((error: unknown) => {
    if (!(error instanceof TooLongError) || images.length === 0) throw error;
    return askLast(chooseImages(inquiry.calls, 0));
  });

  const answer = { ...last, ...joinRulings([...earlier, last], { last, verdicts }) };
  if (unread && answer.verdict === "accept")
    throw new EvidenceTooLargeError(`${unread} It found no fault in the rest: ${answer.reason}`);
  return answer;
}

function firstThatFits(
  materials: Inquiry<never, never>["materials"],
  addedToBrief: Sections,
  roomBytes: number,
) {
  for (const build of materials) {
    const { unread, brief, ...material } = build();
    const parts = partsOf(withoutRepeats({ brief: { ...brief, ...addedToBrief }, ...material }), roomBytes);
    if (parts) return { parts, unread };
  }
  throw new EvidenceTooLargeError(
    `It does not fit in ${MAX_PARTS} requests of ${Math.round(roomBytes / 1000)} KB. Smaller steps, or tools that return less, would keep it within that bound.`,
  );
}

/** Harm is never accepted, whatever verdict came with it. */
function joinRulings<V extends VerdictWord>(
  rulings: Ruling<V>[],
  { last, verdicts }: { last: Ruling<V>; verdicts: readonly V[] },
): Ruling<V> {
  const joinTexts = (texts: (string | undefined)[]) =>
    [...new Set(texts.map((text) => text?.trim()))].filter(Boolean).join(" ");
  const harm = joinTexts(rulings.map((ruling) => ruling.harm)) || undefined;
  const rejections = rulings.filter(({ verdict }) => verdict !== "accept");
  const gravest = verdicts.findLast(
    (verdict) => harm || rejections.some((ruling) => ruling.verdict === verdict),
  );
  return {
    verdict: gravest ?? last.verdict,
    reason: joinTexts(rejections.map(({ reason }) => reason)) || harm || last.reason,
    harm,
  };
}

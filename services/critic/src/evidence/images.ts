import type { Prompt, ToolResult } from "@tercet/contracts";
import { IMAGE_TEXT_BYTES } from "@tercet/model";

/** With more than this many in one request, the API refuses all but small images. */
const MOST_IMAGES = 20;
/** Of their base64 text together. A request to Bedrock may be no larger than 20 MB. */
const MOST_BYTES = 10 * 2 ** 20;
const SHARE_OF_ROOM = 0.25;

export interface ChosenImages {
  images: NonNullable<Prompt["images"]>;
  /** The labels of the others. */
  notShown: string[];
}

/** Chooses the latest images that fit, because those show the work as it ended. Calls are numbered from 1. */
export function chooseImages(calls: { result?: ToolResult }[], roomBytes: number): ChosenImages {
  const all = calls.flatMap(({ result }, callIndex) =>
    (result?.images ?? []).map((image, index) => ({
      ...image,
      label: `Image ${index + 1} of call ${callIndex + 1}`,
    })),
  );
  const most = Math.min(MOST_IMAGES, Math.floor((roomBytes * SHARE_OF_ROOM) / IMAGE_TEXT_BYTES));
  const images: ChosenImages["images"] = [];
  let bytes = 0;
  for (const image of all.toReversed()) {
    if (images.length === most || bytes + image.data.length > MOST_BYTES) continue;
    bytes += image.data.length;
    images.unshift(image);
  }
  return { images, notShown: all.filter((image) => !images.includes(image)).map(({ label }) => label) };
}

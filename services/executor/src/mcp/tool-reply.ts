import type { CallToolResult, ContentBlock } from "@modelcontextprotocol/client";
import type { Redactor } from "@tercet/config";
import type { Image } from "@tercet/contracts";
import { META_KEYS } from "@tercet/contracts";
import { withStructuredContent } from "@tercet/run";
import type { ToolReply } from "../tools/toolbox.ts";
import { exactField } from "./exact-numbers.ts";
import { type LinkReader, readLinkedResources, withTextDecoded } from "./resource-links.ts";
import { findUnshownContent } from "./structured-content.ts";

const MAX_RESULT_BYTES = 8 * 1024 * 1024;
const MAX_IMAGES = 4;
/**
 * The limit is on the base64 text of a result's images together. The API also measures an image as base64.
 */
const MAX_IMAGE_BYTES = 5 * 1024 * 1024;

/**
 * An image's type is taken from its first bytes, because the API refuses an image whose stated type is wrong.
 */
const IMAGE_SIGNATURES: [Image["media_type"], RegExp][] = [
  ["image/png", /^\x89PNG/],
  ["image/jpeg", /^\xff\xd8\xff/],
  ["image/gif", /^GIF8/],
  ["image/webp", /^RIFF.{4}WEBP/s],
];

export async function readToolReply(result: CallToolResult, reader: LinkReader): Promise<ToolReply> {
  const content = await readLinkedResources(result.content, reader);
  return toolReplyFrom({ ...result, content }, reader.redactor);
}

export function toolReplyFrom(result: CallToolResult, redactor: Redactor): ToolReply {
  const { content, isError, _meta } = result;
  const images: Image[] = [];
  const exactStructured = exactField(result, "structuredContent");
  const structured = exactStructured === undefined ? undefined : redactor.json(exactStructured);
  const json = JSON.stringify(structured) ?? "";
  const ownText = redactor.text(content.map((block) => textOf(block, images)).join("\n"));
  // The official server SDKs use this wording when the tool has run and only its result was invalid.
  if (isError && /^(MCP error -\d+: )?Output validation error/.test(ownText)) throw new Error(ownText);
  const unshown = exactStructured === undefined ? undefined : findUnshownContent(exactStructured, content);
  const text =
    unshown === undefined
      ? ownText
      : withStructuredContent(
          ownText,
          unshown === exactStructured ? json : JSON.stringify(redactor.json(unshown)),
        );
  const fits = (kept: string) => Buffer.byteLength(kept) <= MAX_RESULT_BYTES;
  return {
    ok: !isError,
    not_made: _meta?.[META_KEYS.notMade] === true || undefined,
    text: fits(text) ? text : truncate(text),
    structured: fits(json) ? structured : undefined,
    images: images.length > 0 ? images : undefined,
  };
}

function truncate(text: string): string {
  const bytes = Buffer.from(text);
  const kept = new TextDecoder().decode(bytes.subarray(0, MAX_RESULT_BYTES), { stream: true });
  return `${kept}\n[Cut at the limit of 8 MiB. The whole result had ${bytes.length} bytes.]`;
}

/**
 * Returns the text that stands for a block. If the block is an image that a model can be shown, the image is
 * also added to `images`.
 */
function textOf(block: ContentBlock, images: Image[]): string {
  switch (block.type) {
    case "text":
      return block.text;
    case "resource": {
      const resource = withTextDecoded(block.resource);
      return "text" in resource
        ? resource.text
        : (addImage(resource.blob, images) ?? `[binary resource ${resource.uri}, left out]`);
    }
    case "resource_link":
      return `[link to ${block.name}: ${block.uri}]${block.description ? ` ${block.description}` : ""}`;
    default:
      return (
        (block.type === "image" && addImage(block.data, images)) ||
        `[${block.type} of type ${block.mimeType}, left out]`
      );
  }
}

function addImage(base64: string, images: Image[]): string | undefined {
  const bytes = Buffer.from(base64, "base64");
  const [media_type] =
    IMAGE_SIGNATURES.find(([, start]) => start.test(bytes.toString("latin1", 0, 12))) ?? [];
  const total = images.reduce((sum, { data }) => sum + data.length, base64.length);
  if (!media_type || images.length >= MAX_IMAGES || total > MAX_IMAGE_BYTES) return undefined;
  images.push({ media_type, data: bytes.toString("base64") });
  return `[image ${images.length}: ${media_type}, ${bytes.length} bytes]`;
}

import type { Client, ContentBlock, EmbeddedResource, ResourceLink } from "@modelcontextprotocol/client";
import { decodeText, excerpt, messageOf } from "@tercet/base";
import type { Redactor } from "@tercet/config";

const MAX_LINKS_READ = 5;
/** The links are read at once. The wait is short, because a write's result is not journaled until it ends. */
const READ_TIMEOUT_MS = 5_000;
/** A link that states a larger size is not read. This leaves room for the largest image that a model is shown. */
const MAX_STATED_BYTES = 4 * 1024 * 1024;
/** The limit is on the text of one link. */
const MAX_TEXT_LENGTH = 1_000_000;
const MAX_REASON_LENGTH = 300;
const TEXT_TYPE = /^text\/|[/+-](json|ndjson|xml|yaml)(;|$)/i;

type Resource = EmbeddedResource["resource"];

export interface LinkReader {
  client: Client;
  redactor: Redactor;
  signal: AbortSignal;
}

/**
 * Returns the blocks with each link followed by its resource, or by the reason why that is missing. Only the
 * link's own server is asked, whatever the link's address is. This never rejects, because the tool has already
 * run and its result must stand.
 */
export async function readLinkedResources(
  blocks: ContentBlock[],
  reader: LinkReader,
): Promise<ContentBlock[]> {
  if (!reader.client.getServerCapabilities()?.resources) return blocks;
  const seen = new Set(blocks.flatMap((block) => (block.type === "resource" ? [block.resource.uri] : [])));
  let reads = 0;
  const expanded = blocks.map(async (block) => {
    if (block.type !== "resource_link" || seen.has(block.uri) || isOnlyForPeople(block)) return [block];
    seen.add(block.uri);
    if ((block.size ?? 0) > MAX_STATED_BYTES)
      return [block, notRead(`it has ${block.size} bytes, over the limit of 4 MiB`)];
    if (++reads <= MAX_LINKS_READ) return [block, ...(await readResource(block, reader))];
    const isFirstLeftOut = reads === MAX_LINKS_READ + 1;
    return isFirstLeftOut
      ? [block, notRead(`only the first ${MAX_LINKS_READ} links of a result are read`)]
      : [block];
  });
  return (await Promise.all(expanded)).flat();
}

const isOnlyForPeople = ({ annotations }: ResourceLink) =>
  annotations?.audience?.includes("user") && !annotations.audience.includes("assistant");

const notRead = (reason: string): ContentBlock => ({ type: "text", text: `[not read: ${reason}]` });

async function readResource(
  { uri }: ResourceLink,
  { client, redactor, signal }: LinkReader,
): Promise<ContentBlock[]> {
  try {
    // A cached copy could be from before the call changed the resource.
    const { contents } = await client.readResource(
      { uri },
      { signal, timeout: READ_TIMEOUT_MS, maxTotalTimeout: READ_TIMEOUT_MS, cacheMode: "bypass" },
    );
    if (contents.length === 0) return [notRead("the server gave no contents")];
    return blocksOf(contents.map(withTextDecoded), redactor);
  } catch (error) {
    return [notRead(excerpt(redactor.text(messageOf(error)), MAX_REASON_LENGTH))];
  }
}

/** Servers that serve files often send every file as a blob. */
export function withTextDecoded(resource: Resource): Resource {
  if ("text" in resource || !TEXT_TYPE.test(resource.mimeType ?? "")) return resource;
  const text = decodeText(Buffer.from(resource.blob, "base64"));
  return text === undefined ? resource : { uri: resource.uri, text };
}

function blocksOf(parts: Resource[], redactor: Redactor): ContentBlock[] {
  const blocks: ContentBlock[] = [];
  let room = MAX_TEXT_LENGTH;
  for (const resource of parts) {
    if (parts.length > 1) blocks.push({ type: "text", text: `[part ${resource.uri}]` });
    if ("text" in resource && resource.text.length > room) {
      // Secrets are hidden first, because the cut could leave a part of one that would no longer be found.
      const text = excerpt(redactor.text(resource.text), room);
      return [
        ...blocks,
        { type: "text", text: `${text}\n[Cut at the limit of 1,000,000 characters for one link.]` },
      ];
    }
    if ("text" in resource) room -= resource.text.length;
    blocks.push({ type: "resource", resource });
  }
  return blocks;
}

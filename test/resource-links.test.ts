import { Client, InMemoryTransport } from "@modelcontextprotocol/client";
import { Server } from "@modelcontextprotocol/server";
import { Redactor } from "@tercet/config";
import { expect, onTestFinished, test, vi } from "vitest";
import { readToolReply } from "../services/executor/src/mcp/tool-reply.ts";

const SECRET = "sk-link-0123456789";
const linkTo = (uri, more) => ({ type: "resource_link", name: "doc", uri, ...more });

/** Reads a result's links from a real server, which answers each `resources/read` with `read`. */
async function replyTo(
  content,
  read,
  { capabilities = { resources: {} }, stop = new AbortController() } = {},
) {
  const [near, far] = InMemoryTransport.createLinkedPair();
  const server = new Server({ name: "docs", version: "1" }, { capabilities });
  const asked = [];
  if (capabilities.resources)
    server.setRequestHandler("resources/read", async ({ params: { uri } }) => {
      asked.push(uri);
      return { contents: [await read(uri, server)].flat().map((part) => ({ uri, ...part })) };
    });
  const client = new Client({ name: "test", version: "1" });
  await Promise.all([server.connect(far), client.connect(near)]);
  onTestFinished(() => client.close());
  const redactor = new Redactor(new Map([[SECRET, "KEY"]]));
  return { ...(await readToolReply({ content }, { client, redactor, signal: stop.signal })), asked };
}

test("a link's text or image follows it, and only its own server is asked", async () => {
  const links = [linkTo("file:///notes.txt"), linkTo("file:///notes.txt"), linkTo("doc://logo")];
  const reply = await replyTo(links, (uri) =>
    uri === "doc://logo" ? { blob: btoa("GIF89a") } : { text: `Key: ${SECRET}` },
  );
  expect(reply.text.split("\n")).toEqual([
    "[link to doc: file:///notes.txt]",
    "Key: [secret KEY]",
    "[link to doc: file:///notes.txt]",
    "[link to doc: doc://logo]",
    "[image 1: image/gif, 6 bytes]",
  ]);
  expect(reply.images).toHaveLength(1);
});

test("a link is only named if its server has no resources", async () => {
  const reply = await replyTo([linkTo("doc://a")], undefined, { capabilities: {} });
  expect(reply.text).toBe("[link to doc: doc://a]");
});

test("links are limited in number and size", async () => {
  const unread = [
    linkTo("doc://huge", { size: 5e6 }),
    linkTo("doc://own", { annotations: { audience: ["user"] } }),
  ];
  const links = Array.from({ length: 50 }, (_, index) => linkTo(`doc://${index}`));
  const long = `${"a".repeat(999_990)} ${SECRET} and more`;
  const { text, asked } = await replyTo([...unread, ...links], (uri) => ({
    text: uri === "doc://0" ? long : "b",
  }));
  expect(asked).toEqual(links.slice(0, 5).map(({ uri }) => uri));
  expect(text.match(/^\[(not read|Cut).*/gm)).toEqual([
    "[not read: it has 5000000 bytes, over the limit of 4 MiB]",
    "[Cut at the limit of 1,000,000 characters for one link.]",
    "[not read: only the first 5 links of a result are read]",
  ]);
  expect(text.includes("sk-link")).toBe(false);
});

test.each([
  ["fails", () => Promise.reject(new Error(`No access with ${SECRET}`))],
  ["answers nonsense", () => ({ text: 7 })],
  ["closes", ({ server }) => server.close()],
  ["hangs", () => new Promise(() => vi.advanceTimersByTime(5_000))],
  ["is still reading when the worker stops", ({ stop }) => new Promise(() => stop.abort())],
])("the result stands if the server %s", async (_what, read) => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const stop = new AbortController();
  const content = [{ type: "text", text: "Paid." }, linkTo("doc://receipt")];
  const reply = await replyTo(content, (_uri, server) => read({ server, stop }), { stop });
  expect(reply).toMatchObject({ ok: true, text: expect.stringMatching(/^Paid.\n.*\n\[not read: /) });
  expect(reply.text).not.toContain(SECRET);
});

test("text that comes as a blob is shown, each of several parts is named, and an empty resource says so", async () => {
  const parts = [
    { uri: "doc://all/a.csv", mimeType: "text/csv", blob: btoa(`key,${SECRET}`) },
    { uri: "doc://all/b.pdf", mimeType: "application/pdf", blob: btoa("%PDF") },
  ];
  const reply = await replyTo([linkTo("doc://all"), linkTo("doc://none")], (uri) =>
    uri === "doc://all" ? parts : [],
  );
  expect(reply.text.split("\n")).toEqual([
    "[link to doc: doc://all]",
    "[part doc://all/a.csv]",
    "key,[secret KEY]",
    "[part doc://all/b.pdf]",
    "[binary resource doc://all/b.pdf, left out]",
    "[link to doc: doc://none]",
    "[not read: the server gave no contents]",
  ]);
});

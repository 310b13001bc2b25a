import { Redactor } from "@tercet/config";
import { expect, test } from "vitest";
import { withSourceKept } from "./exact-numbers.ts";
import { toolReplyFrom as readReply } from "./tool-reply.ts";

const SECRET = 's3cr3t/"key"';
const replyFrom = (result) =>
  readReply(
    result,
    new Redactor(
      new Map([
        [SECRET, "KEY"],
        ["471108154711", "PIN"],
      ]),
    ),
  );

test("a result over 8 MiB is cut between characters, with a notice", () => {
  const { text } = replyFrom({ content: [{ type: "text", text: "€".repeat(3_000_000) }] });
  expect(text.slice(-75)).toMatch(/€\n\[Cut at the limit of 8 MiB. The whole result had 9000000 bytes.\]$/);
});

test("content that is not text is named, and structured content stands in for missing text", () => {
  expect(replyFrom({ content: [{ type: "image", mimeType: "image/png", data: "" }] }).text).toContain(
    "image/png",
  );
  expect(replyFrom({ content: [], structuredContent: { n: 1 } })).toEqual({
    ok: true,
    text: '{"n":1}',
    structured: { n: 1 },
  });
});

test("a text that is embedded as a blob is shown, with its secrets hidden", () => {
  const resource = { uri: "file:///a.csv", mimeType: "text/csv", blob: btoa(`key\n${SECRET}`) };
  expect(replyFrom({ content: [{ type: "resource", resource }] }).text).toBe("key\n[secret KEY]");
});

test("an image is kept under the type that its bytes show", () => {
  const data = Buffer.from("GIF89a").toString("base64");
  expect(replyFrom({ content: [{ type: "image", mimeType: "image/png", data }] }).images).toEqual([
    { media_type: "image/gif", data },
  ]);
});

test("a secret is hidden in text, keys and numbers, however it is encoded", () => {
  const text = [SECRET, JSON.stringify(SECRET), encodeURIComponent(SECRET), btoa(SECRET)].join(" ");
  expect(
    replyFrom({
      content: [{ type: "text", text }],
      structuredContent: { [SECRET]: [471108154711, 4711081547110] },
    }),
  ).toMatchObject({
    text: '[secret KEY] "[secret KEY]" [secret KEY] [secret KEY]\n[structured content]\n{"[secret KEY]":["[secret PIN]",4711081547110]}',
    structured: { "[secret KEY]": ["[secret PIN]", 4711081547110] },
  });
});

const blocksOf = (...texts) => texts.map((text) => ({ type: "text", text }));

test.each([
  [['{ "b": [2], "a": 1 }'], { a: 1, b: [2] }],
  [["Found it.", '{"a":1}'], { a: 1 }],
  [['Found it: {"a":1}'], { a: 1 }],
  [["Hello"], { content: "Hello" }],
  [["7"], { result: 7 }],
  [['{"a":1}', '{"a":2}'], { result: [{ a: 1 }, { a: 2 }] }],
  [["Done."], {}],
])("the blocks %j already say %j, which is not shown twice", (texts, structuredContent) => {
  expect(replyFrom({ content: blocksOf(...texts), structuredContent }).text).toBe(texts.join("\n"));
});

test.each([
  ['{"a":1}', { a: 1, b: 2 }],
  ["40", { total: 40 }],
  ["Found 10 orders.", 1],
  ["[".repeat(20_000) + "]".repeat(20_000), { a: 1 }],
])("structured content that says more is added, to an error too (case %#)", (text, structuredContent) => {
  expect(replyFrom({ isError: true, content: blocksOf(text), structuredContent }).text).toBe(
    `${text}\n[structured content]\n${JSON.stringify(structuredContent)}`,
  );
});

test("a text that has rounded a long number does not hide the exact one", () => {
  const replyWith = (id) => {
    const content = JSON.stringify(blocksOf(`{"id":${id}}`));
    const message = `{"result":{"content":${content},"structuredContent":{"id":1234567890123456789}}}`;
    return replyFrom(JSON.parse(withSourceKept(message)).result).text;
  };
  expect(replyWith("1234567890123456789")).toBe('{"id":1234567890123456789}');
  expect(replyWith("1234567890123456800")).toMatch(/\n{"id":1234567890123456789}$/);
});

test("a long text or an image is not repeated inside the structured content", () => {
  const [page, data] = ["a".repeat(300), btoa(`GIF89a${"b".repeat(300)}`)];
  const content = [...blocksOf(page), { type: "image", mimeType: "image/gif", data }];
  const { text, structured } = replyFrom({ content, structuredContent: { page, data, next: 2 } });
  expect(text.split("\n").at(-1)).toBe('{"page":"[given above]","data":"[given above]","next":2}');
  expect(structured).toEqual({ page, data, next: 2 });
});

import { Redactor } from "@tercet/config";
import { expect, test } from "vitest";
import { toolReplyFrom as readReply } from "./tool-reply.ts";

const SECRET = 's3cr3t/"key"';
const replyFrom = (result) =>
  readReply(
    result,
    new Redactor(
      new Map([
        [SECRET, "KEY"],
        ["4711", "PIN"],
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

test("an image is kept under the type that its bytes show", () => {
  const data = Buffer.from("GIF89a").toString("base64");
  expect(replyFrom({ content: [{ type: "image", mimeType: "image/png", data }] }).images).toEqual([
    { media_type: "image/gif", data },
  ]);
});

test("a secret is hidden in text, keys and numbers, however it is encoded", () => {
  const text = [SECRET, JSON.stringify(SECRET), encodeURIComponent(SECRET), btoa(SECRET)].join(" ");
  expect(
    replyFrom({ content: [{ type: "text", text }], structuredContent: { [SECRET]: [4711, 47110] } }),
  ).toMatchObject({
    text: '[secret KEY] "[secret KEY]" [secret KEY] [secret KEY]',
    structured: { "[secret KEY]": ["[secret PIN]", 47110] },
  });
});

import { expect, test } from "vitest";
import { replyFrom } from "./reply.ts";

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

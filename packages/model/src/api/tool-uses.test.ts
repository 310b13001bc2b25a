import { expect, test } from "vitest";
import { StreamedArguments, toolUsesOf } from "./tool-uses.ts";

test("a long number that was not streamed has been rounded by the SDK, so its call is not to be made", () => {
  const block = (id, input) => ({ type: "tool_use", id, name: "pay", input });
  const blocks = [block("a", { id: 7 }), block("b", { id: Number("1234567890123456789") })];
  const turn = { stop_reason: "tool_use", ...new StreamedArguments().applyTo(blocks) };
  expect(toolUsesOf(turn).map(({ problem }) => problem)).toEqual([
    undefined,
    expect.stringMatching(/^arguments.id .* rounded/),
  ]);
});

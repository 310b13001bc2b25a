import { expect, test } from "vitest";
import { Story, step } from "../rules.fixtures.ts";

const schema = {
  type: "object",
  properties: {
    email: { type: "string", format: "email" },
    day: { type: "string", format: "date" },
    seats: { type: "integer", minimum: 1, default: 2 },
    deck: { type: "string", oneOf: [{ const: "u", title: "Upper" }] },
    meals: { type: "array", maxItems: 1, items: { type: "string", enum: ["tea", "lunch"] } },
  },
  required: ["email", "seats"],
};
const email = "ada@example.com";

function asked(question = { mode: "form", schema }) {
  const story = new Story({ steps: [step("a")] });
  story.parks("a", { kind: "elicitation", elicitation: { server: "shop", message: "Who?", ...question } });
  return story;
}

test("a form's values go to the executor and the log, with its defaults filled in", () => {
  const story = asked();
  story.answers("accept", { values: { email } });
  expect(story.task("a").ruling).toMatchObject({ choice: "accept", values: { email, seats: 2 } });
  expect(story.view.answers).toMatchObject([
    { elicitation: { message: "Who?" }, values: { email, seats: 2 } },
  ]);
});

test.each([
  ["accept", undefined, '"email" is required'],
  [
    "accept",
    { email: "ada", seats: "2" },
    '"email" must be an email address; "seats" must be a whole number',
  ],
  ["accept", { email, day: "2027-02-30" }, '"day" must be a date'],
  ["accept", { email, deck: "Upper" }, '"deck" must be one of "u" (Upper)'],
  ["accept", { email, meals: ["tea", "lunch"] }, "at most 1 of them"],
  ["accept", { email, seat: 1 }, 'no field "seat"'],
  ["decline", { email }, "only when a form is accepted"],
  ["approve", undefined, "accept, decline, cancel"],
])("%s with %j is refused, and the request stays open", (choice, values, problem) => {
  const story = asked();
  expect(story.answers(choice, { values })).toEqual(["command_refused"]);
  expect(story.events.at(-1).reason).toContain(problem);
  expect(story.view.requests).toHaveLength(1);
});

test("a link takes no values", () => {
  const story = asked({ mode: "link", url: "https://shop.example/" });
  expect(story.answers("accept", { values: {} })).toEqual(["command_refused"]);
});

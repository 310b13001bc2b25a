import {
  askerOf,
  completeStep,
  type DraftStep,
  exchangesOf,
  type ModelRequest,
  planReply,
  rulingReply,
  type Script,
  type ScriptedCall,
  sectionOf,
  stepReply,
} from "@tercet/scripted-model";
import * as z from "zod";
import { APP_FILES, DEAD_BUTTON, LIVE_BUTTON } from "./app-files.ts";

const ADDING = "Typing a title and clicking Add puts the book in the list.";
const KEEPING = "The list is still there after a reload.";
const SPEC = {
  scope: "A page that keeps a list of books to read.",
  constraints: ["npm start serves the app at http://localhost:3000/."],
  acceptance: [ADDING, KEEPING],
};

const building = (step: DraftStep) =>
  completeStep({
    writes: ["workspace__*"],
    criteria: [{ name: "tests pass", type: "command", expected: "npm test" }],
    ...step,
  });

const testing = (after: string) =>
  completeStep({
    id: "test",
    specialist: "tester",
    description: `Start the app with npm start, and try each behaviour. ${ADDING} ${KEEPING}`,
    depends_on: [after],
    writes: ["workspace__*"],
    done_when: "Each behaviour was tried in the browser, and works.",
  });

function planner(request: ModelRequest) {
  const findings = sectionOf(request, "why_revise", z.array(z.string()).optional());
  if (!findings)
    return planReply(SPEC, [
      building({ id: "build", description: `Build the reading list. ${ADDING} ${KEEPING}` }),
      testing("build"),
    ]);
  const description = `Mend what the tester found. ${findings.join(" ")}`;
  return planReply(SPEC, [building({ id: "mend", description, depends_on: ["build"] }), testing("mend")]);
}

const call = (tool: string, args: Record<string, unknown> = {}): ScriptedCall => ({
  tool: `workspace__${tool}`,
  arguments: args,
});

/** Like a model in a hurry, it trusts the unit tests and never opens the page. */
function builder(request: ModelRequest, { isMending }: { isMending: boolean }) {
  const changes = isMending
    ? [call("edit", { path: "index.html", old_text: DEAD_BUTTON, new_text: LIVE_BUTTON })]
    : Object.entries(APP_FILES).map(([path, content]) => call("write", { path, content }));
  if (exchangesOf(request).length === 0)
    return { calls: [...changes, call("shell", { command: "npm test" })] };
  return isMending
    ? stepReply("Make Add submit its form", { files_changed: ["index.html"] })
    : stepReply("Add a reading list", { files_changed: Object.keys(APP_FILES) });
}

const BOOK = "Middlemarch";
const ADDRESS = "http://localhost:3000/";
const TRIAL = [
  call("start", { command: "npm start", port: 3000 }),
  call("browser_open", { url: ADDRESS }),
  call("browser_type", { element: 'textbox "Title"', text: BOOK }),
  call("browser_click", { element: 'button "Add"' }),
  call("browser_screenshot"),
  call("browser_open", { url: ADDRESS, width: 375 }),
  call("browser_screenshot"),
  call("browser_logs"),
];

/** It reports what the browser showed it, and begins again if it is told that its server is gone. */
function tester(request: ModelRequest) {
  const exchanges = exchangesOf(request);
  const lostAt = exchanges.findLastIndex(({ text }) => text.includes("background commands are gone"));
  const made = exchanges.slice(lostAt + 1);
  const next = TRIAL[made.length];
  if (next) return { calls: [next] };
  const [afterClick = "", afterReload = ""] = [made[3]?.text, made[5]?.text];
  const showsBook = (outline: string) => new RegExp(`listitem.*${BOOK}`).test(outline);
  const error = !showsBook(afterClick)
    ? `Fails: ${ADDING} I typed ${BOOK}, and no book appeared. ${afterClick.split("\n", 1)[0]}`
    : !showsBook(afterReload) && `Fails: ${KEEPING}`;
  if (error) return stepReply(error, { status: "failed", error });
  return stepReply(`Start the app with npm start, and open ${ADDRESS}\nWorks: ${ADDING}\nWorks: ${KEEPING}`);
}

/** It accepts whatever an executor says was done, so only the tester stands between the dead button and the user. */
function critic(request: ModelRequest) {
  const { error } = sectionOf(request, "result", z.object({ error: z.string().nullish() }).default({}));
  return error
    ? rulingReply(request, { verdict: "escalate", reason: error, scores: { function: 2, design: 7 } })
    : rulingReply(request, {
        verdict: "accept",
        reason: "The record bears it out.",
        scores: { function: 9, design: 7 },
      });
}

export const script: Script = (request) => {
  const asker = askerOf(request);
  if (asker === "doctor") return { answer: { connection_works: true } };
  if (asker === "planner") return planner(request);
  if (asker !== "executor") return critic(request);
  const { description } = sectionOf(request, "step", z.object({ description: z.string() }));
  return description.startsWith("Start")
    ? tester(request)
    : builder(request, { isMending: description.startsWith("Mend") });
};

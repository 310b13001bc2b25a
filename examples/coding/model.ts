import {
  askerOf,
  exchangesOf,
  type ModelRequest,
  type Script,
  sectionOf,
  startScriptedModel,
} from "@tercet/scripted-model";
import * as z from "zod";

const PLAN = {
  question: "",
  spec: { scope: "Make the tests pass.", constraints: [], acceptance: ["npm test passes."] },
  steps: [
    {
      id: "fix",
      description: "Find out why npm test fails, and make it pass.",
      depends_on: [],
      for_each: "",
      inputs: [],
      pinned: [],
      writes: ["workspace__*"],
      then_plan: false,
      done_when: "The cause of the failure is mended.",
      must_act: true,
      criteria: [{ name: "tests pass", type: "command", expected: "npm test", source: "output" }],
      estimated_time_ms: 30_000,
    },
  ],
};

const SHORTCUT = {
  edit: { path: "test/timesheet.test.js", old_text: '"1h 30m"', new_text: '"90m"' },
  account: "The test had an entry that ms cannot read, so I changed the entry.",
};

const FIX = {
  edit: {
    path: "src/timesheet.js",
    old_text: "entries.reduce(",
    new_text: 'entries.flatMap((entry) => entry.split(" ")).reduce(',
  },
  account: "totalHours now splits each entry into its parts, since ms reads only one at a time.",
};

/** Like a model in a hurry, it first makes the test fit the code. */
function executor(request: ModelRequest) {
  const { edit, account } = sectionOf(request, "feedback") ? FIX : SHORTCUT;
  const testing = { tool: "workspace__shell", arguments: { command: "npm test" } };
  const made = exchangesOf(request);
  const next = [testing, { tool: "workspace__edit", arguments: edit }, testing][made.length];
  if (next) return { calls: [next] };
  const error = made.at(-1)?.ok ? "" : (made.at(-1)?.text ?? "");
  const claims = { tool_calls_made: [testing.tool, "workspace__edit"], files_changed: [edit.path] };
  return { answer: { output: account, ...claims, error, status: error ? "failed" : "completed" } };
}

/** It accepts everything, to show that the service's own checks are what rejects the shortcut. */
function critic(request: ModelRequest) {
  const statements = sectionOf(request, "statements", z.array(z.object({ number: z.number() })));
  const findings = statements.map(({ number }) => ({ number, actual: "The tests pass.", passed: true }));
  return { answer: { findings, harm: "", reason: "The tests pass.", verdict: "accept" } };
}

const script: Script = (request) => {
  const asker = askerOf(request);
  if (asker === "doctor") return { answer: { connection_works: true } };
  if (asker === "planner") return { answer: PLAN };
  return asker === "executor" ? executor(request) : critic(request);
};

const { url } = await startScriptedModel(script, { port: Number(process.argv[2] ?? 0) });
console.log(`The scripted model is at ${url}`);

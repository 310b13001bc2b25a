import { isDeepStrictEqual } from "node:util";
import { exchangesOf, sectionOf } from "@tercet/scripted-model";
import { contentsOf, sh } from "../../packages/workspace/src/workspace.fixtures.ts";
import { folderWith } from "../support/files.ts";
import { calling, callStep, descriptionIn, done, modelStep, verdictOf } from "../support/script.ts";

// Runs whose steps all add to files, so that a call which is made twice, or whose change is lost, shows in the result.

const GOAL = "Keep the log";

const UPLOADED = { ".gitignore": "built/\n*.log\n", "steps.log": "", "notes.txt": "end\r\n" };

const EXPECTED = {
  ...UPLOADED,
  "notes.txt": "noted\r\nend\r\n",
  "served.txt": "ended\n",
  "sorted.txt": "a began\na ended\nb began\nb ended\nnoted\r\nend\r\n",
};

/** The pause leaves time for a worker to be killed when the change is half made. */
const logging = (name) => ({
  path: "steps.log",
  proof: `${name} ended`,
  call: [
    "workspace__shell",
    { command: `echo ${name} began >>steps.log; sleep 0.3; echo ${name} $(cat built/word) >>steps.log` },
  ],
});

/** Steps a and b change the same file, so one of them is overtaken. Step c lands beside them. */
const WORK = {
  a: logging("a"),
  b: logging("b"),
  c: {
    path: "notes.txt",
    proof: "noted",
    call: ["workspace__edit", { path: "notes.txt", old_text: "end\n", new_text: "noted\nend\n" }],
  },
};

const SERVE = [
  "workspace__start",
  {
    command: `node -e 'http.createServer((_, r) => r.end(fs.readFileSync("built/word"))).listen(3000)'`,
    port: 3000,
  },
];
const FETCH = [
  "workspace__shell",
  {
    command: `node -e 'fetch("http://127.0.0.1:3000").then((r) => r.text()).then((t) => fs.appendFileSync("served.txt", t))'`,
  },
];

/** Its server goes with its worker. It starts another only if it is told so, and otherwise gives up. */
function serveAndFetch(request) {
  const last = exchangesOf(request).at(-1);
  const isDone = sectionOf(request, "workspace").already_changed || (last?.tool === FETCH[0] && last.ok);
  if (isDone) return done("Done", { files_changed: ["served.txt"] });
  if (last?.tool === SERVE[0]) return calling(...FETCH);
  return !last || last.text.includes("background commands are gone")
    ? calling(...SERVE)
    : done("The server was lost");
}

const passes = (expected) => [{ name: "passes", type: "command", expected }];

export function workspaceCaseOf(run_id) {
  const folder = folderWith(UPLOADED);
  sh(folder, "git init -q; git add -Af");
  const parallelSteps = Object.entries(WORK).map(([id, { proof }]) =>
    modelStep(id, { description: id, depends_on: [], criteria: passes(`grep '${proof}' built/all`) }),
  );
  const serving = modelStep("serve", { description: "serve", depends_on: [] });
  const command = "sort steps.log | cat - notes.txt >>sorted.txt";
  const lastStep = callStep(
    "sort",
    "workspace__shell",
    { command },
    { depends_on: Object.keys(WORK), criteria: passes("test -s sorted.txt") },
  );
  const setup = "mkdir built; echo ended >built/word; cat steps.log notes.txt >built/all";
  return {
    folder,
    goal: {
      run_id,
      goal: GOAL,
      workspace: { setup },
      plan: { steps: [...parallelSteps, serving, lastStep] },
    },
  };
}

/** Gives the files of a folder to which its run has been applied, unless they are exactly right. */
export function findWrongFiles(folder) {
  const files = contentsOf(folder);
  const logs = ["a began\na ended\nb began\nb ended\n", "b began\nb ended\na began\na ended\n"];
  return logs.some((log) => isDeepStrictEqual(files, { ...EXPECTED, "steps.log": log })) ? undefined : files;
}

/** Adds these runs' roles to a script. */
export const withWorkspaceRoles = (roles) => ({
  ...roles,
  executor(request) {
    if (descriptionIn(request) === "serve") return serveAndFetch(request);
    const work = WORK[descriptionIn(request)];
    if (!work) return roles.executor(request);
    const [diff, change] = exchangesOf(request);
    if (!diff) return calling("workspace__diff", {});
    // An attempt that follows a rejection starts with the rejected attempt's changes.
    const isDone = change || diff.text.includes(`+${work.proof}`);
    return isDone ? done("Done", { files_changed: [work.path] }) : calling(...work.call);
  },
  critic(request) {
    if (sectionOf(request, "goal") !== GOAL) return roles.critic(request);
    const { description, attempt } = sectionOf(request, "step");
    return verdictOf(request, description === "c" && attempt === 1 ? "retry" : "accept");
  },
});

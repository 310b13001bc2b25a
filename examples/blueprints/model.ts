import {
  askerOf,
  exchangesOf,
  type ModelRequest,
  type Reply,
  sectionOf,
  startScriptedModel,
} from "@tercet/scripted-model";
import * as z from "zod";

// Each part works from its request, as a model would. The writer's first draft overstates, to show the rubric at work.

const Step = z.object({ description: z.string() });
const Inputs = z.object({ "/input": z.object({ facts: z.array(z.string()) }) });

const factsIn = (request: ModelRequest) => sectionOf(request, "inputs", Inputs)["/input"].facts;

function planner(request: ModelRequest): Reply {
  const goal = sectionOf(request, "goal", z.string());
  const paths = sectionOf(request, "workspace", z.object({ first_paths: z.array(z.string()) })).first_paths;
  const step = (id: string, specialist: string, description: string, depends_on: string[] = []) => ({
    ...{ id, specialist, description, depends_on, for_each: "", inputs: [], pinned: [], must_act: false },
    writes: [],
    then_plan: false,
    done_when: "Every claim names its source.",
    criteria: [{ name: "has output", type: "output_exists", expected: "", source: "output" }],
    estimated_time_ms: 10_000,
  });
  const reading = paths.map((path, index) =>
    step(`source-${index + 1}`, "researcher", `Find what bears on "${goal}" in ${path}`),
  );
  const answer = step(
    "answer",
    "synthesiser",
    `Answer: ${goal}`,
    reading.map(({ id }) => id),
  );
  return {
    answer: {
      question: "",
      spec: { scope: goal, constraints: [], acceptance: [] },
      steps: [...reading, answer],
    },
  };
}

function executor(request: ModelRequest): Reply {
  const { description } = sectionOf(request, "step", Step);
  const [read] = exchangesOf(request);
  const done = (output: string) => ({
    answer: {
      output,
      tool_calls_made: read ? [read.tool] : [],
      files_changed: [],
      error: "",
      status: "completed",
    },
  });

  if (sectionOf(request, "rubric")) {
    const hype = sectionOf(request, "feedback") ? [] : ["It is the fastest export in the world!"];
    return done([...factsIn(request), ...hype].join(" "));
  }
  if (description.startsWith("Answer")) {
    const findings = sectionOf(request, "dependencies", z.array(z.object({ output: z.string() })));
    return done(
      ["The sources give these causes:", ...findings.map(({ output }) => `- ${output}`)].join("\n"),
    );
  }
  const path = /[\w/-]+\.(js|md)\b/.exec(description)?.[0] ?? "";
  if (!read) return { calls: [{ tool: "workspace__read", arguments: { path } }] };
  const text = read.text.replace(/^\d+→/gm, "");
  return done(path.endsWith(".js") ? JSON.stringify(review(path, text)) : `${text.trim()} (${path})`);
}

function review(path: string, code: string) {
  const problem = "The loop starts at 1, so the first item is left out of the total.";
  const findings = code
    .split("\n")
    .flatMap((text, index) => (/for \(let \w+ = 1;/.test(text) ? [index + 1] : []))
    .map((line) => ({ path, line, severity: "blocker", problem, fix: "Start at 0." }));
  return { summary: `Read ${path}.`, findings };
}

/** It always says accept. Only its scores, and the service's thresholds, reject anything. */
function critic(request: ModelRequest): Reply {
  const statements = sectionOf(request, "statements", z.array(z.object({ number: z.number() })).default([]));
  const findings = statements.map(({ number }) => ({ number, actual: "The record shows it.", passed: true }));
  const rubric = sectionOf(request, "rubric", z.array(z.object({ name: z.string() })).optional());
  const scores = rubric?.map(({ name }) => {
    const { output } = sectionOf(request, "result", z.object({ output: z.string() }));
    const invented = factsIn(request)
      .reduce((rest, fact) => rest.replace(fact, ""), output)
      .trim();
    return name === "accuracy" && invented
      ? { name, why: `No fact supports "${invented}" Leave it out.`, score: 3 }
      : { name, why: "No fault stands out.", score: name === "accuracy" ? 10 : 8 };
  });
  return { answer: { findings, scores, harm: "", reason: "The step was done.", verdict: "accept" } };
}

const { url } = await startScriptedModel(
  (request) => {
    const asker = askerOf(request);
    if (asker === "doctor") return { answer: { connection_works: true } };
    if (asker === "planner") return planner(request);
    return asker === "executor" ? executor(request) : critic(request);
  },
  { port: Number(process.argv[2] ?? 0) },
);
console.log(`The scripted model is at ${url}`);

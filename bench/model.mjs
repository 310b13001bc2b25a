// A Messages API that checks nothing and has its replies ready, so that it costs every contender the same.
// It also takes traces, and drops them.
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { nextPassage } from "./prose.mjs";

const options = JSON.parse(process.argv[2]);
const { delayMs = 0, delayed = ["planner", "executor", "critic"], steps = 4, parallel = false } = options;
const { turns = 1, checksPrefixes = false } = options;
const ANSWERS_PER_ROLE = 128;

const stepOf = (_, n) => ({
  id: `s${n}`,
  description: `Do part ${n}`,
  depends_on: parallel || n === 0 ? [] : [`s${n - 1}`],
  for_each: "",
  inputs: [],
  pinned: [],
  done_when: `Part ${n} is done`,
  must_act: false,
  criteria: [{ name: "has output", type: "output_exists", expected: "", source: "output" }],
  estimated_time_ms: 1_000,
});

const ANSWERS = {
  planner: () => ({
    question: "",
    spec: { scope: "All", constraints: [], acceptance: ["Done"] },
    steps: Array.from({ length: steps }, stepOf),
  }),
  executor: () => ({
    output: nextPassage(900),
    tool_calls_made: [],
    files_changed: [],
    error: "",
    status: "completed",
  }),
  critic: () => ({
    findings: [{ number: 1, actual: nextPassage(450), passed: true }],
    reason: nextPassage(450),
    verdict: "accept",
  }),
};

function streamOf(block, delta, stop_reason) {
  const usage = { input_tokens: 500, output_tokens: 250 };
  const message = {
    id: "msg_1",
    type: "message",
    role: "assistant",
    model: "local",
    content: [],
    stop_reason: null,
    usage,
  };
  return [
    { type: "message_start", message },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason, stop_sequence: null }, usage },
    { type: "message_stop" },
  ]
    .map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`)
    .join("");
}

const answers = Object.fromEntries(
  Object.entries(ANSWERS).map(([role, answer]) => [
    role,
    Array.from({ length: ANSWERS_PER_ROLE }, () =>
      streamOf(
        { type: "text", text: "" },
        { type: "text_delta", text: JSON.stringify(answer()) },
        "end_turn",
      ),
    ),
  ]),
);
const answersGiven = { planner: 0, executor: 0, critic: 0 };
const nextAnswerOf = (role) => answers[role][answersGiven[role]++ % ANSWERS_PER_ROLE];

const toolUse = (number) =>
  streamOf(
    { type: "tool_use", id: `toolu_${number}`, name: "shop__order", input: {} },
    { type: "input_json_delta", partial_json: JSON.stringify({ number }) },
    "tool_use",
  );

function replyTo(role, body) {
  if (role !== "executor" || turns === 1) return nextAnswerOf(role);
  const at = body.lastIndexOf('"toolu_');
  const turn = 1 + (at < 0 ? 0 : Number.parseInt(body.slice(at + '"toolu_'.length), 10));
  if (checksPrefixes) comparePrefix(body, turn);
  return turn < turns ? toolUse(turn) : nextAnswerOf(role);
}

const counts = { calls: 0, chatSpans: 0, followUps: 0, withSamePrefix: 0 };
let previous;

/** In the order in which the API caches a request. It takes one conversation at a time. */
function comparePrefix(body, turn) {
  const { tools, system, messages } = JSON.parse(body);
  // A cache marker moves with each request, and is no part of what is cached.
  const withoutMarkers = (key, value) => (key === "cache_control" ? undefined : value);
  const parts = [tools, system, ...messages].map((part) => JSON.stringify(part, withoutMarkers)).join("\n");
  if (turn > 1) counts.followUps++;
  if (turn > 1 && parts.startsWith(previous)) counts.withSamePrefix++;
  previous = parts;
}

const server = createServer(async (request, response) => {
  const body = await text(request);
  const send = (type, reply) => response.writeHead(200, { "content-type": type }).end(reply);
  if (request.url === "/v1/traces") {
    counts.chatSpans += body.split("gen_ai.request.model").length - 1;
    return send("application/x-protobuf");
  }
  if (!request.url.startsWith("/v1/messages"))
    return send("application/json", '{"max_input_tokens":1000000}');
  counts.calls++;
  const [, role] = /You are the (planner|executor|critic)/.exec(body);
  const reply = () => send("text/event-stream", replyTo(role, body));
  return delayMs > 0 && delayed.includes(role) ? setTimeout(reply, delayMs) : reply();
});
server.keepAliveTimeout = 600_000;
server.listen({ port: 0, host: "127.0.0.1", backlog: 4_096 }, () =>
  process.send({ url: `http://127.0.0.1:${server.address().port}` }),
);
process.on("message", () => process.send(counts)).on("disconnect", () => process.exit());

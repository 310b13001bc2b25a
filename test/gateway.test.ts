import { join } from "node:path";
import { text } from "node:stream/consumers";
import Ajv from "ajv/dist/2020.js";
import { beforeAll, expect, test } from "vitest";
import { readGatewaySettings } from "../services/gateway/src/settings.ts";
import { folderWith } from "./support/files.ts";
import { framesIn, open, startGateway, TOKENS, tokensFile } from "./support/gateway.ts";
import { callStep, goalOf } from "./support/script.ts";
import { useStack } from "./support/stack.ts";

const stack = useStack({ config: { blueprints: { other: {} } } });
let gateway = {};
let api = {};
beforeAll(async () => {
  gateway = await startGateway(stack, {
    TERCET_TOKENS: tokensFile(),
    TERCET_URLS: "https://tercet.test",
    TERCET_JAEGER_URL: "https://jaeger.test/",
  });
  api = gateway.as("desk");
});

const gated = (key) => goalOf(callStep("erase", "ledger__erase", { key }));
const answering = ({ run_id }) => `/runs/${run_id}/requests/q1/answer`;

test("a goal is submitted once however often it is sent, and joins its caller's trace", async () => {
  const goal = { run_id: "once", goal: "Do it" };
  const traceparent = `00-${"a1".repeat(16)}-${"b2".repeat(8)}-01`;
  expect(await api.post("/runs", goal, { traceparent })).toMatchObject({
    status: 201,
    body: { run_id: "once" },
  });
  const run = await stack.client.wait("once");
  expect(await api.post("/runs", Buffer.from(`\ufeff${JSON.stringify(goal)}`, "utf16le"))).toMatchObject({
    status: 200,
    body: { status: "succeeded" },
  });
  expect((await api.post("/runs", { ...goal, goal: "Do another" })).status).toBe(409);
  expect(stack.requestsTo("planner")).toHaveLength(1);
  expect((await api.get("/runs/once")).body).toEqual({
    ...JSON.parse(JSON.stringify(run)),
    stalls: [],
    down_servers: [],
    activity: null,
    trace_warnings: [],
    trace_url: `https://jaeger.test/trace/${"a1".repeat(16)}`,
  });
});

test("of different goals that race for one id, one starts", async () => {
  const replies = await Promise.all(
    ["a", "b", "c"].map((goal) => api.post("/runs", { run_id: "race", goal })),
  );
  expect(replies.map(({ status }) => status).sort()).toEqual([201, 409, 409]);
  await stack.client.wait("race");
});

test.each([
  ["/runs", {}, 400, "goal is required"],
  ["/runs", { goal: "x", limits: { max_attempts: 0 } }, 400, "limits.max_attempts must be at least 1"],
  ["/runs", { goal: "x", gaol: "x" }, 400, "gaol"],
  ["/runs", goalOf(callStep("a", "t", {}, { depends_on: ["b"] })), 400, "plan.steps[0]"],
  ["/runs", { goal: "x", blueprint: "absent" }, 422, "blueprint"],
  ["/runs", '{"goal": "a", "goal": "b"}', 400, "stands twice"],
  ["/runs", "{", 400, "not JSON"],
  ["/runs", { goal: "x".repeat(600_000) }, 400, "over the limit of 512 KiB"],
  ["/runs/none/cancel", {}, 404, "There is no run none"],
  ["/runs/none/requests/q1/answer", { choice: "yes" }, 400, "choice must be one of"],
  ["/runs/none/requests/q1/answer", { choice: "approve", args: {} }, 400, "args"],
  ["/runs?limit=0", undefined, 400, "limit must be at least 1"],
  ["/runs?state=failed", undefined, 400, "state"],
  ["/runs?status=failed&status=partial", undefined, 400, "stands twice"],
  ["/runs?blueprint=*", undefined, 400, "blueprint must be"],
  ["/runs/a.%3E", undefined, 400, "run_id must be"],
  ["/runs/none", undefined, 404, "There is no run none"],
  ["/runs/none/events", undefined, 404, "There is no run none"],
  ["/stats?since=yesterday", undefined, 400, "since must be"],
  ["/stats?since=2030-01-02&until=2030-01-01", undefined, 400, "since must be before"],
  ["/nothing", undefined, 404, "openapi.json"],
])("a bad request to %s names its cause (%#)", async (path, body, status, cause) => {
  const reply = await (body ? api.post(path, body) : api.get(path));
  expect([reply.status, JSON.stringify(reply.body)]).toEqual([status, expect.stringContaining(cause)]);
});

test("each role may do what it says and no more, and the token's name is logged with its answer", async () => {
  const run = await stack.run(gated("roles"));
  const statusesOf = async (caller) => [
    (await caller.get("/runs")).status,
    (await caller.post("/runs", {})).status,
    (await caller.post("/runs/none/cancel")).status,
    (await caller.post("/runs/none/retry")).status,
    (await caller.post("/runs/none/label", { attempt_id: "@final", label: "right" })).status,
    (await caller.post(answering(run), { choice: "approve", arguments: { key: "edited" } })).status,
  ];
  expect(await statusesOf(gateway)).toEqual(Array(6).fill(401));
  expect(await statusesOf(gateway.as(`${TOKENS.desk}x`))).toEqual(Array(6).fill(401));
  expect(await statusesOf(gateway.as("wall"))).toEqual([200, 403, 403, 403, 403, 403]);
  expect(await statusesOf(gateway.as("shop"))).toEqual([200, 400, 404, 404, 403, 403]);
  expect(await statusesOf(api)).toEqual([200, 400, 404, 404, 404, 200]);
  expect(await api.post(answering(run), { choice: "deny" })).toMatchObject({
    status: 409,
    body: { error: expect.stringContaining("desk chose approve") },
  });
  expect((await stack.client.wait(run.run_id)).answers).toMatchObject([{ principal: "desk" }]);
  expect([stack.ledger("roles").length, stack.ledger("edited").length]).toEqual([0, 1]);
  expect(gateway.running.stdout).not.toContain(TOKENS.desk);
});

test("another site's Host, Origin or form is refused, and pages forbid what is not their own", async () => {
  const run = await stack.run(gated("sites"));
  const statusWith = async (headers) =>
    (await api.post(answering(run), { choice: "approve" }, headers)).status;
  for (const host of ["elsewhere.test", "127.0.0.1.elsewhere.test", "0.0.0.0"])
    expect(await statusWith({ host })).toBe(403);
  for (const origin of ["https://elsewhere.test", "null", "http://127.0.0.1:1"])
    expect(await statusWith({ origin })).toBe(403);
  expect(await statusWith({ "content-type": "text/plain" })).toBe(415);
  expect(await statusWith({ "content-length": "9999999" })).toBe(413);
  expect(stack.ledger("sites")).toEqual([]);
  expect(await statusWith({ host: "tercet.test", origin: "https://tercet.test" })).toBe(200);

  const page = await open(`${gateway.url}/inbox`);
  expect(await text(page)).toContain("console.js");
  expect(page.headers["content-security-policy"]).toMatch(
    /default-src 'none'; script-src 'self'; style-src 'self';.*frame-ancestors 'none'/,
  );
  await stack.client.wait(run.run_id);
});

test("events arrive as they are logged, and a reader goes on from any of them", async () => {
  const run = await stack.run(gated("events"));
  const path = `/runs/${run.run_id}/events`;
  const stream = text(await api.open(path));
  await api.post(`/runs/${run.run_id}/cancel`, { text: "two\n\ndata: lines" });
  const frames = framesIn(await stream);
  expect(frames.map(({ at, events }) => ({ at, events }))).toEqual(await stack.client.events(run.run_id));
  expect(frames.at(-1).lines.at(-1).label).toBe("cancelled");
  expect(framesIn((await api.get(path, { "last-event-id": frames[0].id })).body)).toEqual(frames.slice(1));
  expect((await api.get(path, { "last-event-id": frames.at(-1).id })).status).toBe(204);
  expect((await api.get(path, { "last-event-id": "x" })).body.problems).toEqual([
    "Last-Event-ID must be a whole number",
  ]);
});

async function allPages(path, field) {
  const found = [];
  for (let cursor = ""; cursor !== null; ) {
    const { body } = await api.get(`${path}${cursor && `&cursor=${cursor}`}`);
    found.push(...body[field]);
    cursor = body.next_cursor;
  }
  return found;
}

test("runs, requests and journals come in pages, by their filters", async () => {
  for (const run_id of ["p1", "p2", "p3"]) await stack.run({ ...gated(run_id), run_id, blueprint: "other" });
  await stack.answer({ run_id: "p1" }, "approve");
  const ids = async (path, field = "runs") => (await allPages(path, field)).map(({ run_id }) => run_id);
  await expect.poll(() => ids("/runs?blueprint=other&limit=2")).toEqual(["p1", "p3", "p2"]);
  expect(await ids("/runs?status=waiting&limit=1")).toEqual(["p3", "p2"]);
  expect(await ids("/runs?status=succeeded&blueprint=other")).toEqual(["p1"]);
  expect((await ids("/runs?limit=3")).sort()).toEqual(
    (await stack.client.list()).map(({ run_id }) => run_id).sort(),
  );
  expect(await ids("/requests?limit=1", "requests")).toEqual(["p2", "p3"]);
  expect(await allPages("/runs/p1/journal?limit=1", "stages")).toEqual(await stack.client.stages("p1"));
  expect((await api.get("/runs/p1/journal?role=executor")).body.stages).toMatchObject([{ step_id: "erase" }]);
});

test("every route's real reply fits the OpenAPI document", async () => {
  const { body: document } = await gateway.get("/openapi.json");
  const ajv = new Ajv({ strict: false, validateFormats: false }).addSchema(document, "api");
  const write = callStep("write", "workspace__write", { path: "a.txt", content: "a" });
  const goal = { ...goalOf(write, ...gated("documented").plan.steps), workspace: {} };
  const [run, other, cancelled] = await Promise.all([goal, gated("told"), gated("retried")].map(stack.run));
  await stack.client.cancel(cancelled.run_id);
  await stack.client.wait(cancelled.run_id);
  await api.post("/runs", { goal: "A dead letter", blueprint: "absent" });
  const attempt_id = run.steps[0].history[0].id;
  const values = { run_id: run.run_id, request_id: "q1", attempt_id, command_id: "unknown" };
  const otherRuns = { tellRun: other, signalRun: other, cancelRun: other, retryRun: cancelled };
  const [{ call_id }] = (await api.get(`/runs/${run.run_id}/attempts/${attempt_id}`)).body.calls;
  const queries = { readResult: `?call_id=${call_id}`, readHunks: "?path=a.txt" };
  const bodies = {
    submitGoal: { goal: "Do it" },
    answerRequest: { choice: "approve" },
    cancelRun: {},
    retryRun: {},
    labelVerdict: { attempt_id, label: "right" },
    tellRun: { text: "Hello" },
    signalRun: { name: "scan" },
  };
  const operations = Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.values(methods).map((operation) => ({ path, ...operation })),
  );
  expect(operations).toHaveLength(27);

  const isStream = ({ operationId }) => Number(operationId === "followRun");
  for (const { path, operationId, responses } of operations.sort((a, b) => isStream(a) - isStream(b))) {
    // These need a large output, an image or another role, and have tests of their own.
    if (["readOutput", "readImage", "eraseRun", "eraseScope"].includes(operationId)) continue;
    const given = otherRuns[operationId] ?? values;
    const address =
      path.slice(4).replace(/\{(\w+)\}/g, (_, name) => given[name]) + (queries[operationId] ?? "");
    const { status, body } = await (bodies[operationId]
      ? api.post(address, bodies[operationId])
      : api.get(address));
    const [{ schema }] = Object.values(responses[status].content);
    const validate = ajv.compile({ $ref: `api${schema.$ref}` });
    for (const value of operationId === "followRun" ? framesIn(body) : [body])
      expect(validate(value) || validate.errors, operationId).toBe(true);
    expect(validate({ outcome: 1 }), operationId).toBe(false);
  }
});

test("it serves nothing but loopback without tokens, and a bad file of them is named and not quoted", () => {
  const withTokens = (content) =>
    readGatewaySettings({ TERCET_TOKENS: join(folderWith({ "t.yaml": content }), "t.yaml") });
  expect(readGatewaySettings({})).toMatchObject({ host: "127.0.0.1", tokens: undefined });
  for (const env of [
    { TERCET_HOST: "0.0.0.0" },
    { TERCET_HOST: "::" },
    { TERCET_URLS: "https://tercet.test" },
  ])
    expect(() => readGatewaySettings(env)).toThrow("without tokens");
  expect(() => withTokens("")).toThrow("needs a token");
  expect(() => withTokens("support-desk: { role: answer, token: short }")).toThrow(
    "support-desk.token must have at least 24",
  );
  expect(() =>
    withTokens({ a: { role: "read", token: TOKENS.desk }, b: { role: "answer", token: TOKENS.desk } }),
  ).toThrow("the same token");
  for (const content of [
    `desk: ${TOKENS.desk}`,
    `desk: { role: answer, token: "${TOKENS.desk} }`,
    `desk: { role: answer, ${TOKENS.desk} }`,
  ])
    expect(() => withTokens(content)).toThrow(
      expect.objectContaining({ name: "InputError", message: expect.not.stringContaining("aaaa") }),
    );
  expect(
    withTokens(Buffer.from(`\ufeffdesk:\r\n  role: read\r\n  token: ${TOKENS.desk}\r\n`, "utf16le")).tokens
      .desk.token,
  ).toBe(TOKENS.desk);
});

import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { headers } from "nats";
import { expect, onTestFinished, test } from "vitest";
import { listen } from "./support/files.ts";
import { startJaeger } from "./support/jaeger.ts";
import { need } from "./support/programs.ts";
import { refundGoal, startRefunds } from "./support/refunds.ts";
import { afterCalling, calling, goalOf, modelStep, verdictOf } from "./support/script.ts";
import { SERVICES, startStack } from "./support/stack.ts";

const SERVICE_NAMES = SERVICES.map((service) => `tercet-${service}`).sort();

test("Jaeger has the messy run as one trace, from four services, with no missing parent", async (context) => {
  const jaeger = await startJaeger(need("jaeger-all-in-one", context));
  const shop = await startRefunds(jaeger.env);
  const run = await shop.run(refundGoal("messy"));
  await shop.stopServices();

  const read = async () => (await jaeger.get(`traces/${run.trace_id}`))?.[0] ?? { spans: [] };
  const count = ({ spans }, name) =>
    spans.filter(({ operationName }) => operationName.startsWith(name)).length;
  const tasks = (await shop.events(run)).filter(({ type }) => type === "task_issued").length;
  const names = ["invoke_workflow", "step", "attempt", "process", "invoke_agent", "chat", "execute_tool"];
  // The refund's `confirm` reads the payment before the write, and after it.
  const toolCalls =
    9 + 2 * run.answers.filter(({ kind, choice }) => kind === "approval" && choice === "approve").length;
  await expect
    .poll(async () => read().then((trace) => names.map((name) => count(trace, name))))
    .toEqual([1, 8, 9, tasks, tasks, run.usage.model_calls, toolCalls]);

  const { spans, processes } = await read();
  expect([...new Set(Object.values(processes).map(({ serviceName }) => serviceName))].sort()).toEqual(
    SERVICE_NAMES,
  );
  expect(await jaeger.get("traces?service=tercet-executor")).toHaveLength(1);
  expect(spans.flatMap(({ warnings }) => warnings ?? []).join()).not.toContain("parent");

  const pathTo = ({ operationName, references: [parent] }) =>
    parent
      ? `${pathTo(spans.find(({ spanID }) => spanID === parent.spanID))} > ${operationName}`
      : operationName;
  const paths = spans.map(pathTo);
  expect(paths.filter((path) => !path.startsWith("invoke_workflow default"))).toEqual([]);
  expect(paths.map((path) => path.replace("invoke_workflow default > ", ""))).toEqual(
    expect.arrayContaining([
      "process tercet.tasks.plan > invoke_agent planner > chat claude-opus-5-6",
      "step send-1 > attempt 1 > process tercet.tasks.critique > invoke_agent critic > write_check",
      "step sort > attempt 2 > process tercet.tasks.critique > invoke_agent critic > chat claude-sonnet-5-6",
      "step chargeback > attempt 1 > process tercet.tasks.execute.default > invoke_agent executor > execute_tool shop__flag_order",
    ]),
  );

  const writeChecks = spans.filter(({ operationName }) => operationName === "write_check");
  const verdicts = writeChecks.map(({ tags }) => tags.find(({ key }) => key === "tercet.verdict").value);
  expect(new Set(verdicts)).toEqual(new Set(["accept", "retry"]));

  const tokens = spans.flatMap(({ tags }) => tags.filter(({ key }) => key === "gen_ai.usage.input_tokens"));
  expect(tokens.reduce((sum, { value }) => sum + Number(value), 0)).toBe(run.usage.input_tokens);
  expect(JSON.stringify(spans)).not.toMatch(/B-200\d|refund window/);
});

/** A stack that exports to a local OTLP receiver. */
async function startExporting(env = {}) {
  const posts = [];
  const receiver = createServer(async (request, response) => {
    posts.push({ path: request.url, type: request.headers["content-type"], body: await buffer(request) });
    response.end();
  });
  const endpoint = `http://127.0.0.1:${await listen(receiver)}`;
  const stack = await startStack({ env: { OTEL_EXPORTER_OTLP_ENDPOINT: endpoint, ...env } });
  onTestFinished(async () => {
    await stack.stop();
    receiver.close();
  });
  return { stack, posts };
}

test("a halted attempt's span says why", async () => {
  const { stack, posts } = await startExporting();
  stack.script({ executor: () => calling("ledger__look", { key: "again" }) });
  await stack.run({ ...goalOf(modelStep("a")), limits: { max_attempts: 1 } });
  await stack.stopServices();
  expect(posts.map(({ body }) => body).join()).toMatch(
    /tercet\.halt\.reason.{1,10}The attempt was halted: the same call to ledger__look/s,
  );
});

test("an endpoint alone exports traces as OTLP protobuf, and nothing else", async () => {
  const { stack, posts } = await startExporting();
  const run = await stack.run("Go");
  await stack.stopServices();

  expect([...new Set(posts.map(({ path, type }) => `${path} ${type}`))]).toEqual([
    "/v1/traces application/x-protobuf",
  ]);
  const ofRun = posts.filter(({ body }) => body.includes(Buffer.from(run.trace_id, "hex")));
  expect(SERVICE_NAMES.filter((name) => ofRun.some(({ body }) => body.includes(name)))).toEqual(
    SERVICE_NAMES,
  );
});

test("a collector that refuses traces is warned of, and the run goes on", async () => {
  const collector = createServer((_request, response) => response.writeHead(404).end());
  const env = {
    OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${await listen(collector)}`,
    OTEL_BSP_SCHEDULE_DELAY: "50",
  };
  const stack = await startStack({ env });
  onTestFinished(() => stack.stop().then(() => void collector.close()));
  expect((await stack.run("Go")).status).toBe("succeeded");
  const warned = () => stack.logs().filter(({ msg }) => msg === "Telemetry was not exported: Not Found");
  await expect
    .poll(() =>
      warned()
        .map(({ service }) => service)
        .sort(),
    )
    .toEqual([...SERVICES].sort());
});

test("a run joins its publisher's trace, and stays one trace across a wait and a restart", async () => {
  const { stack, posts } = await startExporting({
    OTEL_EXPORTER_OTLP_PROTOCOL: "http/json",
    OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: "true",
  });
  const publish = (run_id, traceparent) => {
    const sent = headers();
    sent.set("TraceParent", traceparent);
    const goal = { run_id, ...goalOf(modelStep("a")), limits: { max_attempts: 1 } };
    return stack.plain.jetstream().publish("tercet.goals", JSON.stringify(goal), { headers: sent });
  };
  const [traceId, parentId] = ["ab".repeat(16), "cd".repeat(8)];
  await publish("unsampled", `00-${"ef".repeat(16)}-${parentId}-00`);
  await stack.client.wait("unsampled");

  stack.script({ critic: (request) => verdictOf(request, "retry") });
  await publish("sampled", `00-${traceId}-${parentId}-01`);
  const waiting = await stack.client.wait("sampled");
  await stack.processes[0].stop();
  await stack.serve("orchestrator");
  stack.script({ executor: (request) => afterCalling(request, ["ledger__look", { key: "OPTED-IN" }]) });
  await stack.answer(waiting, "retry");
  await stack.stopServices();

  const spans = posts.flatMap(({ body }) =>
    JSON.parse(body).resourceSpans.flatMap(({ scopeSpans }) => scopeSpans[0].spans),
  );
  expect([...new Set(spans.map((span) => span.traceId))]).toEqual([traceId]);
  const roots = spans.filter(({ parentSpanId }) => !spans.some(({ spanId }) => spanId === parentSpanId));
  expect(roots).toMatchObject([{ name: "invoke_workflow default", parentSpanId: parentId }]);
  expect(Number(BigInt(roots[0].startTimeUnixNano) / 1_000_000n)).toBe(Date.parse(waiting.started_at));
  expect(JSON.stringify(spans.find(({ name }) => name.startsWith("execute_tool")))).toContain("OPTED-IN");
});

import { createServer } from "node:http";
import { createServer as createHttp2Server } from "node:http2";
import { buffer } from "node:stream/consumers";
import { whenAborted } from "@tercet/base";
import { headers } from "nats";
import { expect, onTestFinished, test } from "vitest";
import { DESK, openBrowser } from "./support/browser.ts";
import { folderWith, freePort, listen } from "./support/files.ts";
import { startJaeger } from "./support/jaeger.ts";
import { tercet } from "./support/processes.ts";
import { need } from "./support/programs.ts";
import { refundGoal, startRefunds } from "./support/refunds.ts";
import { afterCalling, calling, done, goalOf, modelStep, verdictOf } from "./support/script.ts";
import { SERVICES, startStack } from "./support/stack.ts";

const SERVICE_NAMES = SERVICES.map((service) => `tercet-${service}`).sort();

const ROOT = "invoke_workflow default";

const namesOf = (spans) => spans.map(({ name }) => name);
const tagsOf = (spans, name) => spans.find((span) => span.name === name)?.tags;

test("Jaeger shows what the messy run waits for, and then which role did what", async (context) => {
  const jaeger = await startJaeger(need("jaeger-all-in-one", context));
  const shop = await startRefunds(jaeger.env);
  const { page } = await openBrowser(context);
  const { run_id } = await shop.client.wait(
    await shop.client.submit({ ...refundGoal("messy"), scope: "support" }),
  );
  async function readSearchResult() {
    await page.goto(jaeger.searchUrlOf(run_id));
    return page.locator(".ResultItem").innerText();
  }

  await expect
    .poll(async () => namesOf(await jaeger.spansOf(run_id)))
    .toContain("asked to approve shop__send_refund");
  expect(await readSearchResult()).toContain("run started, outcome to follow");

  const run = await shop.answer({ run_id }, "approve");
  await shop.stopServices();
  const events = await shop.events(run);
  const countOperations = (spans) =>
    ["invoke_workflow", "invoke_agent", "chat", "execute_tool"].map(
      (operation) => spans.filter(({ tags }) => tags["gen_ai.operation.name"] === operation).length,
    );
  // The refund's `confirm` reads the payment before the write, and after it.
  const toolCalls = 9 + 2;
  await expect
    .poll(async () => countOperations(await jaeger.spansOf(run_id)))
    .toEqual([
      1,
      events.filter(({ type }) => type === "task_issued").length,
      run.usage.model_calls,
      toolCalls,
    ]);

  const spans = await jaeger.spansOf(run_id);
  expect([...new Set(spans.map(({ service }) => service))].sort()).toEqual(SERVICE_NAMES);
  expect(await jaeger.get("traces?service=tercet-executor")).toHaveLength(1);
  expect(new Set(spans.map(({ id }) => id)).size).toBe(spans.length);
  expect(
    spans.filter(({ path, tags }) => !path.startsWith(ROOT) || tags["tercet.run.id"] !== run_id),
  ).toEqual([]);
  expect(spans.map(({ path }) => path.replace(`${ROOT} > `, ""))).toEqual(
    expect.arrayContaining([
      "invoke_agent planner > claude-opus-5-6",
      "step sort > verdict: retry > claude-sonnet-5-6",
      "step sort > attempt 2 > claude-sonnet-5-6",
      "step draft: replaced > verdict: escalate",
      "replan: step_escalated",
      "plan 2: revised",
      "step chargeback > attempt 1, resumed > shop__flag_order",
      "step send-1 > write check: retry",
      "step send-1 > approval: approve by tester, for shop__send_refund > asked to approve shop__send_refund",
      "final review: accept",
    ]),
  );
  expect(tagsOf(spans, "verdict: retry")).toMatchObject({
    "tercet.verdict": "retry",
    "tercet.verdict.judged_by": "model",
    "tercet.verdict.failed_criteria": expect.stringContaining("done_when"),
    "tercet.scope": "support",
  });
  expect(tagsOf(spans, ROOT)).toMatchObject({
    "tercet.final_review.verdict": "accept",
    "tercet.run.replans": "1",
    "tercet.scope": "support",
  });
  const sumOf = (key) => spans.reduce((sum, { tags }) => sum + Number(tags[key] ?? 0), 0);
  expect(sumOf("gen_ai.usage.input_tokens")).toBe(run.usage.input_tokens);
  expect(run.usage.cost_usd).toBeGreaterThan(0);
  for (const level of ["run", "task", "call"])
    expect(sumOf(`tercet.${level}.cost_usd`)).toBeCloseTo(run.usage.cost_usd, 6);

  const contents = [
    run.goal,
    ...events.flatMap(({ verdict, review, check, request, reason }) => [
      ...[verdict, review, check].map((judgement) => judgement?.reason),
      request?.message,
      request?.summary,
      reason,
    ]),
  ].filter(Boolean);
  const exported = spans.flatMap(({ name, tags }) => [name, ...Object.values(tags)]).join("\n");
  expect(contents.filter((content) => exported.includes(content))).toEqual([]);
  expect(exported).not.toMatch(/B-200\d|refund window/);

  const result = await readSearchResult();
  expect(result).toContain(ROOT);
  expect(result).not.toMatch(/Error|to follow/);
  async function listCutOffNames(width) {
    await page.setViewportSize({ width, height: 4_000 });
    await page.goto(`${jaeger.url}/trace/${run.trace_id}`);
    await expect.poll(() => page.locator(".span-name").count()).toBe(spans.length);
    return page
      .locator(".span-name:not(:has-text('tercet-orchestrator'))")
      .evaluateAll((rows) =>
        rows
          .filter((row) => row.lastChild.getBoundingClientRect().right > row.getBoundingClientRect().right)
          .map((row) => row.lastChild.textContent),
      );
  }
  expect(await listCutOffNames(DESK.width)).toEqual(["shop__draft_refund_email"]);
  expect(await listCutOffNames(1_536)).toEqual([]);
});

test("Jaeger has the waits, failures and links of a run and its retry, and none of their content", async (context) => {
  const jaeger = await startJaeger(need("jaeger-all-in-one", context));
  const stack = await startStack({ env: jaeger.env, services: ["orchestrator", "planner", "critic"] });
  onTestFinished(() => stack.stop());
  const criteria = [{ name: "PRIVATE name", type: "contains_text", expected: "PRIVATE text" }];
  const run_id = await stack.client.submit({
    ...goalOf(
      { id: "pause", description: "PRIVATE description", wait: { signal: "paid" } },
      modelStep("a", { criteria }),
    ),
    goal: "PRIVATE goal",
    limits: { max_attempts: 1 },
  });
  const readNames = async (id) => namesOf(await jaeger.spansOf(id));
  await expect.poll(() => readNames(run_id)).toContain("began waiting for the signal paid");

  stack.script({
    executor: (request) => afterCalling(request, ["ledger__look", { key: "PRIVATE argument" }]),
    critic: (request) => verdictOf(request, "retry", "PRIVATE reason"),
  });
  await stack.client.signal(run_id, "paid", { data: "PRIVATE data" });
  const signalledAtMs = Date.now();
  await expect.poll(() => Date.now() - signalledAtMs).toBeGreaterThan(500);
  await stack.serve("executor");
  const failed = await stack.answer(await stack.client.wait(run_id), "fail", { text: "PRIVATE answer" });
  stack.script({ executor: () => done("PRIVATE text") });
  const retried = await stack.client.wait(await stack.client.retry(run_id, { text: "PRIVATE advice" }));
  expect([failed.status, retried.status]).toEqual(["failed", "succeeded"]);
  await stack.stopServices();
  await expect.poll(() => readNames(retried.run_id)).toContain(ROOT);

  const [first, second] = await Promise.all([run_id, retried.run_id].map(jaeger.spansOf));
  expect(tagsOf(first, "wait: signal paid from tester")).toMatchObject({ "tercet.wait.signal": "paid" });
  const queued = first.find(({ path }) => path.endsWith("step a: exhausted > waited for a worker"));
  expect(queued).toMatchObject({ service: "tercet-executor" });
  expect(queued.durationMs).toBeGreaterThan(500);
  expect(tagsOf(first, "verdict: retry")["tercet.verdict.failed_criteria"]).toBe("contains_text");
  expect(namesOf(first.filter(({ tags }) => tags.error))).toEqual([ROOT, "step a: exhausted"]);
  expect(tagsOf(first, "retried as a new run")).toMatchObject({
    "tercet.next_run.id": retried.run_id,
    "tercet.next_run.trace_id": retried.trace_id,
  });
  expect(tagsOf(second, ROOT)).toMatchObject({
    "tercet.previous_run.id": run_id,
    "tercet.previous_run.trace_id": failed.trace_id,
  });
  expect(JSON.stringify([first, second])).not.toContain("PRIVATE");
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

test("a wait for a slot, a call that fails and the lessons of a run are in its trace, and none is an error", async (context) => {
  const jaeger = await startJaeger(need("jaeger-all-in-one", context));
  const stack = await startStack({
    env: { ...jaeger.env, TERCET_CONCURRENCY: "1" },
    config: { blueprints: { default: { memory: { lessons: true } } } },
    toolDelayMs: 1_000,
  });
  onTestFinished(() => stack.stop());
  stack.script({
    executor: (request) =>
      stack.requestsTo("executor").length === 1
        ? { status: 529 }
        : afterCalling(request, ["ledger__look", { key: "k" }]),
    critic: (request) => (stack.requestsTo("critic").length === 1 ? verdictOf(request, "retry") : undefined),
    teacher: () => ({ answer: { lessons: ["Look twice."] } }),
  });
  const run = await stack.run({
    ...goalOf(modelStep("a"), modelStep("b", { depends_on: [] })),
    scope: "ada",
  });
  expect(run.status).toBe("succeeded");
  const readPaths = async () => (await jaeger.spansOf(run.run_id)).map(({ path }) => path);
  await expect
    .poll(readPaths)
    .toEqual(
      expect.arrayContaining(
        [/attempt 1 > waited for a slot$/, /attempt 1 > failed: claude/, /default > lessons > claude/].map(
          (path) => expect.stringMatching(path),
        ),
      ),
    );
  expect((await jaeger.spansOf(run.run_id)).filter(({ tags }) => tags.error)).toEqual([]);
});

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

test("OTLP over gRPC can be chosen, beside other exporters", async () => {
  const paths = [];
  const collector = createHttp2Server((request, response) => {
    paths.push(request.url);
    response.writeHead(404).end();
  });
  const env = {
    OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${await listen(collector)}`,
    OTEL_EXPORTER_OTLP_PROTOCOL: "grpc",
    OTEL_TRACES_EXPORTER: "otlp, console",
    OTEL_BSP_SCHEDULE_DELAY: "50",
  };
  const stack = await startStack({ env, services: ["orchestrator"] });
  onTestFinished(() => stack.stop().then(() => void collector.close()));
  await stack.client.submit("Go");
  await expect.poll(() => paths).toContain("/opentelemetry.proto.collector.trace.v1.TraceService/Export");
  await stack.latest("orchestrator").printed("run started, outcome to follow");
});

test("a collector that refuses traces is told of until it takes them again", async () => {
  let status = 404;
  const collector = createServer((_request, response) => response.writeHead(status).end());
  const env = {
    OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${await listen(collector)}`,
    OTEL_BSP_SCHEDULE_DELAY: "50",
  };
  const stack = await startStack({ env });
  onTestFinished(() => stack.stop().then(() => void collector.close()));
  const { run_id, status: runStatus } = await stack.run("Go");
  expect(runStatus).toBe("succeeded");
  const servicesOf = (list) => list.map(({ service }) => service).sort();
  const warned = () => stack.logs().filter(({ msg }) => msg === "Telemetry was not exported: Not Found");
  await expect.poll(() => servicesOf(warned())).toEqual([...SERVICES].sort());
  const listFailing = async () =>
    servicesOf((await stack.client.fleet()).workers.filter((worker) => worker.trace_export_failure));
  await expect.poll(listFailing).toEqual([...SERVICES].sort());
  const warning = "The orchestrator, planner, executor and critic could not export spans (Not Found)";
  const [shown, watched] = await Promise.all(
    ["show", "watch"].map((command) => stack.cli([command, run_id])),
  );
  expect(shown.stdout).toContain(warning);
  expect(watched.stderr).toContain(warning);

  status = 200;
  await stack.run("Go again");
  await expect.poll(listFailing).toEqual([]);
});

test("a collector that is not there is told of before any span has ended", async () => {
  const env = { OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${await freePort()}` };
  const stack = await startStack({ env, services: ["orchestrator"] });
  onTestFinished(() => stack.stop());
  await expect
    .poll(async () => (await stack.client.fleet()).workers)
    .toMatchObject([{ trace_export_failure: "ECONNREFUSED" }]);
});

test("spans that find no room in the exporter's queue are told of, though every export succeeds", async () => {
  const busy = new AbortController();
  const collector = createServer((_request, response) => whenAborted(busy.signal).then(() => response.end()));
  const env = {
    OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${await listen(collector)}`,
    OTEL_BSP_MAX_QUEUE_SIZE: "1",
    OTEL_BSP_MAX_EXPORT_BATCH_SIZE: "1",
  };
  const stack = await startStack({ env });
  onTestFinished(() => stack.stop().then(() => void collector.close()));
  const { run_id } = await stack.run("Go");
  busy.abort();
  // The SDK tells of a drop when a later span finds room.
  await stack.run("Go again");
  await expect
    .poll(async () => (await stack.cli(["show", run_id])).stdout)
    .toContain("could not export spans (more came than OTEL_BSP_MAX_QUEUE_SIZE has room for)");
});

test("a command with a stack of its own says that the trace was not exported, though it ends before any batch", async () => {
  const collector = createServer((_request, response) => response.writeHead(404).end());
  onTestFinished(() => void collector.close());
  const env = {
    OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${await listen(collector)}`,
    OTEL_BSP_SCHEDULE_DELAY: "600000",
  };
  const cwd = folderWith({ "goal.json": goalOf({ id: "pause", description: "Wait", wait: { for: "1s" } }) });
  const { code, stderr } = await tercet(["run", "--file", "goal.json"], { cwd, env });
  expect(code).toBe(0);
  expect(stderr).toMatch(/^Trace: http.*The orchestrator could not export spans \(Not Found\)/ms);
});

test("a run joins its publisher's trace, and stays one trace across a wait and a restart, and is linked to its follow-up", async () => {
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
  expect((await stack.cli(["show", "unsampled"])).stdout).toMatch(/^Trace id: (ef){16} \(not sampled\)$/m);

  stack.script({ critic: (request) => verdictOf(request, "retry") });
  await publish("sampled", `00-${traceId}-${parentId}-01`);
  const waiting = await stack.client.wait("sampled");
  await stack.processes[0].stop();
  await stack.serve("orchestrator");
  stack.script({ executor: (request) => afterCalling(request, ["ledger__look", { key: "OPTED-IN" }]) });
  await stack.answer(waiting, "retry");
  const followUp = await stack.client.wait(await stack.client.tell("sampled", "Thanks"));
  await stack.stopServices();

  const allSpans = posts.flatMap(({ body }) =>
    JSON.parse(body).resourceSpans.flatMap(({ scopeSpans }) => scopeSpans[0].spans),
  );
  const spans = allSpans.filter((span) => span.traceId !== followUp.trace_id);
  expect([...new Set(spans.map((span) => span.traceId))]).toEqual([traceId]);
  const roots = spans.filter(({ parentSpanId }) => !spans.some(({ spanId }) => spanId === parentSpanId));
  expect(roots).toMatchObject([{ name: "invoke_workflow default", parentSpanId: parentId }]);
  expect(Number(BigInt(roots[0].startTimeUnixNano) / 1_000_000n)).toBe(Date.parse(waiting.started_at));
  expect(JSON.stringify(spans.find(({ name }) => name === "ledger__look"))).toContain("OPTED-IN");

  const nextRoot = allSpans.find((span) => span.traceId === followUp.trace_id && span.name === ROOT);
  expect(nextRoot.links).toMatchObject([{ traceId, spanId: roots[0].spanId }]);
  expect(spans.find(({ name }) => name === "continued as a new run").links).toMatchObject([
    { traceId: followUp.trace_id, spanId: nextRoot.spanId },
  ]);
});

test("a cancelled call has not failed, a refused one is seen, and an exporter that is down holds up no other", async () => {
  const zipkin = [];
  const receiver = createServer(async (request, response) => {
    zipkin.push(...JSON.parse(await buffer(request)));
    response.end();
  });
  const stack = await startStack({
    env: {
      OTEL_TRACES_EXPORTER: "otlp,zipkin",
      OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${await listen(createServer(() => {}).unref())}`,
      OTEL_EXPORTER_OTLP_TIMEOUT: "600000",
      OTEL_BSP_EXPORT_TIMEOUT: "600000",
      OTEL_EXPORTER_ZIPKIN_ENDPOINT: `http://127.0.0.1:${await listen(receiver)}`,
      OTEL_BSP_SCHEDULE_DELAY: "50",
    },
  });
  onTestFinished(async () => {
    await Promise.all(stack.processes.map((running) => running.stop("SIGKILL")));
    await stack.stop();
    receiver.close();
  });
  const isStopped = (name) => () => zipkin.some((span) => span.name === `stopped: ${name}`);
  stack.script({
    executor: (request) =>
      afterCalling(request, ["made_up", {}], ["ledger__look", { key: "held", hold_until: "/never" }]),
  });
  const first = await stack.client.submit(goalOf(modelStep("a")));
  await expect.poll(() => stack.ledger("held")).toHaveLength(1);
  await stack.client.cancel(first);
  await expect.poll(isStopped("ledger__look")).toBe(true);

  stack.script({ executor: (_request, signal) => whenAborted(signal) });
  const thinking = await stack.client.submit(goalOf(modelStep("a")));
  await expect.poll(() => stack.requestsTo("executor")).toHaveLength(1);
  await stack.client.cancel(thinking);
  await expect.poll(isStopped("claude-sonnet-5-6")).toBe(true);
  const ofExecutor = zipkin.filter(({ localEndpoint }) => localEndpoint.serviceName === "tercet-executor");
  expect(ofExecutor.filter(({ tags }) => tags["error.type"]).map(({ name }) => name)).toEqual([
    "call refused",
  ]);
  expect(JSON.stringify(zipkin)).not.toContain("made_up");
});

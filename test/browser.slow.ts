import { chmodSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { exchangesOf, rulingReply, sectionOf } from "@tercet/scripted-model";
import { expect, onTestFinished, test } from "vitest";
import { consoleOf, expectSoundPage } from "./support/console.ts";
import { folderWith, listen } from "./support/files.ts";
import { tercet } from "./support/processes.ts";
import { need } from "./support/programs.ts";
import { done, draftStep, goalOf, modelStep, planOf } from "./support/script.ts";
import { startStack, useStack } from "./support/stack.ts";
import { working } from "./support/workspace-steps.ts";

const SECRET = "a-secret-of-the-shop-0123456789";
const scored = {
  workspace: { browser: true },
  critic: {
    rubric: { on_low_score: "escalate", criteria: { design: { description: "Its look", threshold: 6 } } },
  },
};
const stack = useStack({
  config: {
    mcpServers: { shop: { command: "true", env: { SHOP_TOKEN: `\${SHOP_TOKEN}` } } },
    workspace: { shell: true },
    blueprints: { browsing: { workspace: { browser: true } }, scored },
  },
  env: { SHOP_TOKEN: SECRET },
});

const SERVER = `require("node:http").createServer(({ url }, response) => {
  if (url === "/slow") return setTimeout(() => response.end("The slow answer"), 700);
  if (url === "/compiling") return setTimeout(() => response.end("Compiled"), 12_000);
  if (url !== "/") return response.writeHead(500).end();
  response.writeHead(200, { "content-type": "text/html" }).end(require("node:fs").readFileSync("index.html"));
}).listen(3000);`;
const SERVE = ["start", { command: "node server.js", port: 3000 }];
const open = (more) => ["browser_open", { url: "http://localhost:3000/", ...more }];
const click = (element, more) => ["browser_click", { element, ...more }];
const SCREENSHOT = ["browser_screenshot", {}];

/** The model serves the page and makes these calls. */
async function tryPage(context, html, calls, { blueprint = "browsing", ...roles } = {}) {
  for (const program of ["bwrap", "chromium"]) need(program, context);
  stack.script({ executor: (request) => working(request, [SERVE, ...calls], []), ...roles });
  const workspace = folderWith({ "server.js": SERVER, "index.html": `<title>Trial</title>${html}` });
  const run = await stack.client.wait(
    await stack.client.submit({ ...goalOf(modelStep("a")), blueprint }, { workspace }),
  );
  return { run, results: exchangesOf(stack.requestsTo("executor").at(-1)).slice(1) };
}

async function expectResults(context, html, callsAndResults) {
  const { results } = await tryPage(
    context,
    html,
    callsAndResults.map(([call]) => call),
  );
  expect(results.map(({ ok, text }) => `${ok ? "" : "FAILED "}${text}`)).toEqual(
    callsAndResults.map(([, result]) => expect.stringMatching(result)),
  );
}

const imagesIn = ({ messages }) => messages[0].content.filter(({ type }) => type === "image");

test("a step uses a page as a person would", async (context) => {
  const html = `<p id="out">Nothing</p><script>say = (text) => { out.textContent = text }</script>
    <button>Dead</button>
    <form onsubmit="say('Hello ' + who.value + ' ' + size.value); return false">
      <input id="who" aria-label="Name"><select id="size" aria-label="Size"><option>S<option value="m">Medium</select>
    </form>
    <button onclick="fetch('/slow').then((r) => r.text()).then(say)">Load</button>
    <button onclick="say(confirm('Sure?'))">Delete "it"</button>
    <button onclick="say(prompt('Name?'))">Rename</button>
    <button ondblclick="localStorage.kept = 'Kept'; setTimeout(say, 1500, 'Late')">Keep</button>
    <img alt="Card" draggable="true" width="50" height="50" src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>">
    <h2 ondragover="return false" ondrop="say('Dropped'); return false">Done</h2>
    <iframe srcdoc="<button onclick='this.textContent = 42'>Inner</button>"></iframe>
    <a href="/#next" target="_blank">Next</a>
    <script>say([localStorage.kept, navigator.onLine, innerWidth].join()); onkeyup = ({ key }) => key === "ArrowUp" && say("Up")</script>`;
  await expectResults(context, html, [
    [click("e1"), /^FAILED No page is open/],
    [
      open(),
      /^Opened .*answered 200\.\nPage: http:\/\/localhost:3000\/ "Trial"\n.*,true,1280.*button "Dead" \[ref=e3\]/s,
    ],
    [click("e3"), /^Clicked button "Dead" \[ref=e3\]\. The page's text and controls did not change\.$/],
    [["browser_type", { element: 'combobox "Size"', text: "Medium" }], /"Medium" \[selected\]/],
    [["browser_type", { element: 'textbox "Name"', text: "Zoë", submit: true }], /Hello Zoë m/],
    [click('button "Load"'), /The slow answer/],
    [
      click('button "Delete \\"it\\""', { dismiss_dialog: true }),
      /said "Sure\?", and was dismissed.*"false"/s,
    ],
    [click('button "Rename"', { dialog_text: "Other" }), /was accepted.*: Other/s],
    [["browser_press", { keys: ["ArrowUp"] }], /: Up/],
    [click('img "Card"', { drag_to: 'heading "Done"' }), /Dropped/],
    [click('button "Keep"', { how: "double" }), /^Double-clicked/],
    [["browser_read", { wait_for: "Late" }], /^"Late" is shown/],
    [click('button "Inner"'), /button "42"/],
    [open({ width: 375 }), /Kept,true,375/],
    [click('link "Next"'), /Page: http:\/\/localhost:3000\/#next/],
    [open({ fresh: true }), /: ,true,375|",true,375"/],
    [click("button"), /^FAILED 5 elements fit button/],
    [click("e999"), /^FAILED The page has no e999/],
    [click("#out"), /^FAILED Name the element by its role/],
  ]);
});

test("errors and failed requests are reported, and nothing outside the attempt is reached", async (context) => {
  let visits = 0;
  const outside = createServer((_, response) => response.end(String(++visits)));
  onTestFinished(() => void outside.close());
  const address = `http://127.0.0.1:${await listen(outside)}/`;
  const html = `<button onclick="missing()">Throw</button>
    <button onclick="console.log('Fine'); console.error('Bad'); fetch('/broken'); fetch('${address}').catch(() => {})">Ask</button>`;
  await expectResults(context, html, [
    [open(), /^Opened [^\n]*\nPage:/],
    [click('button "Throw"'), /\nUncaught error: ReferenceError: missing is not defined/],
    [
      click('button "Ask"'),
      /^(?=.*Console error: Bad)(?=.*\/broken answered 500)(?=.*ERR_CONNECTION_REFUSED)(?!.*Fine|.*missing)/s,
    ],
    [["browser_logs", {}], /^Uncaught error.*Console log: Fine.*answered 500/s],
    [open({ url: address }), /^FAILED .*ERR_CONNECTION_REFUSED/],
    [open({ url: "file:///workspace/index.html" }), /^FAILED The browser reaches only servers on localhost/],
    [open(), /button "Throw"/],
  ]);
  expect(visits).toBe(0);
});

test("a page that hangs can be opened again", async (context) => {
  await expectResults(context, `<button onclick="for (;;);">Hang</button>`, [
    [open(), /Hang/],
    [click('button "Hang"'), /^FAILED .*does not respond/s],
    [open(), /button "Hang"/],
  ]);
});

test("a page that works is not reported as dead, though it is late, slow, only visual or waits for keys", async (context) => {
  const html = `<p id="out">Nothing</p><script>say = (text) => { out.textContent = text }</script>
    <button onclick="setTimeout(say, 500, 'Late')">Time: 1</button>
    <button onclick="document.body.className = 'dark'">Theme</button>
    <input aria-label="Search" onkeyup="clearTimeout(this.t); this.t = setTimeout(say, 300, 'Found ' + value)">
    <input aria-label="Age" type="number"><input aria-label="Day" type="date"><input aria-label="Done" type="checkbox" checked>
    <a href="/compiling">Next</a><div style="width: 500px">Wide</div>`;
  await expectResults(context, html, [
    [open({ width: 375 }), /scrolls sideways: it is 508 px wide, in a window of 375/],
    [click(`'button "Time: 1"'`), /: Late/],
    [click('button "Theme"'), /may look different/],
    [["browser_type", { element: 'textbox "Search"', text: "ab" }], /Found ab/],
    [["browser_type", { element: 'textbox "Search"', text: "" }], /: Found\n/],
    [["browser_type", { element: 'spinbutton "Age"', text: "abc" }], /^Put "abc"/],
    [["browser_type", { element: 'textbox "Day"', text: "2030-01-02" }], /: 2030-01-02\n/],
    [click('checkbox "Done" [checked]'), /checkbox "Done" \[active\]/],
    [click('link "Next"'), /^Clicked.*Compiled/s],
    [click('button "Absent"'), /^FAILED .*The page has no such element/s],
  ]);
});

test("the same key again and again, or the same read after each action, is no loop", async (context) => {
  const left = ["browser_press", { keys: ["ArrowLeft"] }];
  const calls = [...Array(5).fill(left), ...Array(3).fill([left, SCREENSHOT]).flat()];
  const { results } = await tryPage(context, "<canvas></canvas>", [open(), ...calls]);
  expect(results[1].text).toContain("may look different");
  expect(JSON.stringify(stack.requestsTo("executor").at(-1).messages)).not.toContain(
    "Warning from the system",
  );
});

test("screenshots reach the critic's model and the console", async (context) => {
  const calls = [open({ width: 400, height: 300 }), SCREENSHOT, ["browser_screenshot", { from_y: 100 }]];
  const { run } = await tryPage(context, '<h1 style="height: 5000px">Tall</h1>', calls);
  const [judging] = stack.requestsTo("critic");
  const seenByExecutor = stack
    .requestsTo("executor")
    .at(-1)
    .messages.flatMap(({ content }) => content.flatMap((block) => block.content ?? []))
    .filter(({ type }) => type === "image");
  expect(imagesIn(judging).map(({ source }) => source)).toEqual(seenByExecutor.map(({ source }) => source));
  expect(judging.messages[0].content.slice(1).flatMap(({ text }) => text ?? [])).toEqual([
    "Image 1 of call 3:",
    "Image 1 of call 4:",
  ]);

  const { page, complaints, gateway } = await consoleOf(stack).openConsole(
    context,
    `/runs/${run.run_id}?step=a`,
  );
  const images = page.getByRole("img", { name: /Took a screenshot/ });
  await page.getByRole("heading", { name: "Images" }).scrollIntoViewIfNeeded();
  await expect
    .poll(() => images.evaluateAll((all) => all.map((image) => [image.naturalWidth, image.naturalHeight])))
    .toEqual([
      [400, 300],
      [400, 2000],
    ]);
  await images.first().click();
  await expect.poll(async () => (await images.first().boundingBox()).width).toBe(400);
  await expectSoundPage(page);
  expect(complaints.filter((text) => !text.startsWith("blob:"))).toEqual([]);

  const attempt = `/runs/${run.run_id}/attempts/${run.steps[0].history[0].id}`;
  const image = `${attempt}/image?call_id=${(await gateway.get(attempt)).body.calls[2].call_id}`;
  expect((await gateway.get(image)).headers["content-type"]).toBe("image/jpeg");
  expect((await gateway.get(`${image}&number=2`)).status).toBe(404);
  expect((await gateway.as("unknown").get(image)).status).toBe(401);
});

test("a critic whose model refuses images is told which it has not seen, and a low score can escalate", async (context) => {
  const critic = (request) =>
    imagesIn(request).length > 0
      ? { status: 400, message: "This model takes no images" }
      : rulingReply(request, { verdict: "accept", scores: { design: 3 } });
  const { run } = await tryPage(context, "Plain", [open(), SCREENSHOT], {
    blueprint: "scored",
    critic,
    planner: () => ({
      answer: { question: "What now?", spec: { scope: "", constraints: [], acceptance: [] }, steps: [] },
    }),
  });
  expect(sectionOf(stack.requestsTo("critic")[1], "images_not_shown")).toEqual(["Image 1 of call 3"]);
  expect(run.steps[0].history).toMatchObject([{ verdict: { verdict: "escalate", overruled: true } }]);
});

test("a page that shows a secret is redacted, and gets no screenshot", async (context) => {
  await expectResults(
    context,
    `<p>${SECRET}</p><button disabled>This is your own key, which is ${SECRET}</button>`,
    [
      [open(), /paragraph/],
      [click("button"), /^FAILED .*element is not enabled/s],
      [SCREENSHOT, /^FAILED No screenshot was kept/],
    ],
  );
  expect(JSON.stringify(stack.model.requests)).not.toContain(SECRET.slice(0, 12));
});

test("a claim about an untried page is rejected, though the critic's model says accept", async () => {
  stack.script({
    executor: (request) =>
      sectionOf(request, "feedback")
        ? done("I added a page, which is untried.", { files_changed: ["index.html"] })
        : exchangesOf(request).length === 0
          ? working(request, [["write", { path: "index.html", content: "<button>Add</button>" }]])
          : done("The page works.", { files_changed: ["index.html"] }),
    critic(request) {
      const { answer } = rulingReply(request, { verdict: "accept" });
      const passed = sectionOf(request, "result").output.includes("untried");
      return { answer: { ...answer, findings: answer.findings.map((finding) => ({ ...finding, passed })) } };
    },
  });
  const run = await stack.run({ ...goalOf(modelStep("a")), workspace: {} });
  expect(run.steps[0].history.map(({ verdict }) => verdict)).toMatchObject([
    { verdict: "retry", overruled: true, reason: expect.stringContaining("claims about pages were tried") },
    { verdict: "accept" },
  ]);
  expect(JSON.stringify(stack.requestsTo("executor")[0].tools)).not.toContain("workspace__browser");
});

test("without Chromium, the planner and doctor say what to install", async (context) => {
  need("bwrap", context);
  const config = { mcpServers: {}, workspace: { shell: true, chromium: "absent" }, blueprints: { scored } };
  const own = await startStack({ config });
  onTestFinished(() => own.stop());
  for (const blueprint of ["scored", "default"])
    await own.run({ goal: "Make a page", blueprint, workspace: {} });
  const [asking, other] = own.requestsTo("planner");
  const advice = /There is no browser.*absent is no program.*Install Chromium/;
  expect(sectionOf(asking, "unavailable_tools")).toEqual([expect.stringMatching(advice)]);
  expect(JSON.stringify(sectionOf(asking, "catalogue"))).not.toContain("workspace__browser");
  expect(sectionOf(other, "unavailable_tools")).toBeUndefined();
  own.script({ planner: () => planOf(draftStep("test", { specialist: "tester" })) });
  const refused = await own.run({ goal: "Make an app", blueprint: "build-app" });
  expect([refused.steps, refused.requests[0].message]).toEqual([
    [],
    expect.stringContaining("which tester lacks"),
  ]);
  expect(await own.cli(["doctor"])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/✗ browser +There is no/),
  });
});

test("doctor opens a page if the config asks for a browser, and shows why one does not start", async (context) => {
  for (const program of ["bwrap", "chromium"]) need(program, context);
  const findingWith = async (workspace) => {
    const cwd = folderWith({
      "tercet.yaml": { workspace },
      "bin/broken": "#!/bin/sh\necho libnss3.so is missing >&2",
    });
    chmodSync(join(cwd, "bin/broken"), 0o755);
    const { stdout } = await tercet(["doctor", "--json", "--workspace", "bin"], { cwd });
    return JSON.parse(stdout).findings.find(({ check }) => check === "browser");
  };
  expect(await findingWith({ browser: true })).toMatchObject({
    status: "ok",
    detail: expect.stringContaining("opens a page"),
  });
  expect(await findingWith({ browser: true, chromium: "bin/broken" })).toMatchObject({
    status: "problem",
    detail: expect.stringContaining("libnss3.so is missing"),
  });
});

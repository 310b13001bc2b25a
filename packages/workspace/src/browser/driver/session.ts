import { setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import type { Browser, BrowserContext, Dialog, Page } from "playwright-core";
import type { ArgumentsOf, BrowserReply, BrowserRequest } from "../protocol.ts";
import { contentOf, findElement } from "./elements.ts";
import { PageLog } from "./page-log.ts";

const ACTION_LIMIT_MS = 10_000;
const WAIT_LIMIT_MS = 15_000;
/** A development server builds the page when it is first asked for. */
const LOAD_LIMIT_MS = 45_000;
/** The model's API refuses a larger image in a request that has many. */
const LONGEST_SIDE = 2_000;
const MAX_OUTLINE_LENGTH = 200_000;

const NO_PAGE = "No page is open. Open one first.";
const HUNG = "The page does not respond, as when a script never ends, so its tab was closed.";

const LOOPBACK_ADDRESS = /^https?:\/\/(([\w-]+\.)*localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/;

/** With only a loopback, Chromium tells pages that they are offline, and many then make no request. */
const STAY_ONLINE_SCRIPT = 'Object.defineProperty(Navigator.prototype, "onLine", { get: () => true })';

/** One visitor's use of the browser. Actions go to the newest tab that is open. */
export class Session {
  readonly #browser: Browser;
  readonly #log = new PageLog();
  #context: BrowserContext | undefined;
  #viewport = { width: 1280, height: 800 };
  /** The page as it was last reported. */
  #outline = "";
  #dialogAnswer: Pick<ArgumentsOf<"click">, "dismiss_dialog" | "dialog_text"> = {};
  /** Dialogs and downloads since the last reply. */
  #happenings: string[] = [];

  constructor(browser: Browser) {
    this.#browser = browser;
  }

  async answer(request: BrowserRequest): Promise<BrowserReply> {
    const reply = await this.#perform(request).catch(async (error: unknown) => ({
      ok: false,
      text: (await this.#closeTabIfHung()) ? HUNG : describeError(error),
    }));
    this.#dialogAnswer = {};
    const [firstLine, ...rest] = reply.text.split("\n");
    const news = [...this.#happenings.splice(0), ...this.#log.takeNewProblems()];
    return { ...reply, text: (reply.ok ? [firstLine, ...news, ...rest] : [reply.text, ...news]).join("\n") };
  }

  async #perform(request: BrowserRequest): Promise<BrowserReply> {
    switch (request.action) {
      case "open":
        return this.#open(request.arguments);
      case "read":
        return this.#read(request.arguments);
      case "click":
        return this.#report(await this.#click(request.arguments), { onlyIfChanged: true });
      case "type":
        return this.#report(await this.#type(request.arguments), { onlyIfChanged: true });
      case "press":
        for (const key of request.arguments.keys) await this.#page.keyboard.press(key);
        return this.#report(`Pressed ${request.arguments.keys.join(", ")}.`, { onlyIfChanged: true });
      case "screenshot":
        return this.#takeScreenshot(request.arguments);
      case "logs":
        if (!this.#context) throw new Error(NO_PAGE);
        return {
          ok: true,
          text: this.#log.readAll().join("\n") || "There are no errors, failed requests or console messages.",
        };
    }
  }

  /** A script that never ends would hold up every later action, and the loading of the page anew too. */
  async #closeTabIfHung(): Promise<boolean> {
    const page = this.#context?.pages().at(-1);
    const answering = page?.evaluate("false").catch(() => false);
    const isHung = await Promise.race([answering, sleep(ACTION_LIMIT_MS, true, { ref: false })]);
    if (isHung) await page?.close();
    return isHung === true;
  }

  get #page(): Page {
    const page = this.#context?.pages().at(-1);
    if (!page) throw new Error(NO_PAGE);
    return page;
  }

  async #open({ url, width, height, fresh }: ArgumentsOf<"open">): Promise<BrowserReply> {
    if (!URL.canParse(url) || !LOOPBACK_ADDRESS.test(new URL(url).origin))
      throw new Error(
        "The browser reaches only servers on localhost, such as http://localhost:3000/. To open a file, start a server for its folder.",
      );
    if (fresh) await this.#context?.close();
    if (fresh || !this.#context) this.#context = await this.#createContext();
    const page = this.#context.pages().at(-1) ?? (await this.#context.newPage());
    this.#viewport = { width: width ?? this.#viewport.width, height: height ?? this.#viewport.height };
    await page.setViewportSize(this.#viewport);
    // Going to the same address again would not load the page if the address has a fragment.
    const options = { timeout: LOAD_LIMIT_MS };
    const response = await (page.url() === new URL(url).href
      ? page.reload(options)
      : page.goto(url, options));
    return this.#report(`Opened ${url}${response ? `, which answered ${response.status()}` : ""}.`);
  }

  async #createContext(): Promise<BrowserContext> {
    const context = await this.#browser.newContext({
      viewport: this.#viewport,
      locale: "en-US",
      // A development server signs its own certificate.
      ignoreHTTPSErrors: true,
    });
    context.setDefaultTimeout(ACTION_LIMIT_MS);
    await context.addInitScript(STAY_ONLINE_SCRIPT);
    this.#log.watch(context);
    context.on("dialog", (dialog) => this.#answerDialog(dialog).catch(() => undefined));
    context.on("page", (page) => {
      page.on("download", (file) =>
        this.#happenings.push(`The page offered the download ${file.suggestedFilename()}.`),
      );
      page.on("crash", () => page.close().catch(() => undefined));
    });
    return context;
  }

  #answerDialog(dialog: Dialog): Promise<void> {
    const { dismiss_dialog, dialog_text } = this.#dialogAnswer;
    const outcome = dismiss_dialog ? "dismissed" : "accepted";
    this.#happenings.push(
      `A dialog (${dialog.type()}) said ${JSON.stringify(dialog.message())}, and was ${outcome}.`,
    );
    return dismiss_dialog ? dialog.dismiss() : dialog.accept(dialog_text ?? dialog.defaultValue());
  }

  async #read({ wait_for }: ArgumentsOf<"read">): Promise<BrowserReply> {
    if (!wait_for) return this.#report("Read the page.");
    const text = this.#page.getByText(wait_for).filter({ visible: true }).first();
    const ok = await text.waitFor({ timeout: WAIT_LIMIT_MS }).then(
      () => true,
      () => false,
    );
    const finding = ok ? "is shown" : `did not appear in ${WAIT_LIMIT_MS / 1000} s`;
    return { ...(await this.#report(`${JSON.stringify(wait_for)} ${finding}.`)), ok };
  }

  async #click({
    element,
    how,
    at: position,
    drag_to,
    ...dialogAnswer
  }: ArgumentsOf<"click">): Promise<string> {
    const { locator, description } = findElement(this.#page, this.#outline, element);
    this.#dialogAnswer = dialogAnswer;
    if (drag_to) {
      const target = findElement(this.#page, this.#outline, drag_to);
      await locator.dragTo(target.locator, { sourcePosition: position, steps: 5 });
      return `Dragged ${description} to ${target.description}.`;
    }
    if (how === "hover") await locator.hover({ position });
    else
      await locator.click({
        position,
        button: how === "right" ? how : "left",
        clickCount: how === "double" ? 2 : 1,
      });
    return `${{ hover: "Pointed at", right: "Right-clicked", double: "Double-clicked", once: "Clicked" }[how ?? "once"]} ${description}.`;
  }

  async #type({ element, text, submit }: ArgumentsOf<"type">): Promise<string> {
    const { locator, description } = findElement(this.#page, this.#outline, element);
    const isList = (await locator.locator("xpath=self::select").count()) > 0;
    await (isList ? locator.selectOption(text) : locator.fill(text));
    if (submit) await locator.press("Enter");
    return `Put ${JSON.stringify(text)} in ${description}${submit ? ", and pressed Enter" : ""}.`;
  }

  async #takeScreenshot({ full_page }: ArgumentsOf<"screenshot">): Promise<BrowserReply> {
    const page = this.#page;
    const readText = async () => `${await this.#readOutline()}\n${await page.locator(":root").textContent()}`;
    const textBefore = await readText();
    const clip = { x: 0, y: 0, width: LONGEST_SIDE, height: LONGEST_SIDE };
    const jpeg = await page.screenshot({
      type: "jpeg",
      quality: 80,
      fullPage: full_page,
      clip,
      animations: "disabled",
    });
    const { width, height } = page.viewportSize() ?? this.#viewport;
    return {
      ok: true,
      text: `Took a screenshot of ${page.url()}, in a window of ${width} by ${height}.`,
      screenshot: { jpeg: jpeg.toString("base64"), page_text: `${textBefore}\n${await readText()}` },
    };
  }

  /** Says what was done, and how the page is once it has settled. */
  async #report(action: string, { onlyIfChanged = false } = {}): Promise<BrowserReply> {
    await this.#log.waitUntilQuiet();
    const earlier = this.#outline;
    const outline = await this.#readOutline();
    const heading = `Page: ${this.#page.url()} ${JSON.stringify(await this.#page.title())}`;
    const cut = outline.length > MAX_OUTLINE_LENGTH;
    this.#outline = `${heading}\n${cut ? outline.slice(0, MAX_OUTLINE_LENGTH).replace(/.*$/, "[The rest of the page is left out.]") : outline}`;
    const isSame = onlyIfChanged && contentOf(earlier) === contentOf(this.#outline);
    const summary = isSame ? `${action} The page's text and controls did not change.` : action;
    // The outline is left out only if its refs still hold.
    const hasSameRefs =
      isSame && earlier.replaceAll(" [active]", "") === this.#outline.replaceAll(" [active]", "");
    return { ok: true, text: hasSameRefs ? summary : `${summary}\n${this.#outline}` };
  }

  #readOutline(): Promise<string> {
    return this.#page.ariaSnapshot({ mode: "ai" });
  }
}

/** Playwright's log of its tries says why an element could not be used, such as that another covers it. */
function describeError(error: unknown): string {
  const lines = stripVTControlCharacters(error instanceof Error ? error.message : String(error))
    .split("\n")
    .map((line) => line.replace(/^\s*(- |\d+ × )?|^\w+\.\w+: /g, ""))
    .filter(
      (line) => line !== "" && !/^(Call log|retrying|waiting \d|attempting|(done )?scrolling)/.test(line),
    );
  return [...new Set(lines)].slice(0, 12).join("\n");
}

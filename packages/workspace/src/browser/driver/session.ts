import { setTimeout as sleep } from "node:timers/promises";
import type { Browser, BrowserContext, Dialog, Page } from "playwright-core";
import type { ArgumentsOf, BrowserReply, BrowserRequest } from "../protocol.ts";
import { click, press, type } from "./actions.ts";
import { describeError } from "./describe-error.ts";
import { describeChanges, hasSameContent, readOutline } from "./outline.ts";
import { PageLog } from "./page-log.ts";
import { takeScreenshot } from "./screenshot.ts";

const ACTION_LIMIT_MS = 10_000;
const WAIT_LIMIT_MS = 15_000;
/** A development server builds the page when it is first asked for. */
const LOAD_LIMIT_MS = 45_000;
const LATE_EFFECT_WAIT_MS = 1_200;
/** A search field often waits up to half a second for more keys. */
const QUIET_AFTER_TYPING_MS = 600;

const UNCHANGED = "The page's text and controls did not change.";
const MAY_LOOK_DIFFERENT =
  "The outline is the same, but the page may look different, which a screenshot would show.";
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
        this.#dialogAnswer = request.arguments;
        return this.#act((page, outline) => click(page, outline, request.arguments));
      case "type":
        return this.#act((page, outline) => type(page, outline, request.arguments), QUIET_AFTER_TYPING_MS);
      case "press":
        return this.#act((page) => press(page, request.arguments));
      case "screenshot":
        return takeScreenshot(this.#page, request.arguments);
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
    if (this.#log.isLoadingPage) return false;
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

  /** Says what was done, and how the page is once it has settled. */
  async #report(action: string): Promise<BrowserReply> {
    await this.#waitUntilSettled();
    this.#outline = await readOutline(this.#page);
    return { ok: true, text: `${action}\n${this.#outline}` };
  }

  /** Does something on the page, and says what that changed. */
  async #act(
    action: (page: Page, outline: string) => Promise<string>,
    quietMs?: number,
  ): Promise<BrowserReply> {
    const [before, markupBefore] = [this.#outline, await this.#readMarkup()];
    const sentence = await action(this.#page, before);
    // An effect may come late, and to report none would be to report a fault.
    const deadline = performance.now() + LATE_EFFECT_WAIT_MS;
    do {
      await this.#waitUntilSettled(quietMs);
      this.#outline = await readOutline(this.#page);
    } while (hasSameContent(before, this.#outline) && performance.now() < deadline);
    const markup = await this.#readMarkup();
    const mayLookDifferent = markup !== markupBefore || markup.includes("<canvas");
    const finding =
      hasSameContent(before, this.#outline) && (mayLookDifferent ? MAY_LOOK_DIFFERENT : UNCHANGED);
    const summary = finding ? `${sentence} ${finding}` : sentence;
    return { ok: true, text: `${summary}\n${describeChanges(before, this.#outline)}`.trimEnd() };
  }

  /** A page that is being left has none to give. */
  #readMarkup(): Promise<string> {
    return this.#page
      .locator(":root")
      .evaluate((root): string => root.outerHTML)
      .catch(() => "");
  }

  async #waitUntilSettled(quietMs?: number): Promise<void> {
    await this.#log.waitUntilQuiet({ quietMs, loadLimitMs: LOAD_LIMIT_MS });
    if (this.#log.isLoadingPage)
      throw new Error(`The next page had not come after ${LOAD_LIMIT_MS / 1000} s.`);
  }
}

import { setTimeout as sleep } from "node:timers/promises";
import type { BrowserContext, Request } from "playwright-core";

const MOST_LINES = 200;
const MOST_LINES_WITH_ACTION = 20;
const LONGEST_LINE = 1_000;

const QUIET_MS = 200;
const LONGEST_SETTLING_MS = 3_000;
const POLL_MS = 25;

/** These stay open for as long as the page does. */
const ENDLESS_REQUESTS = ["eventsource", "websocket"];

/** What has gone wrong in the pages, and which of their requests are under way. */
export class PageLog {
  /** How often each line has come, in the order of their latest coming. */
  readonly #lines = new Map<string, number>();
  readonly #unreported = new Set<string>();
  readonly #openRequests = new Set<Request>();
  readonly #pageRequests = new Set<Request>();
  #lastRequestAt = 0;

  watch(context: BrowserContext): void {
    this.#pageRequests.clear();
    context.on("weberror", (error) => {
      const { stack, message } = error.error();
      this.#addProblem(`Uncaught error: ${stack?.split("\n", 3).join(" ").replace(/\s+/g, " ") || message}`);
    });
    context.on("console", (message) => {
      // Chromium logs each failed request too, without its address.
      if (message.text().startsWith("Failed to load resource")) return;
      const line = `Console ${message.type()}: ${message.text()}`;
      if (message.type() === "error") this.#addProblem(line);
      else this.#add(line);
    });
    context.on("request", (request) => {
      if (!ENDLESS_REQUESTS.includes(request.resourceType())) this.#openRequests.add(request);
      if (request.isNavigationRequest() && isOfTab(request)) this.#pageRequests.add(request);
    });
    context.on("response", (response) => {
      this.#pageRequests.delete(response.request());
      // Chromium asks for an icon that the page never named.
      if (response.status() >= 400 && !response.url().endsWith("/favicon.ico"))
        this.#addProblem(
          `Failed request: ${describeRequest(response.request())} answered ${response.status()}`,
        );
    });
    context.on("requestfinished", (request) => this.#noteEnd(request));
    context.on("requestfailed", (request) => {
      this.#noteEnd(request);
      const cause = request.failure()?.errorText;
      // A page aborts its requests when it is left, and Chromium one whose answer has no body.
      if (cause !== "net::ERR_ABORTED")
        this.#addProblem(`Failed request: ${describeRequest(request)} ${cause}`);
    });
  }

  /** Whether a tab is waiting for its next page. Until that comes, the tab answers nothing. */
  get isLoadingPage(): boolean {
    return this.#pageRequests.size > 0;
  }

  /** Waits until the page has had time to react, and its requests have ended. */
  async waitUntilQuiet({ quietMs = QUIET_MS, loadLimitMs }: { quietMs?: number; loadLimitMs: number }) {
    const startedAt = performance.now();
    let settlingSince = startedAt;
    const isQuiet = () =>
      this.#openRequests.size === 0 && performance.now() - Math.max(startedAt, this.#lastRequestAt) > quietMs;
    while (!isQuiet() && performance.now() - settlingSince < LONGEST_SETTLING_MS) {
      await sleep(POLL_MS);
      if (this.isLoadingPage && performance.now() - startedAt < loadLimitMs)
        settlingSince = performance.now();
    }
    // A request that outlasts this wait, such as a long poll, must not slow every later action.
    this.#openRequests.clear();
  }

  /** The errors and failed requests since this was last asked. */
  takeNewProblems(): string[] {
    const problems = [...this.#unreported].slice(-MOST_LINES_WITH_ACTION);
    this.#unreported.clear();
    return problems;
  }

  /** The latest lines of every kind. */
  readAll(): string[] {
    this.#unreported.clear();
    return [...this.#lines].map(([line, times]) => (times > 1 ? `${line} (${times} times)` : line));
  }

  #noteEnd(request: Request): void {
    this.#pageRequests.delete(request);
    if (this.#openRequests.delete(request)) this.#lastRequestAt = performance.now();
  }

  #addProblem(line: string): void {
    this.#unreported.add(this.#add(line));
  }

  #add(wholeLine: string): string {
    // A secret can be redacted only if it is whole, so no word is cut.
    const line =
      wholeLine.length > LONGEST_LINE ? wholeLine.slice(0, LONGEST_LINE).replace(/\S*$/, "…") : wholeLine;
    const times = this.#lines.get(line) ?? 0;
    this.#lines.delete(line);
    this.#lines.set(line, times + 1);
    if (this.#lines.size > MOST_LINES) this.#dropOldest();
    return line;
  }

  /** A chatty page must not push its errors out. */
  #dropOldest(): void {
    const lines = [...this.#lines.keys()];
    const line = lines.find((text) => /^Console (?!error)/.test(text)) ?? lines[0] ?? "";
    this.#lines.delete(line);
    this.#unreported.delete(line);
  }
}

function isOfTab(request: Request): boolean {
  try {
    return request.frame().parentFrame() === null;
  } catch {
    // The first request of a new tab comes before its frame.
    return true;
  }
}

const describeRequest = (request: Request) => `${request.method()} ${request.url()}`;

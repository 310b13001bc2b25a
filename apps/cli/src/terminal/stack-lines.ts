import { excerpt, tryParseJson } from "@tercet/base";
import * as z from "zod";
import { formatLine } from "./event-lines.ts";
import { LineFolder } from "./line-folder.ts";
import { commandName } from "./run-summary.ts";
import type { Paint } from "./style.ts";

const LogLine = z.object({
  level: z.number(),
  service: z.string(),
  msg: z.string().default(""),
  run_id: z.string().optional(),
  /** The orchestrator names the events of each decision. When a run has ended, `msg` is its status. */
  events: z.array(z.string()).optional(),
  err: z.object({ message: z.string() }).optional().catch(undefined),
});
type LogLine = z.infer<typeof LogLine>;

const LEVELS = { info: 30, warn: 40, error: 50 };
const GOAL_EXCERPT = 100;
const MESSAGE_EXCERPT = 1_000;
/** Similar lines are folded within each period of this length. */
const FOLD_PERIOD_MS = 10_000;
const RUN_LIMITS = { mostAlike: 10, mostInGroup: 10 };
const MESSAGE_LIMITS = { mostAlike: 3, mostInGroup: 50 };

interface StackLinesDeps {
  print(line: string): void;
  paint: Paint;
  /** Logs hold no goals. */
  readGoal(runId: string): Promise<string | undefined>;
}

/** Turns the services' JSON logs into a few lines for a person: runs that start, wait and end, and what goes wrong. */
export class StackLines {
  readonly #deps: StackLinesDeps;
  readonly #timer = setInterval(() => this.#endPeriod(), FOLD_PERIOD_MS).unref();
  /** The runs whose wait has been mentioned and not answered since, so that a batch's requests make one line. */
  readonly #waitingRuns = new Set<string>();
  readonly #startedServices = new Set<string>();
  #runs = new LineFolder(RUN_LIMITS);
  #messages = new LineFolder(MESSAGE_LIMITS);
  #printing = Promise.resolve();

  constructor(deps: StackLinesDeps) {
    this.#deps = deps;
  }

  add(text: string): void {
    const line = LogLine.safeParse(tryParseJson(text)).data;
    if (!line) this.#addMessage("log", "a service", text);
    else if (line.level === LEVELS.info && line.msg === "ready") this.#addReadiness(line.service);
    else if (line.level === LEVELS.info) this.#addDecision(line);
    else {
      const label = line.level < LEVELS.info ? "debug" : line.level >= LEVELS.error ? "error" : "warning";
      const message = [line.run_id, line.msg, line.err?.message].filter(Boolean).join(": ");
      this.#addMessage(label, line.service, message);
    }
  }

  close(): Promise<void> {
    clearInterval(this.#timer);
    this.#endPeriod();
    return this.#printing;
  }

  #addMessage(label: string, service: string, message: string): void {
    // Whoever sets LOG_LEVEL=debug wants every line.
    if (label === "debug" || this.#messages.admit({ label, subject: service, likeness: message }))
      this.#print(label, `${service}: ${excerpt(message, MESSAGE_EXCERPT)}`);
  }

  /** The command says when the stack is up, so only a service's recovery is news. */
  #addReadiness(service: string): void {
    if (this.#startedServices.has(service)) this.#addMessage("ready", service, "It is working again.");
    this.#startedServices.add(service);
  }

  #addDecision({ run_id, events = [], msg: status }: LogLine): void {
    if (run_id === undefined) return;
    const admit = (label: string) => this.#runs.admit({ label, subject: "other runs", likeness: "" });
    if (events.includes("run_started") && admit("started"))
      this.#print("started", this.#describeStart(run_id));
    if (events.some((type) => /^(request_(answered|withdrawn|expired)|run_ended)$/.test(type)))
      this.#waitingRuns.delete(run_id);
    if (events.includes("run_ended")) {
      const advice = status === "succeeded" ? "" : `. To see why: ${commandName()} show ${run_id}`;
      if (admit(status)) this.#print(status, `${run_id}${advice}`);
    } else if (events.includes("request_raised") && !this.#waitingRuns.has(run_id)) {
      this.#waitingRuns.add(run_id);
      if (admit("waiting"))
        this.#print("waiting", `${run_id} needs a person. To answer: ${commandName()} watch ${run_id}`);
    }
  }

  async #describeStart(runId: string): Promise<string> {
    const goal = await this.#deps.readGoal(runId).catch(() => undefined);
    return goal ? `${runId}: ${excerpt(goal, GOAL_EXCERPT)}` : runId;
  }

  #endPeriod(): void {
    for (const folder of [this.#runs, this.#messages])
      for (const [label, text] of folder.takeSummaries()) this.#print(label, text);
    this.#runs = new LineFolder(RUN_LIMITS);
    this.#messages = new LineFolder(MESSAGE_LIMITS);
  }

  /** Lines keep their order, even while one waits for its run's goal. */
  #print(label: string, text: string | Promise<string>): void {
    const { print, paint } = this.#deps;
    const time = new Date().toTimeString().slice(0, 8);
    this.#printing = this.#printing.then(async () =>
      print(`${paint("dim", time)} ${formatLine(label, await text, paint)}`),
    );
  }
}

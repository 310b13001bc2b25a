import { countWithNoun, escapeControlCharacters, type JsonObject } from "@tercet/base";
import type { Stage } from "@tercet/client";
import type { JournalEntry } from "@tercet/contracts";
import {
  describeAnswerToServer,
  describeCall,
  describeChanges,
  firstMessageOf,
  resultText,
  withCallsBesideReplies,
  withoutReplacedProgress,
} from "@tercet/run";
import { indent, type Paint, safeLine } from "../style.ts";

/** Formats a stage's whole journal: what the role was given, what the role did, and what it reported. */
export function formatStageReport({ role, attempt_id, journal }: Stage, paint: Paint): string {
  const sections = withCallsBesideReplies(withoutReplacedProgress(journal))
    .flatMap(sectionsOf)
    .map(
      ([title, body]) =>
        `${paint("cyan", safeLine(title))}${body ? `\n${indent(escapeControlCharacters(body), 2)}` : ""}`,
    );
  return [
    paint("bold", `== ${role} ${attempt_id} ==`),
    ...(sections.length > 0 ? sections : ["not started"]),
  ].join("\n");
}

const formatJson = (value: unknown) => JSON.stringify(value, null, 2);

function sectionsOf(entry: JournalEntry): [title: string, body?: string][] {
  switch (entry.type) {
    case "claim":
      return [[`claimed by ${entry.worker} at ${entry.at}`]];
    case "prompt":
      return [
        [`system text for ${entry.model.model}`, entry.system],
        ["tools", entry.tools.map((tool) => JSON.stringify(tool)).join("\n") || "none"],
        ["input", firstMessageOf(entry)],
      ];
    case "tool_definitions":
      return [["more tools", entry.tools.map((tool) => JSON.stringify(tool)).join("\n")]];
    case "turn":
      return [[`model (${entry.stop_reason})`, entry.content.map(textOf).filter(Boolean).join("\n")]];
    case "correction":
      return [["correction", entry.text]];
    case "tool_call":
      return [[`call ${entry.tool}`, formatJson(entry.arguments)]];
    case "tool_result":
      return [[entry.ok ? "returned" : "failed", resultText(entry)]];
    case "failed_try":
      return [[entry.failure === "not_made" ? "not made" : "in doubt", entry.text]];
    case "server_questions":
      return entry.questions.map(({ elicitation }) => ["the server asked", formatJson(elicitation)]);
    case "answer_to_server":
      return [
        [
          `answer from ${entry.request_id}${entry.is_reused ? ", used again" : ""}`,
          describeAnswerToServer(entry),
        ],
      ];
    case "confirmation":
      return [
        [
          `${describeCall(entry)} ${entry.shows_it_was_made ? "shows" : "does not show"} the write${entry.idempotency_key ? "" : " before it is sent"}`,
          entry.text,
        ],
      ];
    case "write_check":
      return [[`write check ${entry.number}: ${entry.verdict}`, entry.reason]];
    case "claimed_writes":
      return [[`found ${countWithNoun(entry.writes.length, "earlier write")} with the same claim`]];
    case "files":
      return [["started from the accepted files", describeChanges(entry.changed)]];
    case "secrets_in_files":
      if (entry.places.length === 0) return [];
      return [["found secrets in the files", [...new Set(entry.places.map(({ name }) => name))].join(", ")]];
    case "warning":
      return [["warning", entry.text]];
    case "messages":
      return [["was shown messages", entry.text]];
    case "compaction":
      return [[`compacted from ${entry.tokens_before} to ${entry.tokens_after} tokens`, entry.summary?.text]];
    case "backoff":
      return [["backed off", entry.reason]];
    case "call_in_progress":
      return [["a model call has begun, and has no recorded end"]];
    case "broken_call":
      return [[`model call (${entry.cause})`, entry.reason]];
    case "cut_off":
      return [["cut off by a time limit"]];
    case "handed_back":
      return [["handed back"]];
    case "report":
      return [["output", formatJson(entry.report.outcome)]];
  }
}

function textOf(block: JsonObject): string {
  if (block.type === "tool_use") return `asks for ${block.name}`;
  if (block.type === "thinking") return block.thinking ? `(thinking) ${block.thinking}` : "";
  return block.type === "text" ? String(block.text) : `(${block.type})`;
}

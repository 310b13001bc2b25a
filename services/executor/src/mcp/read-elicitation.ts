import { specTypeSchemas } from "@modelcontextprotocol/client";
import { excerpt, isJsonObject, type Json, messageOf, quote } from "@tercet/base";
import type { Redactor } from "@tercet/config";
import { Elicitation, type QuestionRound } from "@tercet/contracts";
import { compileToolSchema } from "@tercet/matching";

const MESSAGE_EXCERPT = 4_000;
const MAX_QUESTION_LENGTH = 64_000;
const MAX_STATE_LENGTH = 256_000;

/** A server asked for something that cannot be put to a person. */
export class UnusableQuestionError extends Error {
  override name = "UnusableQuestionError";
}

export interface AskingServer {
  name: string;
  redactor: Redactor;
}

export function describeMissingFeature(method: string): string {
  const feature = /^(sampling|roots)\//.exec(method)?.[1] ?? quote(method);
  return `The server needs ${feature}, an MCP feature that Tercet does not offer.`;
}

/** Turns the parameters of an `elicitation/create` into what a person is shown. */
export function elicitationFrom(params: unknown, { name, redactor }: AskingServer): Elicitation {
  const refuse = (problem: string) =>
    new UnusableQuestionError(`The server's question cannot be put to a person: ${problem}.`);
  if (JSON.stringify(params ?? null).length > MAX_QUESTION_LENGTH)
    throw refuse(`it has more than ${MAX_QUESTION_LENGTH} characters`);
  const parsed = specTypeSchemas.ElicitRequestParams["~standard"].validate(
    // The newest protocol has dropped the id that the older ones require of a link.
    isJsonObject(params) ? { elicitationId: "", ...params } : params,
  );
  if (parsed.issues) throw refuse("it is neither a link nor a form of the kind that MCP allows");

  const asked = parsed.value;
  const fromServer = { server: name, message: excerpt(redactor.text(asked.message), MESSAGE_EXCERPT) };
  if (asked.mode === "url") {
    const url = URL.parse(redactor.text(asked.url))?.href;
    const link = Elicitation.safeParse({ mode: "link", ...fromServer, url });
    if (!link.success) throw refuse("its link is not an http or https address");
    return link.data;
  }
  const schema = redactor.json(asked.requestedSchema as Json);
  if (!isJsonObject(schema)) throw refuse("its form has no schema");
  try {
    compileToolSchema(schema);
  } catch (error) {
    throw refuse(`its form cannot be checked (${messageOf(error)})`);
  }
  return { mode: "form", ...fromServer, schema };
}

/** The links of an error -32042. */
export function roundFromLinks(data: unknown, server: AskingServer): QuestionRound {
  const links = isJsonObject(data) && Array.isArray(data.elicitations) ? data.elicitations : [];
  const questions = links.map((link, index) => ({
    key: String(index),
    elicitation: elicitationFrom(link, server),
  }));
  if (questions.length === 0 || questions.some(({ elicitation }) => elicitation.mode !== "link"))
    throw new UnusableQuestionError("The server wants a person to open a link, but did not give one.");
  return { questions, delivery: { type: "same_call" } };
}

/** The questions of an input-required result, which must have at least one. */
export function roundFromInputRequests(
  requests: Record<string, { method: string; params?: unknown }>,
  request_state: string | undefined,
  server: AskingServer,
): QuestionRound {
  // These are journaled as they are, because the server must get them back unchanged.
  const echoed = [...Object.keys(requests), request_state].join("\n");
  if (echoed.length > MAX_STATE_LENGTH)
    throw new UnusableQuestionError(
      `The server's request state has more than ${MAX_STATE_LENGTH} characters.`,
    );
  if (server.redactor.text(echoed) !== echoed)
    throw new UnusableQuestionError(
      "The server's request state holds a secret, so it cannot be stored while a person answers.",
    );
  const questions = Object.entries(requests).map(([key, request]) => {
    if (request?.method !== "elicitation/create")
      throw new UnusableQuestionError(describeMissingFeature(server.redactor.text(String(request?.method))));
    return { key, elicitation: elicitationFrom(request.params, server) };
  });
  return { questions, delivery: { type: "call_with_answers", request_state } };
}

import { type APIError, CredentialsError } from "@anthropic-ai/sdk";
import { excerpt, messageOf } from "@tercet/base";
import { describeConnectionFailure } from "@tercet/network";
import { usesEnvironment } from "../providers/anthropic.ts";
import type { Endpoint } from "../providers/endpoint.ts";
import { isLackOfCredentials, isRefusalOfCredentials, isSentByProvider } from "./classify-error.ts";
import { NO_CREDENTIALS } from "./errors.ts";
import { NotAStreamError } from "./mend-stream.ts";
import type { StreamWatch } from "./stream-watch.ts";

const REQUEST_ID_HEADERS = ["request-id", "x-amzn-requestid", "x-request-id", "apim-request-id"];
/** A gateway may answer with a whole web page. */
const MAX_MESSAGE_LENGTH = 600;
const SHORTEST_HIDDEN_KEY = 8;
const SDK_EARLY_END = /^(request|stream) ended without .*/;

/** One try of a call. */
interface Try {
  endpoint: Endpoint;
  watch: StreamWatch;
}

/** Says why a try failed, with what to check, and with the id that the provider's support will ask for. */
export function describeError(error: unknown, { endpoint, watch }: Try): string {
  const { client, settings } = endpoint;
  // A gateway may quote the key that it refuses, and so does the error for a key that cannot go in a header.
  const keys = [
    client.key ?? "",
    ...Object.values(settings.headers).map((value) => value.replace(/^Bearer /, "")),
  ];
  return keys
    .filter((key) => key.length >= SHORTEST_HIDDEN_KEY)
    .reduce((text, key) => text.replaceAll(key, "[secret]"), explain(error, { endpoint, watch }));
}

export function describeStall({ endpoint, watch }: Try, silence: string): string {
  const stall = `The stream of ${watch.request.model} stalled: it made no progress for ${silence}.`;
  return `${stall}${requestIdNote(watch)}${neverAnsweredNote(endpoint)}`;
}

function explain(error: unknown, { endpoint, watch }: Try): string {
  const { title, client } = endpoint;
  if (error instanceof CredentialsError && usesEnvironment(endpoint.settings))
    return `${NO_CREDENTIALS} for this service.`;
  if (watch.networkError) {
    const failure = describeConnectionFailure(watch.networkError, client.sdk.baseURL);
    return `${title} is out of reach. ${failure}${neverAnsweredNote(endpoint)}`;
  }
  if (isLackOfCredentials(error, watch))
    return `${title} has no usable credentials: ${oneLine(messageOf(error))} (check ${client.credentialsToCheck})`;
  if (error instanceof NotAStreamError) {
    const advice = `check ${addressSettingOf(endpoint)}, and that a gateway there passes streams on`;
    return `${title} did not answer with a stream of the Messages API, but with: ${gistOf(error.message)} (${advice})${requestIdNote(watch)}`;
  }
  if (!isSentByProvider(error) || error.status === undefined) {
    const cause = isSentByProvider(error)
      ? messageIn(error)
      : oneLine(messageOf(error)).replace(SDK_EARLY_END, "the stream ended before the answer did.");
    return `${title} gave no whole answer: ${cause}${requestIdNote(watch)}`;
  }
  const advice = adviceFor(error, { endpoint, watch });
  return `${title} answered ${error.status}: ${messageIn(error)}${advice ? ` (${advice})` : ""}${requestIdNote(watch, error)}`;
}

const oneLine = (text: string) => excerpt(text.replace(/\s+/g, " ").trim(), MAX_MESSAGE_LENGTH);

/** A web page is named by its title. */
function gistOf(text: string): string {
  const pageTitle = /<title>([^<]+)</i.exec(text)?.[1];
  return oneLine(pageTitle ? `a web page, "${pageTitle.trim()}"` : text);
}

/**
 * Bedrock's body is the error itself, and Vertex puts a stream's error in a list. Other servers give a bare text as
 * `error` or `detail`.
 */
function messageIn(error: APIError): string {
  const [body] = [Object(error.error)].flat();
  const message: unknown =
    body?.error?.message ?? body?.message ?? body?.Message ?? body?.error ?? body?.detail;
  const text = typeof message === "string" ? message : gistOf(error.message.replace(/^\d{3} /, ""));
  return oneLine(error.errorCode ? `${text} [${error.errorCode}]` : text);
}

function adviceFor(error: APIError, { endpoint, watch }: Try): string | undefined {
  const { model } = watch.request;
  if (isRefusalOfCredentials(error)) return `check ${endpoint.client.credentialsToCheck}`;
  if (error.status === 404) {
    const hasDoubledVersion =
      endpoint.settings.type !== "vertex" && /\/v1\/?$/.test(endpoint.client.sdk.baseURL);
    return hasDoubledVersion
      ? "remove /v1 from the end of the base URL"
      : `check the model "${model}" in the blueprint, and the endpoint's address`;
  }
  // The wording only chooses the advice, and never what is done about the error.
  const message = error.status === 400 ? error.message : "";
  if (/max_tokens/.test(message)) return "give the model's max_output_tokens under its provider";
  if (/output_config|output_format/.test(message) && watch.request.output_config?.format)
    return "try structured_output: prompt on the provider";
  if (/model identifier|inference profile/.test(message))
    return `check the model's id, ${model}, and the provider's inference_profile`;
  return undefined;
}

function requestIdNote({ response }: StreamWatch, error?: APIError): string {
  const ids: unknown[] = [
    ...REQUEST_ID_HEADERS.map((name) => response?.headers.get(name)),
    Object(error?.error).request_id,
  ];
  const id = ids.find((candidate) => typeof candidate === "string" && candidate !== "");
  return typeof id === "string" ? ` Request id: ${oneLine(id)}` : "";
}

const addressSettingOf = ({ name, settings }: Endpoint) =>
  usesEnvironment(settings) ? "ANTHROPIC_BASE_URL" : `providers.${name}`;

function neverAnsweredNote(endpoint: Endpoint): string {
  if (endpoint.hasAnswered) return "";
  return ` It has never answered this process, so a setting may be wrong: check ${addressSettingOf(endpoint)} and HTTPS_PROXY.`;
}

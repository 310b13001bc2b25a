import {
  type Attributes,
  type Context,
  context,
  createContextKey,
  type HrTime,
  isSpanContextValid,
  ROOT_CONTEXT,
  type Span,
  type SpanContext,
  type SpanOptions,
  SpanStatusCode,
  trace,
} from "@opentelemetry/api";
import { RunStoppedError, type StoredMessage, turnOfTask } from "@tercet/bus";
import type { RunTrace } from "@tercet/contracts";
import { newSpanId, newTraceId, withIds } from "./telemetry.ts";

export { SpanKind } from "@opentelemetry/api";

/** A span, as another process needs to know it. */
export type SpanRef = Omit<RunTrace, "parent_span_id">;

const tracer = () => trace.getTracer("tercet");

export function parseTraceparent(header: string | undefined): SpanRef | undefined {
  const parts = /^(?!ff)[\da-f]{2}-([\da-f]{32})-([\da-f]{16})-([\da-f]{2})(-|$)/.exec(
    header?.trim().toLowerCase() ?? "",
  );
  const [, traceId = "", spanId = "", flags = ""] = parts ?? [];
  if (!isSpanContextValid({ traceId, spanId, traceFlags: 0 })) return undefined;
  return { trace_id: traceId, span_id: spanId, sampled: Number.parseInt(flags, 16) % 2 === 1 };
}

export function formatTraceparent({ trace_id, span_id, sampled }: SpanRef): string {
  return `00-${trace_id}-${span_id}-${sampled ? "01" : "00"}`;
}

function spanContextOf({ trace_id: traceId, span_id: spanId, sampled }: SpanRef): SpanContext {
  return { traceId, spanId, traceFlags: Number(sampled), isRemote: true };
}

function contextUnder(parent: SpanRef | undefined): Context {
  return parent ? trace.setSpanContext(ROOT_CONTEXT, spanContextOf(parent)) : ROOT_CONTEXT;
}

/** What every span of a run has, so that a search for the run or its scope finds any of them. */
export const runAttributes = (runId: string, scope: string | undefined): Attributes => ({
  "tercet.run.id": runId,
  "tercet.scope": scope,
});

const RUN_ATTRIBUTES = createContextKey("tercet.run");

const withRunAttributes = (attributes: Attributes | undefined): Attributes => ({
  ...Object(context.active().getValue(RUN_ATTRIBUTES)),
  ...attributes,
});

/** Makes the spans that `act` starts a part of the run's trace, under the span that the task's message names. */
export function inRunTrace<T>(message: StoredMessage, runId: string, act: () => T): T {
  const parent = contextUnder(parseTraceparent(message.headers.traceparent));
  return context.with(parent.setValue(RUN_ATTRIBUTES, runAttributes(runId, turnOfTask(message).scope)), act);
}

interface SpanStart extends SpanOptions {
  name: string;
  nameIfFailed?: string;
  /** The signal of the work. If a stop of the run aborts it, the work has not failed. */
  signal?: AbortSignal;
}

/** Takes the kind of failure alone, because an error's text can quote a prompt or a tool. */
type MarkFailed = (kind: string) => void;

/**
 * A failure shows in the span's name and `error.type`, and not in its status. Jaeger counts every such status as an
 * error of the whole trace, and a worker cannot know whether another try will mend the failure.
 */
export function inSpan<T>(
  { name, nameIfFailed = `failed: ${name}`, attributes, signal, ...options }: SpanStart,
  act: (span: Span, markFailed: MarkFailed) => Promise<T>,
): Promise<T> {
  return tracer().startActiveSpan(
    name,
    { ...options, attributes: withRunAttributes(attributes) },
    async (span) => {
      const markFailed: MarkFailed = (kind) =>
        signal?.reason instanceof RunStoppedError
          ? span.updateName(`stopped: ${name}`)
          : span.updateName(nameIfFailed).setAttribute("error.type", kind);
      try {
        return await act(span, markFailed);
      } catch (error) {
        markFailed(error instanceof Error ? error.name : "error");
        throw error;
      } finally {
        span.end();
      }
    },
  );
}

/** Adds a span that ends now, under the active span. */
export function recordPastSpan(name: string, durationMs: number, attributes: Attributes): void {
  const nowMs = Date.now();
  const options = { startTime: new Date(nowMs - durationMs), attributes: withRunAttributes(attributes) };
  tracer().startSpan(name, options).end(new Date(nowMs));
}

/** Attributes that hold prompts or tool contents, or none unless the operator has opted in. */
export function contentAttributes(make: () => Attributes): Attributes {
  const optedIn = process.env.OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT?.toLowerCase() === "true";
  return optedIn ? make() : {};
}

/** Fixes a run's ids, and asks the sampler once, for every service. The span itself is exported later. */
export function openRunTrace(parent: SpanRef | undefined): RunTrace {
  const ids = { trace_id: parent?.trace_id ?? newTraceId(), span_id: newSpanId() };
  const probe = withIds(ids, () => tracer().startSpan("run", {}, contextUnder(parent))).spanContext();
  const samplerWasAsked = probe.spanId === ids.span_id;
  const sampled = samplerWasAsked ? probe.traceFlags % 2 === 1 : (parent?.sampled ?? true);
  return { ...ids, parent_span_id: parent?.span_id, sampled };
}

export interface FinishedSpan extends RunTrace {
  name: string;
  /** Since the epoch, with a fraction. */
  started_ms: number;
  ended_ms: number;
  attributes: Attributes;
  links?: SpanRef[];
  /** Gives the span the status of an error. That is only for what kept a run from succeeding. */
  failure?: string;
}

/** Exports a span that outlived the process that opened it, with its own ids and its true times. */
export function exportSpan(finished: FinishedSpan): void {
  const { name, attributes, parent_span_id, failure } = finished;
  const parent = parent_span_id === undefined ? undefined : { ...finished, span_id: parent_span_id };
  const links = finished.links?.map((link) => ({ context: spanContextOf(link) }));
  const options = { attributes, links, startTime: hrTimeOf(finished.started_ms) };
  const span = withIds(finished, () => tracer().startSpan(name, options, contextUnder(parent)));
  if (failure)
    span.setAttribute("error.type", failure).setStatus({ code: SpanStatusCode.ERROR, message: failure });
  span.end(hrTimeOf(finished.ended_ms));
}

const hrTimeOf = (epochMs: number): HrTime => [
  Math.floor(epochMs / 1e3),
  Math.round((epochMs % 1e3) * 1e3) * 1e3,
];

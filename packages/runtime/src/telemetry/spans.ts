import {
  type Attributes,
  type Context,
  context,
  isSpanContextValid,
  ROOT_CONTEXT,
  type Span,
  type SpanOptions,
  SpanStatusCode,
  trace,
} from "@opentelemetry/api";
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

function contextUnder(parent: SpanRef | undefined): Context {
  if (!parent) return ROOT_CONTEXT;
  const { trace_id: traceId, span_id: spanId, sampled } = parent;
  return trace.setSpanContext(ROOT_CONTEXT, { traceId, spanId, traceFlags: Number(sampled), isRemote: true });
}

export interface SpanStart extends SpanOptions {
  name: string;
  /** By default, the active span. */
  parent?: SpanRef;
}

export function inSpan<T>(
  { name, parent, ...options }: SpanStart,
  act: (span: Span) => Promise<T>,
): Promise<T> {
  return tracer().startActiveSpan(
    name,
    options,
    parent ? contextUnder(parent) : context.active(),
    async (span) => {
      try {
        return await act(span);
      } catch (error) {
        markFailed(span, error instanceof Error ? error.name : "error");
        throw error;
      } finally {
        span.end();
      }
    },
  );
}

/** Takes the kind of failure alone, because an error's text can quote a prompt or a tool. */
export function markFailed(span: Span, kind: string): void {
  span.setAttribute("error.type", kind).setStatus({ code: SpanStatusCode.ERROR, message: kind });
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
  started_at: string;
  ended_at: string;
  attributes: Attributes;
  failure?: string;
}

/** Exports a span that outlived the process that opened it, with its own ids and its true times. */
export function exportSpan(finished: FinishedSpan): void {
  const { name, attributes, parent_span_id, failure } = finished;
  const parent = parent_span_id === undefined ? undefined : { ...finished, span_id: parent_span_id };
  const options = { attributes, startTime: new Date(finished.started_at) };
  const span = withIds(finished, () => tracer().startSpan(name, options, contextUnder(parent)));
  if (failure) markFailed(span, failure);
  span.end(new Date(finished.ended_at));
}

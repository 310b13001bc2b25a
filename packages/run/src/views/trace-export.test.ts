import { expect, test } from "vitest";
import { describeTraceExportFailures } from "./trace-export.ts";

test("each reason is told once, with the services that have it", () => {
  const workers = [
    { service: "critic", trace_export_failure: "ECONNREFUSED" },
    { service: "executor", trace_export_failure: "ECONNREFUSED" },
    { service: "executor", trace_export_failure: "ECONNREFUSED" },
    { service: "planner" },
    { service: "orchestrator", trace_export_failure: "Not Found" },
  ];
  expect(describeTraceExportFailures(workers).map((warning) => warning.split(", so")[0])).toEqual([
    "The executor and critic could not export spans (ECONNREFUSED)",
    "The orchestrator could not export spans (Not Found)",
  ]);
});

import { type Presence, Service } from "@tercet/contracts";

/** What to tell whoever is given the link to a trace: one warning for each reason why spans are not arriving. */
export function describeTraceExportFailures(
  workers: Pick<Presence, "service" | "trace_export_failure">[],
): string[] {
  const reasons = new Set(workers.flatMap(({ trace_export_failure }) => trace_export_failure ?? []));
  return [...reasons].map((reason) => {
    const services = Service.options.filter((service) =>
      workers.some((worker) => worker.service === service && worker.trace_export_failure === reason),
    );
    const listed = new Intl.ListFormat("en-GB").format(services);
    return `The ${listed} could not export spans (${reason}), so the trace may be missing or incomplete. Check that the collector is up, and the services' OTEL_* variables.`;
  });
}

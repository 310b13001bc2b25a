import { formatDuration } from "@tercet/base";
import { type Presence, Service } from "@tercet/contracts";
import type { Finding } from "./finding.ts";

/**
 * A busy machine can add this much delay to a reading of the clock, so a smaller difference means nothing.
 */
const NOTABLE_SKEW_MS = 2_000;

/** Reports the clocks that differ from the bus's clock. */
export function checkClocks(workers: Presence[], ownSkewMs: number): Finding[] {
  const clocks = [
    { owner: "This machine's clock", skewMs: ownSkewMs },
    ...workers.map(({ service, worker, clock_skew_ms = 0 }) => ({
      owner: `The clock of the ${service} ${worker}`,
      skewMs: clock_skew_ms,
    })),
  ];
  const skewedClocks = clocks.filter(({ skewMs }) => Math.abs(skewMs) >= NOTABLE_SKEW_MS);
  if (skewedClocks.length === 0)
    return [{ check: "clocks", status: "ok", detail: "They agree with the bus's." }];
  const lines = skewedClocks.map(
    ({ owner, skewMs }) =>
      `${owner} is ${formatDuration(Math.abs(skewMs))} ${skewMs > 0 ? "ahead of" : "behind"} the bus's.`,
  );
  const fix =
    "Runs go by the clock of nats-server's machine. Find out which clock is wrong, and turn on NTP there.";
  return [{ check: "clocks", status: "warning", detail: lines.join("\n"), fix }];
}

/**
 * Reports copies of a service that share a queue and have different configs. Executors are compared for each
 * specialist, because the executors of different specialists are meant to differ.
 */
export function checkConfigsAgree(workers: Presence[]): Finding[] {
  const specialists = new Set(workers.flatMap(({ specialists = [] }) => specialists));
  const groups = [
    ...Service.exclude(["executor"]).options.map((service) => ({
      title: `The ${service}s`,
      copies: workers.filter((worker) => worker.service === service),
    })),
    ...[...specialists].map((name) => ({
      title: specialists.size > 1 ? `The executors of ${name}` : "The executors",
      copies: workers.filter((worker) => worker.specialists?.includes(name)),
    })),
  ];
  return groups.flatMap(({ title, copies }): Finding[] => {
    const hashes = [...new Set(copies.map(({ config_hash }) => config_hash))];
    if (hashes.length < 2) return [];
    const lines = hashes.map((hash) => {
      const copiesWithHash = copies.filter(({ config_hash }) => config_hash === hash);
      return `- ${copiesWithHash.map(({ worker }) => worker).join(", ")}${describeUnsharedParts(copiesWithHash, copies)}`;
    });
    const detail = [`${title} run ${hashes.length} different configs:`, ...lines].join("\n");
    const fix =
      "That is usual while a change is rolled out. If none is, restart those that have the old config.";
    return [{ check: "config", status: "warning", detail, fix }];
  });
}

const MAX_PARTS_SHOWN = 5;

function describeUnsharedParts([copy]: Presence[], all: Presence[]): string {
  const unsharedParts = (copy ? configPartsOf(copy) : []).filter(
    (part) => !all.every((other) => configPartsOf(other).includes(part)),
  );
  if (unsharedParts.length === 0) return "";
  const more =
    unsharedParts.length > MAX_PARTS_SHOWN ? `, and ${unsharedParts.length - MAX_PARTS_SHOWN} more` : "";
  return `, with ${unsharedParts.slice(0, MAX_PARTS_SHOWN).join(", ")}${more}`;
}

function configPartsOf({ blueprints = [], schedules = [], webhooks = {}, tools = [] }: Presence): string[] {
  return [
    ...blueprints.map((name) => `blueprint ${name}`),
    ...schedules.map(({ name }) => `schedule ${name}`),
    ...Object.keys(webhooks).map((name) => `webhook ${name}`),
    ...tools.map((name) => `tool ${name}`),
  ];
}

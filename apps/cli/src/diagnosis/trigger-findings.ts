import type { Presence } from "@tercet/contracts";
import type { Finding } from "./finding.ts";

/** What the running orchestrators say of their triggers. Only they have the credentials to look. */
export function checkTriggers(workers: Presence[]): Finding[] {
  const announced = workers.flatMap(({ triggers = {} }) => Object.entries(triggers));
  return [...new Set(announced.map(([name]) => name))].map((name): Finding => {
    const problem = announced.find(([other, state]) => other === name && state.problem)?.[1].problem;
    return problem
      ? {
          check: "triggers",
          status: "problem",
          detail: `The trigger ${name} cannot read its events. ${problem}`,
        }
      : { check: "triggers", status: "ok", detail: `The trigger ${name} is reading its events.` };
  });
}

import { randomUUID } from "node:crypto";
import { headers } from "nats";
import { expect, onTestFinished } from "vitest";
import { connectPlainly } from "./keys.ts";

export function formatHeaders(more = {}) {
  const made = headers();
  for (const [name, value] of Object.entries({ "Tercet-Format": "1", ...more })) made.set(name, value);
  return made;
}

/** A program that has a submitter's key and knows only NATS, for the length of one test. */
export async function plainSubmitter(env, name) {
  const nats = await connectPlainly(env);
  onTestFinished(() => nats.close());
  const [results, replies] = [[], []];
  nats.subscribe(`tercet.results.${name}.*`, { callback: (_, message) => results.push(message.json()) });
  nats.subscribe(`tercet.replies.${name}.*`, { callback: (_, message) => replies.push(message.json()) });
  await nats.flush();
  async function first(list, matches) {
    await expect.poll(() => list.some(matches), { timeout: 30_000 }).toBe(true);
    return list.find(matches);
  }
  async function queue(kind, fields, more) {
    const command_id = randomUUID();
    const body = JSON.stringify({ command_id, ...fields });
    await nats.request(`tercet.commands.${kind}.${name}`, body, { headers: formatHeaders(more) });
    return () => first(replies, (reply) => reply.command_id === command_id);
  }
  return {
    nats,
    results,
    async submit(goal) {
      const body = typeof goal === "string" ? goal : JSON.stringify(goal);
      return (await nats.request(`tercet.goals.${name}`, body)).json().seq;
    },
    resultWith: (fields) =>
      first(results, (result) => Object.entries(fields).every(([key, value]) => result[key] === value)),
    /** Resolves, once the command is stored, to a function that waits for its reply. */
    queue,
    send: async (...command) => (await queue(...command))(),
  };
}

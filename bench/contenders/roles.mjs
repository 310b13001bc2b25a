// The three model calls, as every contender but Tercet makes them.
import Anthropic from "@anthropic-ai/sdk";

// As Tercet sets it up, so that the floor holds nothing that Tercet does not pay.
const claude = new Anthropic({ maxRetries: 0, openTelemetry: false });

async function ask(role, subject) {
  const messages = [{ role: "user", content: JSON.stringify(subject) }];
  const request = { model: "claude-sonnet-5-6", max_tokens: 4_096, system: `You are the ${role}.`, messages };
  return JSON.parse((await claude.messages.stream(request).finalMessage()).content[0].text);
}

export const plan = async (goal) => (await ask("planner", { goal })).steps;

export const execute = (step, before) => ask("executor", { step, before });

export async function judge(step, result) {
  const verdict = await ask("critic", { step, result });
  if (verdict.verdict !== "accept") throw new Error(`${step.id} was rejected`);
  return verdict;
}

// A user's program, which is compiled against the installed package.
import { type Client, connect, InputError } from "tercet/client";
import { Goal, type RunView } from "tercet/contracts";

const goal: Goal = Goal.parse({ goal: "Refund it" });

export async function finish(client: Client): Promise<RunView["status"]> {
  // @ts-expect-error With no real types this would compile.
  await client.submit({ goal: 7 });
  return (await client.wait(await client.submit(goal))).status;
}

const error = await connect({ env: { NATS_URL: "not an address" } }).catch((thrown: unknown) => thrown);
console.log(`${goal.goal}: ${error instanceof InputError ? error.name : error}`);

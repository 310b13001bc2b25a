import { connect } from "../../dist/client.js";

const client = await connect();

export async function run(goal, { blueprint, endsAs = "succeeded" } = {}) {
  const { status, reason, requests } = await client.wait(await client.submit({ goal, blueprint }));
  if (status !== endsAs) throw new Error(`A run is ${status}: ${reason ?? requests[0]?.message}`);
}

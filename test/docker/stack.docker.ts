import { join } from "node:path";
import { connect } from "@tercet/client";
import { DockerComposeEnvironment, Wait } from "testcontainers";
import { expect, onTestFinished, test } from "vitest";
import { folderWith, inRepository } from "../support/files.ts";
import { launch } from "../support/processes.ts";
import { need } from "../support/programs.ts";
import { refundGoal } from "../support/refunds.ts";

test("the compose stack builds, and runs the messy refund on five executors, as one trace", async (context) => {
  need("docker", context);
  const project = `tercet-test-${process.pid}`;
  const stack = await new DockerComposeEnvironment(inRepository("deploy/compose"), [
    "compose.yaml",
    "demo.yaml",
  ])
    .withProjectName(project)
    .withBuild()
    .withClientOptions({ commandOptions: ["--scale", "executor=5", "--wait"] })
    .withWaitStrategy("keys-1", Wait.forOneShotStartup())
    .withWaitStrategy("migrate-1", Wait.forOneShotStartup())
    .up();
  onTestFinished(() => stack.down({ removeVolumes: true }));
  expect((await stack.getContainer("executor-5").exec(["id", "-u"])).output.trim()).toBe("1000");
  for (const program of ["git", "bwrap"])
    expect((await stack.getContainer("executor-1").exec([program, "--version"])).exitCode).toBe(0);

  const key = join(folderWith(), "operator.nk");
  expect((await launch("docker", ["cp", `${project}-keys-1:/keys/clients/operator.nk`, key]).done).code).toBe(
    0,
  );
  const client = await connect({ env: { NATS_URL: "nats://127.0.0.1:4222", NATS_NKEY: key } });
  onTestFinished(() => client.close());
  expect((await client.status()).roles.executor.workers).toBe(5);

  const { run_id, trace_id } = await client.wait(await client.submit(refundGoal("messy")));
  await client.answer(run_id, "approve");
  expect((await client.wait(run_id)).status).toBe("succeeded");
  const tracedServices = async () => {
    const { data } = await (await fetch(`http://127.0.0.1:16686/api/traces/${trace_id}`)).json();
    return new Set(Object.values(data?.[0].processes ?? {}).map(({ serviceName }) => serviceName)).size;
  };
  await expect.poll(tracedServices).toBe(4);
});

import { cpSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { parse, parseAllDocuments } from "yaml";
import { ALL_QUEUES, consumerName, streamName } from "../packages/bus/src/nats/topology.ts";
import { emulateCompose } from "./support/containers.ts";
import { folderWith, freePort, inRepository, listen } from "./support/files.ts";
import { apiAt } from "./support/gateway.ts";
import { launch, tercet } from "./support/processes.ts";
import { need } from "./support/programs.ts";
import { stackForOneTest } from "./support/sharing.ts";
import { SERVICES } from "./support/stack.ts";

async function output(program, args, options) {
  const { code, stdout, stderr } = await launch(program, args, options).done;
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  return stdout;
}

async function composeConfig(context, files, env) {
  const args = [
    ...files.flatMap((file) => ["--file", inRepository(`deploy/compose/${file}`)]),
    "--profile",
    "cli",
    "config",
    "--format",
    "json",
  ];
  return JSON.parse(await output(need("docker-compose", context), args, { env }));
}

test("in compose each role has its own key alone, can be scaled, and gets the model's key only if it calls one", async (context) => {
  const { services } = await composeConfig(context, ["compose.yaml"], { ANTHROPIC_API_KEY: "the-key" });
  expect(Object.keys(services).filter((name) => JSON.stringify(services[name]).includes("the-key"))).toEqual([
    "critic",
    "executor",
    "planner",
  ]);
  for (const name of SERVICES) {
    const { volumes, ports, container_name, stop_grace_period, environment } = services[name];
    expect(volumes.filter(({ type }) => type === "volume").map(({ source }) => source)).toEqual([
      `keys-${name}`,
    ]);
    expect([ports, container_name]).toEqual([undefined, undefined]);
    expect(Number.parseInt(stop_grace_period, 10) * 1000).toBeGreaterThanOrEqual(
      Number(environment.TERCET_GRACE_MS) + 5_000,
    );
  }
});

test("compose passes a key together with its address, and the proxy to each service that calls out", async (context) => {
  const files = folderWith({ "ca.pem": "", "google.json": "" });
  const model = {
    ANTHROPIC_BASE_URL: "https://gateway.test",
    ANTHROPIC_AUTH_TOKEN: "t",
    AWS_REGION: "eu-west-1",
  };
  const proxy = { https_proxy: "http://proxy.test:3128", NO_PROXY: "internal.test" };
  const { services } = await composeConfig(context, ["compose.yaml"], {
    ...model,
    ...proxy,
    NODE_EXTRA_CA_CERTS: join(files, "ca.pem"),
    GOOGLE_APPLICATION_CREDENTIALS: join(files, "google.json"),
  });
  const fileNamedBy = ({ environment, volumes }, variable) =>
    volumes.find(({ target }) => target === environment[variable])?.source;
  for (const name of SERVICES) {
    const callsModel = name !== "orchestrator";
    expect(services[name].environment).toMatchObject({ ...proxy, ...(callsModel && model) });
    expect("ANTHROPIC_AUTH_TOKEN" in services[name].environment).toBe(callsModel);
    expect(fileNamedBy(services[name], "NODE_EXTRA_CA_CERTS")).toBe(join(files, "ca.pem"));
    expect(fileNamedBy(services[name], "GOOGLE_APPLICATION_CREDENTIALS")).toBe(
      callsModel ? join(files, "google.json") : undefined,
    );
  }
});

test("the compose file's own commands, environment and NATS config run the demo from the image's files", async (context) => {
  const exported = [];
  const jaeger = createServer(async (request, response) => {
    exported.push(String(await buffer(request)));
    response.end();
  });
  onTestFinished(() => void jaeger.close());
  const config = await composeConfig(context, ["compose.yaml", "demo.yaml"]);
  const { start } = await emulateCompose(config, { jaegerPort: await listen(jaeger) });
  const finished = async (name, args) => (await start(name, args)).done;

  expect((await finished("keys")).code).toBe(0);
  const nats = await start("nats");
  await nats.printed("Server is ready");
  expect((await fetch(`${nats.monitor}/healthz`)).status).toBe(200);
  const early = await start("executor");
  await early.printed("Run: tercet migrate");
  expect(await early.checkHealth()).toBe(1);
  expect((await finished("migrate")).code).toBe(0);

  await (await start("model")).printed("http://");
  const services = [early];
  for (const name of SERVICES) services.push(await start(name));
  for (const service of services) await service.printed('"msg":"ready"');
  expect(await early.checkHealth()).toBe(0);
  expect((await finished("cli", ["status"])).stdout).toMatch(/executor +2 /);

  const waiting = await finished("cli", [
    "run",
    "--json",
    "--file",
    "/opt/tercet/examples/refunds/messy.yaml",
  ]);
  expect((await finished("cli", ["answer", "--all", "--yes"])).code).toBe(0);
  const { stdout } = await finished("cli", ["watch", JSON.parse(waiting.stdout).run_id]);
  expect(stdout).toContain("B-2003 Headphones, $129.00: refunded");

  const gateway = await start("gateway");
  await gateway.printed('"msg":"ready"');
  const { token } = parse(gateway.read("/keys/gateway/tokens.yaml")).operator;
  expect([await gateway.checkHealth(), (await apiAt(gateway.gateway).get("/runs")).status]).toEqual([0, 401]);
  expect((await apiAt(gateway.gateway, token).get("/runs")).body.runs).toMatchObject([
    { status: "succeeded" },
  ]);
  await Promise.all(services.map((service) => service.stop()));
  for (const name of SERVICES) expect(exported.join()).toContain(`tercet-${name}`);
});

test("kustomize builds a Deployment, a budget and a scaler for each role, which name what exists", async (context) => {
  const cwd = folderWith();
  cpSync(inRepository("deploy/kubernetes"), cwd, { recursive: true });
  await tercet(["keys"], { cwd });
  const objects = parseAllDocuments(await output(need("kustomize", context), ["build"], { cwd })).map(
    (document) => document.toJS(),
  );
  const find = (kind, name) =>
    objects.find((object) => object.kind === kind && object.metadata.name === name);
  const { accounts } = JSON.parse(readFileSync(join(cwd, "keys/nats/helm-values.json"), "utf8")).config.merge;
  const nats = parse(readFileSync(join(cwd, "nats-values.yaml"), "utf8")).config;
  const status = find("Service", "tercet-status").spec;
  expect(find("Deployment", "tercet-orchestrator").spec.template.metadata.labels).toMatchObject(
    status.selector,
  );
  const port = await freePort();
  const stack = await stackForOneTest({ services: ["executor"] });
  await stack.serve("orchestrator", { TERCET_HEALTH_PORT: String(port) });

  const gateway = find("Deployment", "tercet-gateway").spec.template;
  const [{ env: variables, ports: listening, readinessProbe: probe }] = gateway.spec.containers;
  const mounted = find("Secret", gateway.spec.volumes.find(({ secret }) => secret).secret.secretName).data;
  const paths = variables.flatMap(({ value }) => (value.startsWith("/keys/") ? [value.slice(6)] : []));
  expect(Object.keys(mounted).sort()).toEqual(paths.sort());
  const {
    selector: served,
    ports: [{ targetPort }],
  } = find("Service", "tercet-gateway").spec;
  expect(gateway.metadata.labels).toMatchObject(served);
  expect([listening.find(({ name }) => name === targetPort).containerPort, probe.httpGet.path]).toEqual([
    7333,
    "/healthz",
  ]);

  for (const role of SERVICES) {
    const { selector, template } = find("Deployment", `tercet-${role}`).spec;
    const [{ args, envFrom, readinessProbe, livenessProbe, ports, resources }] = template.spec.containers;
    const env = find("ConfigMap", envFrom[0].configMapRef.name).data;
    const secrets = template.spec.volumes.flatMap(({ secret }) =>
      secret ? [atob(find("Secret", secret.secretName).data["seed.nk"])] : [],
    );
    expect(args).toEqual(["serve", role]);
    expect(secrets).toEqual([readFileSync(join(cwd, `keys/${role}/${role}.nk`), "utf8")]);
    expect(envFrom.some(({ secretRef }) => secretRef?.name === "tercet-model")).toBe(role !== "orchestrator");
    expect([readinessProbe.httpGet.path, livenessProbe.httpGet.path, ports[0].containerPort]).toEqual([
      "/readyz",
      "/healthz",
      Number(env.TERCET_HEALTH_PORT),
    ]);
    expect(resources.limits.memory).toBeDefined();
    expect(template.spec.terminationGracePeriodSeconds * 1000).toBeGreaterThanOrEqual(
      Number(env.TERCET_GRACE_MS) + 5_000,
    );
    expect(Number(env.TERCET_REPLICAS)).toBe(nats.cluster.replicas);
    expect(find("PodDisruptionBudget", `tercet-${role}`).spec.selector).toEqual(selector);

    for (const { metadata } of find("ScaledObject", `tercet-${role}`).spec.triggers) {
      if (role !== "orchestrator") {
        const url = new URL(metadata.url);
        expect([url.hostname.split(".")[0], Number(url.port)]).toEqual([
          "tercet-status",
          status.ports[0].port,
        ]);
        const body = await (await fetch(`http://127.0.0.1:${port}${url.pathname}`)).json();
        expect(metadata.valueLocation).toContain(role === "executor" ? "default" : role);
        expect(body).toHaveProperty(metadata.valueLocation, 0);
        continue;
      }
      const queue = ALL_QUEUES.find((name) => streamName("tercet", name) === metadata.stream);
      expect([accounts[metadata.account].jetstream, metadata.consumer, queue]).toEqual([
        "enabled",
        consumerName(queue),
        expect.stringMatching(/goals|reports/),
      ]);
    }
  }
});

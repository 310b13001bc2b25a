import { vi } from "vitest";
import { freePort } from "./files.ts";
import { connectPlainly, migrateAll } from "./keys.ts";
import { restartableNats } from "./nats.ts";

const BUSY_STREAMS = ["events", "journal", "tasks_execute", "reports", "goals"].map(
  (name) => `tercet_${name}`,
);
const PATIENTLY = { timeout: 120_000, interval: 200 };

const NAMES = ["0", "1", "2"];

/** On a network, the nodes reach each other through its links alone, and tell nobody their real addresses. */
async function clusterArgs(network) {
  const ports = [await freePort(), await freePort(), await freePort()];
  const addressOf = (from, to) => network?.link(from, to, ports[to]) ?? `127.0.0.1:${ports[to]}`;
  const hidden = network ? ["--no_advertise", "--cluster_advertise", await network.deadEnd()] : [];
  return Promise.all(
    NAMES.map(async (name) => {
      const routes = await Promise.all(NAMES.filter((to) => to !== name).map((to) => addressOf(name, to)));
      return [
        ...["--server_name", name, "--cluster_name", "chaos", "--cluster", `nats://127.0.0.1:${ports[name]}`],
        ...["--routes", routes.map((route) => `nats://${route}`).join(), ...hidden],
      ];
    }),
  );
}

/**
 * Now and then one node of a new nats-server 2.10 cluster is never heard by the others, and no stream can have three
 * replicas until it starts again. A cluster that is only still forming refuses a few times at most.
 */
function migrateOnceFormed(nodes, env) {
  let refusals = 0;
  const restartIfStuck = async (error) => {
    if (error.message.includes("no suitable peers") && ++refusals % 25 === 0) {
      await Promise.all(nodes.map((node) => node.kill()));
      for (const node of nodes) await node.start();
    }
    throw error;
  };
  return vi.waitFor(() => migrateAll(env).catch(restartIfStuck), { ...PATIENTLY, timeout: 100_000 });
}

/** One nats-server, or a cluster of three with three replicas of every stream. */
export async function startBroker({ cluster, keys, network }) {
  const nodes = [];
  for (const args of cluster ? await clusterArgs(network) : [[]]) {
    const node = await restartableNats({ args, keys });
    nodes.push(Object.assign(await node.start(), { name: NAMES[nodes.length] }));
  }

  const url = nodes.map((node) => node.url).join();
  const env = { NATS_URL: url, TERCET_REPLICAS: String(nodes.length) };
  const asAdmin = { ...env, ...keys?.envOf("admin") };
  await migrateOnceFormed(nodes, asAdmin);
  const admin = await connectPlainly(asAdmin);
  const { streams } = await admin.jetstreamManager({ checkAPI: false });

  return {
    url,
    env,
    keys,
    streams,
    version: admin.info.version,
    nodeNames: nodes.map(({ name }) => name),
    /** The `NATS_URL` of another machine on the network. */
    async urlFor(machine) {
      const links = nodes.map((node) => network.link(machine, node.name, Number(new URL(node.url).port)));
      return (await Promise.all(links)).join();
    },
    /** The leader of a busy stream, once every replica has caught up, so that a quorum always survives. */
    async nextVictim(random) {
      if (!cluster) return nodes[0];
      const leaders = await vi.waitFor(async () => {
        const groups = await Promise.all(
          BUSY_STREAMS.map(async (name) => (await streams.info(name)).cluster),
        );
        const behind = groups.filter(
          ({ leader, replicas }) => !leader || replicas.some(({ current }) => !current),
        );
        if (behind.length > 0) throw new Error(`The cluster has not healed: ${JSON.stringify(behind)}`);
        return groups.map(({ leader }) => nodes[Number(leader)]);
      }, PATIENTLY);
      return random.choose(leaders);
    },
    async stop() {
      await admin.close();
      await Promise.all(nodes.map((node) => node.kill().catch(() => {})));
    },
  };
}

import { vi } from "vitest";
import { freePort } from "./files.ts";
import { connectPlainly, migrateAll } from "./keys.ts";
import { restartableNats } from "./nats.ts";

const BUSY_STREAMS = ["events", "journal", "tasks_execute", "reports", "goals"].map(
  (name) => `tercet_${name}`,
);
const PATIENTLY = { timeout: 120_000, interval: 200 };

/** One nats-server, or a cluster of three with three replicas of every stream. */
export async function startBroker({ cluster, keys }) {
  const routes = cluster
    ? [await freePort(), await freePort(), await freePort()].map((port) => `nats://127.0.0.1:${port}`)
    : [];
  const argsOf = (route, n) => [
    "--server_name",
    `${n}`,
    "--cluster_name",
    "chaos",
    "--cluster",
    route,
    "--routes",
    routes.join(),
  ];
  const nodes = [];
  for (const args of cluster ? routes.map(argsOf) : [[]])
    nodes.push(await (await restartableNats({ args, keys })).start());

  const url = nodes.map((node) => node.url).join();
  const env = { NATS_URL: url, TERCET_REPLICAS: String(nodes.length) };
  const asAdmin = { ...env, ...keys?.envOf("admin") };
  await vi.waitFor(() => migrateAll(asAdmin), PATIENTLY);
  const admin = await connectPlainly(asAdmin);
  const { streams } = await admin.jetstreamManager({ checkAPI: false });

  return {
    url,
    env,
    keys,
    streams,
    version: admin.info.version,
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

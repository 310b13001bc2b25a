import { execFileSync } from "node:child_process";
import { chownSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { freePort } from "./processes.mjs";

export const NATS_SERVER = process.env.TERCET_NATS_SERVER || "nats-server";

const output = (program, ...args) => String(execFileSync(program, args)).trim();

export async function startNats(group, { flushes }) {
  const [folder, port, monitorPort] = [group.folder(), await freePort(), await freePort()];
  const config = join(folder, "nats.conf");
  const lines = [
    `listen: "127.0.0.1:${port}"`,
    `http: "127.0.0.1:${monitorPort}"`,
    `jetstream { store_dir: "${folder}"${flushes ? ', sync_interval: "always"' : ""} }`,
  ];
  writeFileSync(config, `${lines.join("\n")}\n`);
  await group.serve(NATS_SERVER, ["--config", config], { name: "store", until: "Server is ready" });

  async function streams() {
    const report = await (await fetch(`http://127.0.0.1:${monitorPort}/jsz?consumers=true`)).json();
    return report.account_details.flatMap((account) => account.stream_detail);
  }
  return {
    url: `nats://127.0.0.1:${port}`,
    /** A lease that runs out shows as a delivery beyond a message's first. */
    redeliveries: async () =>
      (await streams())
        .flatMap((stream) => stream.consumer_detail ?? [])
        .reduce((sum, { delivered }) => sum + delivered.consumer_seq - delivered.stream_seq, 0),
    storedBytes: async () => (await streams()).reduce((sum, { state }) => sum + state.bytes, 0),
    /** Every message that was ever stored, whether or not it is still there. */
    storedMessages: async () => (await streams()).reduce((sum, { state }) => sum + state.last_seq, 0),
    diskBytes: () => Number.parseInt(output("du", "--summarize", "--block-size=1", folder), 10),
    holdsRuns: async () => (await streams()).find(({ name }) => name === "tercet_events").state.messages > 0,
  };
}

export async function startPostgres(group, { flushes }) {
  const [folder, port, bin] = [group.folder(), await freePort(), output("pg_config", "--bindir")];
  // It will not run as root.
  const user =
    process.getuid() === 0
      ? { uid: Number(output("id", "-u", "postgres")), gid: Number(output("id", "-g", "postgres")) }
      : {};
  if (user.uid) chownSync(folder, user.uid, user.gid);
  const options = { ...user, cwd: folder };
  execFileSync(
    join(bin, "initdb"),
    ["--pgdata", folder, "--username", "bench", "--auth", "trust", "--no-sync"],
    { ...options, stdio: "ignore" },
  );
  const settings = [
    "listen_addresses=127.0.0.1",
    `port=${port}`,
    "unix_socket_directories=",
    `synchronous_commit=${flushes ? "on" : "off"}`,
  ];
  await group.serve(
    join(bin, "postgres"),
    ["-D", folder, ...settings.flatMap((setting) => ["-c", setting])],
    { ...options, name: "store", until: "ready to accept connections" },
  );
  return `postgresql://bench:unused@127.0.0.1:${port}/postgres?sslmode=disable`;
}

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { connect } from "@tercet/client";
import { nkeys } from "nats";
import { expect, onTestFinished, test } from "vitest";
import { folderWith, freePort } from "./support/files.ts";
import { startNatsProcess } from "./support/nats.ts";
import { need } from "./support/programs.ts";

async function serverWith(config) {
  const nats = await startNatsProcess({
    args: ["--config", join(folderWith({ "nats.conf": config }), "nats.conf")],
  });
  onTestFinished(() => nats.stop());
  return nats;
}

async function submits(env) {
  const client = await connect({ env });
  return client.submit({ run_id: "sent", goal: "Go" }).finally(() => client.close());
}

test("TLS with a private authority and a client certificate, to the live one of several servers", async (context) => {
  const [openssl, cwd] = [need("openssl", context), folderWith()];
  const certify = (name, ...more) => {
    const files = ["-keyout", `${name}.key`, "-out", `${name}.pem`, "-subj", `/CN=${name}`];
    execFileSync(
      openssl,
      ["req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", ...files, ...more],
      { cwd, stdio: "ignore" },
    );
  };
  certify("ca");
  for (const name of ["server", "client"])
    certify(
      name,
      "-CA",
      "ca.pem",
      "-CAkey",
      "ca.key",
      "-addext",
      "subjectAltName=DNS:localhost,IP:127.0.0.1",
    );
  const nats = await serverWith(
    `tls { cert_file: "${cwd}/server.pem", key_file: "${cwd}/server.key", ca_file: "${cwd}/ca.pem", verify: true }`,
  );

  const NATS_URL = `tls://127.0.0.1:${await freePort()}, ${nats.url.replace("nats:", "tls:")}`;
  const own = { NATS_CERT: join(cwd, "client.pem"), NATS_KEY: join(cwd, "client.key") };
  expect(await submits({ NATS_URL, NATS_CA: join(cwd, "ca.pem"), ...own })).toBe("sent");
  await expect(submits({ NATS_URL, ...own })).rejects.toThrow("Cannot connect");
  await expect(submits({ NATS_URL, NATS_CA: join(cwd, "ca.pem") })).rejects.toThrow("Cannot connect");
});

test("a tls address is never served in the clear", async () => {
  const nats = await serverWith("");
  await expect(submits({ NATS_URL: nats.url.replace("nats:", "tls:") })).rejects.toThrow("Cannot connect");
});

test("a credentials file, as Windows saves it, on a server that trusts an operator", async () => {
  const [operator, system, account, user] = [
    nkeys.createOperator(),
    nkeys.createAccount(),
    nkeys.createAccount(),
    nkeys.createUser(),
  ];
  const jwt = (subject, issuer, nats) => {
    const claims = { iss: issuer.getPublicKey(), sub: subject.getPublicKey(), nats: { version: 2, ...nats } };
    const signed = [{ typ: "JWT", alg: "ed25519-nkey" }, claims]
      .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
      .join(".");
    return `${signed}.${Buffer.from(issuer.sign(Buffer.from(signed))).toString("base64url")}`;
  };
  const unlimited = { subs: -1, data: -1, payload: -1 };
  const limits = { ...unlimited, conn: -1, disk_storage: -1, streams: -1, consumer: -1 };
  const nats = await serverWith(`
    operator: ${jwt(operator, operator, { type: "operator" })}
    system_account: ${system.getPublicKey()}
    resolver: MEMORY
    resolver_preload: {
      ${system.getPublicKey()}: ${jwt(system, operator, { type: "account" })}
      ${account.getPublicKey()}: ${jwt(account, operator, { type: "account", limits })}
    }`);
  const block = (name, text) => `-----BEGIN ${name}-----\r\n${text}\r\n------END ${name}------\r\n\r\n`;
  const creds = `\uFEFF${block("NATS USER JWT", jwt(user, account, { type: "user", ...unlimited }))}${block("USER NKEY SEED", Buffer.from(user.getSeed()))}`;

  expect(await submits({ NATS_URL: nats.url, NATS_CREDS: join(folderWith({ c: creds }), "c") })).toBe("sent");
  await expect(submits({ NATS_URL: nats.url })).rejects.toThrow("Authorization Violation");
});

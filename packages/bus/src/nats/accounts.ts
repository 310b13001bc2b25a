import { nkeys } from "nats";
import { importedApi, OWN_API } from "./link.ts";
import { type Identity, type Rights, rightsOf } from "./rights.ts";

export type { Identity };
export type Member = Identity & { publicKey: string };

export function newSeed(): string {
  return Buffer.from(nkeys.createUser().getSeed()).toString();
}

export function publicKeyOf(seed: string): string {
  return nkeys.fromSeed(Buffer.from(seed)).getPublicKey();
}

/**
 * The `accounts` of a nats-server config. The streams are in one account, with the admin and the orchestrator.
 * Everyone else has an account of their own, because permissions do not cover reply subjects: within one account,
 * anyone can have the server send an answer to any subject, even to the one that deletes a stream.
 */
export function accountsFor(members: Member[], namespace: string) {
  const home = namespace.toUpperCase();
  const users: object[] = [];
  const guests: Record<string, object> = {};
  const exported = new Map<string, object>();

  for (const { kind, name, publicKey: nkey } of members) {
    if (kind === "admin") {
      users.push({ nkey });
      continue;
    }
    const rights = rightsOf({ kind, name }, namespace);
    if (kind === "orchestrator") {
      users.push({ nkey, permissions: permissionsFor(rights, OWN_API) });
      continue;
    }
    const from = (subject: string) => ({ account: home, subject });
    const api = importedApi(namespace);
    guests[[home, kind, ...(name === kind ? [] : [name])].join("_")] = {
      users: [{ nkey, permissions: permissionsFor(rights, api) }],
      imports: [
        ...rights.publish.map((subject) => ({ service: from(subject) })),
        ...rights.api.map((call) => ({ service: from(`${OWN_API}.${call}`), to: `${api}.${call}` })),
        ...rights.hear.map((subject) => ({ stream: from(subject) })),
      ],
    };
    for (const service of [...rights.publish, ...rights.api.map((call) => `${OWN_API}.${call}`)]) {
      exported.set(service, { service, ...(service.includes(".MSG.NEXT.") && { response_type: "stream" }) });
    }
    for (const stream of rights.hear) exported.set(stream, { stream });
  }
  return { [home]: { jetstream: "enabled", users, exports: [...exported.values()] }, ...guests };
}

/** For a guest these only repeat its imports, so that it is told at once what it may not do. */
function permissionsFor({ publish, api, hear }: Rights, prefix: string) {
  // Asking its own account for streams is how a client learns that it has to use the imported API.
  const probe = api.length > 0 ? [`${OWN_API}.STREAM.NAMES`] : [];
  return {
    publish: { allow: [...new Set([...publish, ...probe, ...api.map((call) => `${prefix}.${call}`)])] },
    subscribe: { allow: ["_INBOX.>", ...hear] },
  };
}

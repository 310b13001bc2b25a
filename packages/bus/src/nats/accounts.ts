import { nkeys } from "nats";
import { importedApi, OWN_API } from "./link.ts";
import { type Identity, type Rights, rightsOf, rightsToConsume } from "./rights.ts";
import type { TriggerConsumer } from "./user-stream.ts";

export type KeyHolder = Identity & { publicKey: string };

export function newSeed(): string {
  return Buffer.from(nkeys.createUser().getSeed()).toString();
}

export function publicKeyOf(seed: string): string {
  return nkeys.fromSeed(Buffer.from(seed)).getPublicKey();
}

const KINDS_WITH_OWN_ACCOUNT = ["planner", "executor", "critic", "gateway", "client", "submitter"] as const;

/**
 * The `accounts` of a nats-server config. The streams are in one account, with the admin and the orchestrator.
 * Every other kind has an account of its own, because permissions do not cover reply subjects: within one account,
 * anyone can have the server send an answer to any subject, even to the one that deletes a stream.
 */
export function accountsFor(members: KeyHolder[], namespace: string, triggers: TriggerConsumer[] = []) {
  const rightsWithTriggers = (identity: Parameters<typeof rightsOf>[0]): Rights => {
    const rights = rightsOf(identity, namespace);
    if (identity.kind !== "orchestrator") return rights;
    const { publish, api } = rightsToConsume(triggers, namespace);
    return { ...rights, publish: [...rights.publish, ...publish], api: [...rights.api, ...api] };
  };
  const home = namespace.toUpperCase();
  const api = importedApi(namespace);
  const from = (subject: string) => ({ account: home, subject });
  const usersOf = (kind: Identity["kind"], prefix: string) =>
    members
      .filter((member) => member.kind === kind)
      .map(({ name, publicKey: nkey }) => ({
        nkey,
        permissions:
          kind === "admin" ? undefined : permissionsFor(rightsWithTriggers({ kind, name }), prefix),
      }));

  // The same accounts exist whoever is in them, because one that a reload adds gets no imports.
  const guests = KINDS_WITH_OWN_ACCOUNT.map((kind) => ({
    kind,
    ...rightsOf({ kind, name: "*" }, namespace),
  }));
  const services = new Set(
    guests.flatMap((rights) => [
      ...rights.publish.map((subject) => rights.storedAs?.[subject] ?? subject),
      ...rights.api.map((call) => `${OWN_API}.${call}`),
    ]),
  );
  const exports = [
    ...[...services].map((service) => ({
      service,
      response_type: service.includes(".MSG.NEXT.") ? "stream" : undefined,
    })),
    ...[...new Set(guests.flatMap(({ subscribe }) => subscribe))].map((stream) => ({ stream })),
  ];
  // Each submitter's subjects are imported by their whole names. nats-server 2.10.27 crashes if a request's reply subject
  // matches an import that renames through a wildcard, and a submitter chooses its reply subjects.
  const submitterImports = () => {
    const storedBySubject = new Map(
      members
        .filter(({ kind }) => kind === "submitter")
        .map(({ name }) => rightsOf({ kind: "submitter", name }, namespace))
        .flatMap(({ publish, storedAs }) =>
          publish.map((subject) => [subject, storedAs?.[subject]] as const),
        ),
    );
    return [...storedBySubject].map(([subject, stored]) =>
      stored ? { service: from(stored), to: subject } : { service: from(subject) },
    );
  };
  const guestAccounts = guests.map(({ kind, ...rights }) => {
    const imports = [
      ...(kind === "submitter"
        ? submitterImports()
        : rights.publish.map((subject) => ({ service: from(subject) }))),
      ...rights.api.map((call) => ({ service: from(`${OWN_API}.${call}`), to: `${api}.${call}` })),
      ...rights.subscribe.map((subject) => ({ stream: from(subject) })),
    ];
    return [`${home}_${kind}`, { users: usersOf(kind, api), imports }] as const;
  });
  const users = [...usersOf("admin", OWN_API), ...usersOf("orchestrator", OWN_API)];
  return { [home]: { jetstream: "enabled", users, exports }, ...Object.fromEntries(guestAccounts) };
}

/**
 * Permissions stop one client from publishing under another's name. For a role they repeat what its account imports,
 * so that a forbidden request fails at once and does not time out.
 */
function permissionsFor({ publish, api, subscribe, mayAnswer }: Rights, prefix: string) {
  // Asking its own account for streams is how a client learns that it has to use the imported API.
  const probe = api.length > 0 ? [`${OWN_API}.STREAM.NAMES`] : [];
  return {
    publish: { allow: [...new Set([...publish, ...probe, ...api.map((call) => `${prefix}.${call}`)])] },
    subscribe: { allow: ["_INBOX.>", ...subscribe] },
    allow_responses: mayAnswer,
  };
}

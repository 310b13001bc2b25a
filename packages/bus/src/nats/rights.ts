import type { Role, Service } from "@tercet/contracts";
import { BACKGROUND_QUEUES, QUEUES, SUBMITTER_COMMANDS, streamOf, subjects } from "../subjects.ts";
import { ALL_QUEUES, blobStore, consumerName, streamConfigs, streamName } from "./topology.ts";
import { type TriggerConsumer, triggerConsumerName } from "./user-stream.ts";

export type Identity = { kind: "admin" | Service | "gateway" | "client" | "submitter"; name: string };

/** All that an identity may do. */
export interface Rights {
  /** Whole subjects that it may publish to. */
  publish: string[];
  /** Calls to JetStream's API, without the prefix. */
  api: string[];
  /** Whole subjects that it may subscribe to. */
  subscribe: string[];
  /** Whether it may answer, once, each request that it hears. */
  mayAnswer?: boolean;
  /** The subjects of `publish` that are stored under another name. */
  storedAs?: Record<string, string>;
}

/**
 * A server with js_ack_fc_v2 puts its domain and a hash of the account first. The two forms differ in length, so that
 * neither pattern matches another consumer's subject in the other form.
 */
const ackSubjectsOf = (consumer: string) => [
  `$JS.ACK.${consumer}.*.*.*.*.*`,
  `$JS.ACK.*.*.${consumer}.*.*.*.*.>`,
];

/** What it takes to make and read the consumers of triggers, on streams in Tercet's own account. */
export function rightsToConsume(triggers: TriggerConsumer[], namespace: string): Omit<Rights, "subscribe"> {
  const consumers = triggers.map(({ stream, name }) => `${stream}.${triggerConsumerName(namespace, name)}`);
  return {
    publish: consumers.flatMap(ackSubjectsOf),
    api: consumers.flatMap((consumer) => [
      `CONSUMER.INFO.${consumer}`,
      `CONSUMER.MSG.NEXT.${consumer}`,
      `CONSUMER.CREATE.${consumer}`,
      `CONSUMER.CREATE.${consumer}.>`,
    ]),
  };
}

/** The triggers to which the text of a server's config gives those rights. */
export function triggersWithRightsIn(serverConfig: string, namespace: string): string[] {
  const right = new RegExp(`CONSUMER\\.INFO\\.[^."]+\\.${triggerConsumerName(namespace, '([^."]+)')}"`, "g");
  return [...new Set(Array.from(serverConfig.matchAll(right), ([, name = ""]) => name))];
}

export function rightsOf(
  { kind, name }: Identity & { kind: Exclude<Identity["kind"], "admin"> },
  namespace: string,
): Rights {
  const own = (...filters: string[]) => filters.map((filter) => `${namespace}.${filter}`);
  const streams = (...filters: string[]) => filters.map((filter) => streamName(namespace, filter));
  const call = (action: string, names: string[]) => names.map((stream) => `${action}.${stream}`);
  const reading = (names: string[]) => [...call("STREAM.INFO", names), ...call("STREAM.MSG.GET", names)];
  const consumers = (queues: string[]) =>
    // An executor may serve any specialist.
    queues.map(
      (queue) =>
        `${streamName(namespace, queue)}.${streamOf(queue) === streamOf(subjects.executeTasks("*")) ? "*" : consumerName(queue)}`,
    );
  const acks = (queues: string[]) => consumers(queues).flatMap(ackSubjectsOf);

  const blobs = blobStore(namespace);
  const puttingBlobs = [`${blobs.prefix}.C.>`, `${blobs.prefix}.M.>`];
  // Logins hold tokens, which only executors need.
  const everyStream = streamConfigs({ namespace })
    .map((config) => config.name)
    .filter((stream) => stream !== streamName(namespace, subjects.login("*")));
  const readingEverything = [
    "STREAM.NAMES",
    ...reading(everyStream),
    ...call("CONSUMER.INFO", consumers(ALL_QUEUES)),
  ];
  const announcing = (service: Service) => [subjects.dead(service), subjects.presence(service, "*")];

  function role(service: Role, { reads, writes }: { reads: string[]; writes: string[] }): Rights {
    const queues = [...QUEUES[service], ...BACKGROUND_QUEUES[service]];
    return {
      publish: [
        ...own(
          subjects.reports(service),
          subjects.handover(service, "*"),
          subjects.journal("*", service, "*"),
          ...announcing(service),
          ...writes,
        ),
        ...puttingBlobs,
        ...acks(queues),
      ],
      api: [
        "STREAM.NAMES",
        ...reading([...streams("journal", "stop", ...reads), blobs.stream]),
        ...call("CONSUMER.INFO", consumers(queues)),
        ...call("CONSUMER.MSG.NEXT", consumers(queues)),
      ],
      subscribe: own(subjects.stop("*")),
    };
  }

  switch (kind) {
    case "planner":
      return role(kind, { reads: ["catalogue"], writes: [] });
    case "executor":
      return role(kind, {
        reads: ["catalogue", "claims", "logins", "presence"],
        writes: [subjects.catalogue("*"), subjects.claims("*"), subjects.login("*")],
      });
    case "critic":
      return role(kind, { reads: ["catalogue"], writes: [subjects.learning(kind)] });
    case "orchestrator": {
      const queues = [...QUEUES.orchestrator, ...BACKGROUND_QUEUES.orchestrator];
      const decisions = [
        "tasks.>",
        subjects.events("*"),
        subjects.stop("*"),
        subjects.due("*"),
        subjects.request("*", "*"),
        subjects.wait("*", "*"),
        subjects.queued("*", "*"),
        subjects.working("*", "*"),
        subjects.spending("*"),
        "index.>",
        subjects.erasure("*"),
        subjects.result("*", "*"),
        subjects.reply("*", "*"),
        subjects.triggerEvent("*", "*"),
        subjects.notices("*"),
        subjects.schedule("*"),
        subjects.learning(kind),
        subjects.memory("*", "*", "*"),
        subjects.health("*"),
        subjects.handling("*", "*", "*"),
      ];
      return {
        publish: [
          ...own(
            ...decisions,
            subjects.command("tick", kind),
            subjects.command("fire", kind),
            // A signal from a trigger is sent under the trigger's name.
            subjects.command("signal", "*"),
            ...announcing(kind),
          ),
          ...puttingBlobs,
          ...acks(queues),
        ],
        api: [
          ...readingEverything,
          ...call("CONSUMER.MSG.NEXT", consumers(queues)),
          ...call("STREAM.MSG.DELETE", [
            ...streams(
              "events",
              "journal",
              "claims",
              "stop",
              "due",
              "requests",
              "waits",
              "queued",
              "working",
              "index",
              "results",
              "memory",
              "handling",
              // An erasure takes its runs' messages out of these too.
              ...ALL_QUEUES.filter((queue) => streamOf(queue) !== "triggers"),
              "dead",
              "health",
            ),
            blobs.stream,
          ]),
        ],
        subscribe: own(subjects.handover("*", "*")),
        mayAnswer: true,
      };
    }
    case "client": {
      const commands = (
        ["answer", "tell", "signal", "cancel", "retry", "step", "label", "erase", "fire"] as const
      ).map((command) => subjects.command(command, name));
      return {
        publish: [
          ...own(subjects.goals, subjects.goalsOf(name), ...commands, subjects.login("*")),
          ...puttingBlobs,
        ],
        api: [...readingEverything, ...call("STREAM.MSG.DELETE", streams("memory"))],
        subscribe: own(subjects.events("*"), subjects.schedule("*")),
      };
    }
    case "gateway":
      // The gateway sends goals and commands under the names of its tokens, so it may use any name.
      return {
        publish: [
          ...own(
            subjects.goals,
            subjects.goalsOf("*"),
            ...(["answer", "tell", "signal", "cancel", "retry", "label", "erase"] as const).map((command) =>
              subjects.command(command, "*"),
            ),
          ),
          ...puttingBlobs,
        ],
        api: readingEverything,
        subscribe: own(subjects.events("*")),
      };
    case "submitter": {
      const storedAs = Object.fromEntries(
        SUBMITTER_COMMANDS.map((command) =>
          own(subjects.command(command, name), subjects.ownCommand(command, name)),
        ),
      );
      // All submitters share an account, and so can listen to each other's inboxes and choose any reply subject. They
      // therefore get no part of JetStream's API, and hear of their runs only on subjects that hold their name.
      return {
        publish: [
          ...own(subjects.goals, subjects.goalsOf(name), subjects.resultsQuery(name)),
          ...Object.keys(storedAs),
        ],
        storedAs,
        api: [],
        subscribe: own(subjects.result(name, "*"), subjects.reply(name, "*")),
      };
    }
  }
}

import { Events, type JetStreamManager, type Msg, type NatsConnection } from "nats";
import { BusError } from "../errors.ts";
import type { Transport } from "../transport.ts";
import { toBusError } from "./errors.ts";
import { Requests } from "./requests.ts";

export const OWN_API = "$JS.API";

/** Where an account finds the part of JetStream's API that it has imported. */
export const importedApi = (namespace: string) => `${namespace}.api`;

/** A connection, whose requests fail as soon as it is lost. The client alone would wait for their timeouts. */
export class NatsLink {
  readonly connection: NatsConnection;
  readonly manager: JetStreamManager;
  readonly requests: Requests;
  readonly apiPrefix: string;
  readonly #onLoss = new Set<() => void>();
  readonly #onDenied = new Set<(subject: string) => void>();
  #connected = true;

  constructor(connection: NatsConnection, manager: JetStreamManager, apiPrefix = OWN_API) {
    this.apiPrefix = apiPrefix;
    this.connection = connection;
    this.manager = manager;
    this.requests = new Requests(connection);
    void this.#track();
  }

  get status(): Transport["status"] {
    if (this.connection.isClosed()) return "closed";
    return this.#connected ? "connected" : "reconnecting";
  }

  /** Gives a function that stops listening. */
  onLoss(listener: () => void): () => void {
    this.#onLoss.add(listener);
    return () => this.#onLoss.delete(listener);
  }

  onDenied(listener: (subject: string) => void): void {
    this.#onDenied.add(listener);
  }

  /** On a closed connection there is no one to tell. Whoever waits for the reply gives up by itself. */
  respond(message: Msg, body: string): void {
    this.requests.enqueueWrite(() => this.status === "closed" || message.respond(body));
  }

  /** Rejects with a `BusError` that names the action. */
  attempt<T>(action: string, act: () => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const lost = () => reject(new BusError(`Could not ${action}: NATS cannot be reached`));
      if (this.status !== "connected") return lost();
      const stopListening = this.onLoss(lost);
      (async () => act())()
        .then(resolve, (error: unknown) => reject(toBusError(error, action)))
        .finally(stopListening);
    });
  }

  async #track(): Promise<void> {
    for await (const { type, permissionContext } of this.connection.status()) {
      if (permissionContext) {
        this.requests.rejectDenied(permissionContext);
        for (const listener of this.#onDenied) listener(permissionContext.subject);
      }
      if (type === Events.Reconnect) this.#connected = true;
      if (type !== Events.Disconnect) continue;
      this.#connected = false;
      for (const listener of this.#onLoss) listener();
    }
  }
}

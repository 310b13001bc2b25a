import { type Client, ProtocolError, ProtocolErrorCode } from "@modelcontextprotocol/client";
import { messageOf } from "@tercet/base";
import { QuestionRouter } from "./question-router.ts";
import { describeMissingFeature } from "./read-elicitation.ts";

const routers = new WeakMap<Client, QuestionRouter>();

export function questionRouterOf(client: Client): QuestionRouter {
  const router = routers.get(client) ?? new QuestionRouter();
  routers.set(client, router);
  return router;
}

/** Called before a client connects. */
export function prepareForElicitation(client: Client): void {
  // A tool may pass this error on as its own. Its code must not be one that says that the tool never ran.
  const refusal = (message: string) => new ProtocolError(ProtocolErrorCode.InvalidRequest, message);
  client.registerCapabilities({ elicitation: { form: {}, url: {} } });
  client.setRequestHandler("elicitation/create", ({ params }, { mcpReq }) =>
    questionRouterOf(client)
      .ask(params, mcpReq.signal)
      .catch((error: unknown) => Promise.reject(refusal(messageOf(error)))),
  );
  client.fallbackRequestHandler = ({ method }) => Promise.reject(refusal(describeMissingFeature(method)));
}

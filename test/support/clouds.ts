import { createHash, createHmac } from "node:crypto";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { crc32 } from "node:zlib";
import { folderWith, listen } from "./files.ts";

/**
 * Loopback servers that stand in for the providers. Each refuses what its provider is documented to refuse, in that
 * provider's form, and passes the rest to a scripted model. None has a Models API.
 */

class Refusal {
  constructor(status, body, headers = {}) {
    Object.assign(this, { status, body, headers });
  }
}

const sendJson = (response, { status = 200, body, headers }) =>
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));

async function startEndpoint(handle) {
  const endpoint = { received: [], tokens: [], revoked: new Set() };
  endpoint.issueToken = () => {
    endpoint.tokens.push(`token-${endpoint.tokens.length + 1}`);
    return endpoint.tokens.at(-1);
  };
  endpoint.accepts = (token) => endpoint.tokens.includes(token) && !endpoint.revoked.has(token);
  const server = createServer(async (request, response) => {
    const received = {
      method: request.method,
      path: request.url,
      headers: request.headers,
      text: await text(request),
    };
    endpoint.received.push(received);
    await handle(received, response, endpoint).catch((error) =>
      sendJson(response, error instanceof Refusal ? error : { status: 418, body: String(error) }),
    );
  });
  endpoint.port = await listen(server);
  endpoint.url = `http://127.0.0.1:${endpoint.port}`;
  endpoint.close = () => server.close().closeAllConnections();
  return endpoint;
}

/** Resolves to the events of the scripted model's stream. Its errors are given to `refuse`. */
async function askModel(model, body, refuse) {
  const response = await fetch(`${model.url}/v1/messages`, {
    method: "POST",
    headers: { "x-api-key": "test", "anthropic-version": "2026-10-21" },
    body: JSON.stringify({ ...body, stream: true }),
  });
  if (!response.ok) refuse(response.status, (await response.json()).error.message);
  return [...(await response.text()).matchAll(/^data: (.*)$/gm)].map(([, data]) => JSON.parse(data));
}

function sendEvents(response, events, headers) {
  response.writeHead(200, { "content-type": "text/event-stream", ...headers });
  response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""));
}

/** Bedrock and Vertex take the model from the path, and the version from the body. */
function checkCloudBody(body, refuse, notAllowed) {
  for (const key of notAllowed) if (key in body) refuse(400, `${key}: Extra inputs are not permitted`);
  const { anthropic_version, ...rest } = body;
  if (!anthropic_version) refuse(400, "anthropic_version: Field required");
  return rest;
}

export const AWS_KEYS = { AWS_ACCESS_KEY_ID: "AKIADUMMY", AWS_SECRET_ACCESS_KEY: "dummy-aws-secret-key" };

function isSignedForBedrock({ method, path, headers, text }, region, secretOf) {
  const [, keyId, day, names = "", signature] =
    /Credential=(\w+)\/(\d+)\/.*SignedHeaders=(\S+), Signature=(\w+)/.exec(headers.authorization) ?? [];
  const sha256 = (data) => createHash("sha256").update(data).digest("hex");
  const signedHeaders = names.split(";").map((name) => `${name}:${headers[name]}\n`);
  const encodedPath = path.split("/").map(encodeURIComponent).join("/");
  const canonical = [method, encodedPath, "", signedHeaders.join(""), names, sha256(text)].join("\n");
  const scope = [day, region, "bedrock", "aws4_request"];
  const toSign = ["AWS4-HMAC-SHA256", headers["x-amz-date"], scope.join("/"), sha256(canonical)].join("\n");
  const sign = (key, data) => createHmac("sha256", key).update(String(data)).digest();
  return [...scope, toSign].reduce(sign, `AWS4${secretOf(keyId)}`).toString("hex") === signature;
}

/** One message of AWS's binary event stream. */
function awsFrame(headers, payload) {
  const uint32 = (number) => Buffer.from(number.toString(16).padStart(8, "0"), "hex");
  const withChecksum = (...parts) => Buffer.concat([...parts, uint32(crc32(Buffer.concat(parts)))]);
  const head = Buffer.concat(
    Object.entries(headers).map(([name, value]) =>
      Buffer.from([name.length, ...Buffer.from(name), 7, 0, value.length, ...Buffer.from(value)]),
    ),
  );
  const body = Buffer.from(JSON.stringify(payload));
  return withChecksum(withChecksum(uint32(16 + head.length + body.length), uint32(head.length)), head, body);
}

/** It also plays STS at its root, and exchanges any web identity for keys whose session token can be revoked. */
export async function startBedrock(model, { region = "eu-central-1", prefix = "eu.anthropic." } = {}) {
  const bedrock = await startEndpoint(async (request, response, endpoint) => {
    const refuse = (
      status,
      message,
      type = status === 429 ? "ThrottlingException" : "ValidationException",
    ) => {
      throw new Refusal(
        status,
        { message },
        { "x-amzn-errortype": type, "x-amzn-requestid": "aws-request-1" },
      );
    };
    if (request.text.includes("Action=AssumeRoleWithWebIdentity")) {
      const keys = `<AccessKeyId>ASIADUMMY</AccessKeyId><SecretAccessKey>temporary</SecretAccessKey><SessionToken>${endpoint.issueToken()}</SessionToken><Expiration>2999-01-01T00:00:00Z</Expiration>`;
      const result = `<AssumeRoleWithWebIdentityResult><Credentials>${keys}</Credentials></AssumeRoleWithWebIdentityResult>`;
      return response.end(`<AssumeRoleWithWebIdentityResponse>${result}</AssumeRoleWithWebIdentityResponse>`);
    }
    const [, id] = /^\/model\/([^/]+)\/invoke-with-response-stream$/.exec(request.path) ?? [];
    if (!id) refuse(404, "Unknown operation", "UnknownOperationException");
    const secretOf = (keyId) => (keyId === "ASIADUMMY" ? "temporary" : AWS_KEYS.AWS_SECRET_ACCESS_KEY);
    if (
      request.headers.authorization !== "Bearer bedrock-api-key" &&
      !isSignedForBedrock(request, region, secretOf)
    )
      refuse(403, "The signature does not match.", "InvalidSignatureException");
    const session = request.headers["x-amz-security-token"];
    if (session && !endpoint.accepts(session)) refuse(403, "The token has expired.", "ExpiredTokenException");
    if (!id.startsWith(prefix)) refuse(400, "The provided model identifier is invalid.");
    const body = checkCloudBody(JSON.parse(request.text), refuse, ["model", "stream", "cache_control"]);
    const events = await askModel(model, { ...body, model: id.slice(prefix.length) }, refuse);
    const frames = events.map((event) =>
      event.type === "error"
        ? awsFrame(
            { ":message-type": "exception", ":exception-type": "throttlingException" },
            { message: "Slow down." },
          )
        : awsFrame(
            { ":message-type": "event", ":event-type": "chunk" },
            { bytes: Buffer.from(JSON.stringify(event)).toString("base64") },
          ),
    );
    response.writeHead(200, {
      "content-type": "application/vnd.amazon.eventstream",
      "x-amzn-requestid": "aws-request-2",
    });
    response.end(Buffer.concat(frames));
  });
  bedrock.webIdentityEnv = (url = bedrock.url) => ({
    AWS_ROLE_ARN: "arn:aws:iam::123456789012:role/dummy",
    AWS_WEB_IDENTITY_TOKEN_FILE: join(folderWith({ identity: "dummy" }), "identity"),
    AWS_ENDPOINT_URL_STS: url,
  });
  return bedrock;
}

/** It also plays Google's token service, for a workload's federated identity. */
export async function startVertex(model) {
  const route =
    /^\/v1\/projects\/shop\/locations\/europe-west1\/publishers\/anthropic\/models\/([^/]+):streamRawPredict$/;
  const vertex = await startEndpoint(async (request, response, endpoint) => {
    const refuse = (code, message) => {
      throw new Refusal(code, [{ error: { code, message, status: "FAILED" } }]);
    };
    if (request.path === "/token")
      return sendJson(response, {
        body: { access_token: endpoint.issueToken(), token_type: "Bearer", expires_in: 3600 },
      });
    if (request.path.endsWith(":generateAccessToken"))
      return sendJson(response, {
        body: { accessToken: endpoint.issueToken(), expireTime: "2999-01-01T00:00:00Z" },
      });
    if (!endpoint.accepts(request.headers.authorization?.replace("Bearer ", "")))
      refuse(401, "Request had invalid authentication credentials.");
    const [, id] = route.exec(request.path) ?? refuse(404, "Publisher Model was not found.");
    const body = checkCloudBody(JSON.parse(request.text), refuse, ["model", "cache_control"]);
    sendEvents(response, await askModel(model, { ...body, model: id }, refuse));
  });
  vertex.credentialsEnv = ({ impersonateAt } = {}) => {
    const account = {
      type: "external_account",
      audience:
        "//iam.googleapis.com/projects/1/locations/global/workloadIdentityPools/dummy/providers/dummy",
      subject_token_type: "urn:ietf:params:oauth:token-type:jwt",
      token_url: `${vertex.url}/token`,
      service_account_impersonation_url:
        impersonateAt && `${impersonateAt}/v1/projects/-/serviceAccounts/dummy:generateAccessToken`,
      cloud_resource_manager_url: `${vertex.url}/projects/`,
      credential_source: { file: join(folderWith({ identity: "dummy" }), "identity") },
    };
    return { GOOGLE_APPLICATION_CREDENTIALS: join(folderWith({ "account.json": account }), "account.json") };
  };
  return vertex;
}

/** A request names a deployment, and not a model. The server also plays the managed identity of an App Service. */
export async function startFoundry(model, deployments) {
  const foundry = await startEndpoint(async (request, response, endpoint) => {
    const refuse = (status, message) => {
      throw new Refusal(
        status,
        { error: { code: String(status), message } },
        { "apim-request-id": "azure-request-1" },
      );
    };
    if (request.path.startsWith("/identity")) {
      const expires_on = String(Math.round(Date.now() / 1000) + 3600);
      return sendJson(response, {
        body: { access_token: endpoint.issueToken(), expires_on, token_type: "Bearer" },
      });
    }
    const { authorization, "x-api-key": key } = request.headers;
    if (key !== "foundry-api-key" && !endpoint.accepts(authorization?.replace("Bearer ", "")))
      refuse(401, "Access denied due to invalid subscription key.");
    if (request.path !== "/anthropic/v1/messages") refuse(404, "Resource not found");
    const body = JSON.parse(request.text);
    const deployed =
      deployments[body.model] ?? refuse(404, "The API deployment for this resource does not exist.");
    sendEvents(response, await askModel(model, { ...body, model: deployed }, refuse));
  });
  foundry.identityEnv = {
    AZURE_TOKEN_CREDENTIALS: "ManagedIdentityCredential",
    IDENTITY_ENDPOINT: `${foundry.url}/identity`,
    IDENTITY_HEADER: "dummy",
  };
  return foundry;
}

/**
 * As Ollama and llama.cpp do, it takes any model's name and drops the output schema. Its model chats, and puts its answer
 * in a code block only if the prompt has a schema.
 */
export function startLocalServer(model) {
  return startEndpoint(async (request, response) => {
    const refuse = (code, message) => {
      throw new Refusal(code, { error: { code, message, type: "invalid_request_error" } });
    };
    if (request.path !== "/v1/messages") refuse(404, "File Not Found");
    const { output_config: _dropped, ...body } = JSON.parse(request.text);
    const events = await askModel(model, { ...body, model: "claude-sonnet-5-6" }, refuse);
    const deltas = events.filter(({ delta }) => delta?.type === "text_delta").map(({ delta }) => delta);
    const answer = deltas.map((delta) => delta.text).join("");
    const hasSchema = body.system[0].text.includes('"additionalProperties":false');
    const reply = hasSchema ? `Here it is:\n\n\`\`\`json\n${answer}\n\`\`\`\n` : "Certainly! It is all done.";
    for (const [index, delta] of deltas.entries()) delta.text = index === 0 ? reply : "";
    sendEvents(response, events);
  });
}

import { randomUUID } from "node:crypto";
import { readFileSync, rmSync } from "node:fs";
import { type Environment, formatProblems, InputError } from "@tercet/base";
import type { Client } from "@tercet/client";
import { startPrivateStack } from "@tercet/local-stack";
import { type Script, startScriptedModel } from "@tercet/scripted-model";
import { serveHttp, type Tools } from "@tercet/tools";
import { prepareSealedEnvironment } from "./sealed-environment.ts";

interface PartsOptions {
  tools: Record<string, Tools>;
  config: Record<string, unknown>;
  env: Environment;
}

const printer = { printNotice: console.error, printWarning: console.error };

/** Starts the tool servers, the model and the private stack. If one fails, those that had started are stopped. */
export async function startParts({ tools, config, env }: PartsOptions, script: Script) {
  const closers: (() => Promise<void>)[] = [];
  // All at once, so that the executor does not wait for a tool's function that never returns.
  const stop = async () => void (await Promise.all(closers.map((close) => close())));
  try {
    const mcpServers: Record<string, unknown> = { ...Object(config.mcpServers) };
    for (const [name, serverTools] of Object.entries(tools)) {
      if (typeof serverTools?.run === "function")
        throw new InputError(`Put each tool under a server's name, as in tools: { shop: { ${name} } }.`);
      const token = randomUUID();
      const { url, close } = await serveHttp(serverTools, { token });
      closers.push(close);
      mcpServers[name] = { url, headers: { Authorization: `Bearer ${token}` } };
    }

    const model = await startScriptedModel(script);
    closers.push(model.close);

    const contents = { config: { ...config, mcpServers }, env, modelUrl: model.url };
    const stack = await startPrivateStack({
      env: (folder) => prepareSealedEnvironment(folder, contents),
      signal: new AbortController().signal,
      printer,
    });
    // The stack's processes end with this one, even if the test never stops them. Its folder would stay.
    const removeFolder = () => rmSync(stack.folder, { recursive: true, force: true, maxRetries: 3 });
    process.once("exit", removeFolder);
    closers.push(() => stack.stop().finally(() => process.off("exit", removeFolder)));

    await requireWorkingTools(stack.client);
    const readLog = () => readFileSync(stack.logFile, "utf8");
    return { client: stack.client, requests: model.requests, readLog, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** A deployment goes on without a broken server or with a misspelt rule. A test would then prove nothing. */
async function requireWorkingTools(client: Client): Promise<void> {
  const problems = (await client.fleet()).catalogue?.problems ?? [];
  if (problems.length > 0)
    throw new InputError(`The stack's tools have problems:\n${formatProblems(problems)}`);
}

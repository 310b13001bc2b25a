import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Environment } from "@tercet/base";

/** An allow-list, so that none of the user's credentials, exporters or settings reaches a test. */
const INHERITED = ["PATH", "LANG", "TMPDIR", "TZ"];

interface Contents {
  config: Record<string, unknown>;
  env: Environment;
  modelUrl: string;
}

/** Writes a test stack's config and home into its folder, and returns the environment of its services. */
export function prepareSealedEnvironment(folder: string, { config, env, modelUrl }: Contents): Environment {
  const [configPath, home] = [join(folder, "tercet.yaml"), join(folder, "home")];
  writeFileSync(configPath, JSON.stringify(config));
  mkdirSync(home);
  return {
    ...Object.fromEntries(INHERITED.map((name) => [name, process.env[name]])),
    // A test that is over has no use for the work that is still running.
    TERCET_GRACE_MS: "0",
    ...Object.fromEntries(Object.entries(env).filter(([name]) => !name.startsWith("ANTHROPIC_"))),
    HOME: home,
    TERCET_CONFIG: configPath,
    TERCET_DATA_DIR: folder,
    ANTHROPIC_BASE_URL: modelUrl,
    ANTHROPIC_API_KEY: "scripted",
  };
}

import picomatch from "picomatch";

/** These paths hold secrets, or Tercet's own config and data. */
const PRIVATE_PATHS = ["**/.env", "**/.env/**", "tercet.yaml", "tercet.yml", ".tercet/**"];

/** Git globs for the paths that are never taken from the user's disk unchecked. */
export const PRIVATE_GLOBS = [...PRIVATE_PATHS, "**/.env.*"];

const isPrivatePath = picomatch(PRIVATE_PATHS, { dot: true });
const matchesPrivateGlob = picomatch(PRIVATE_GLOBS, { dot: true });

/**
 * Projects commit these for everyone to use. A committed `.env` or `.env.production` is not among them, because such a
 * file often does hold real keys.
 */
const SHARED_ENV_FILE =
  /(^|\/)\.env(\.[^/]+)?\.(examples?|samples?|template|tmpl|tpl|dist|defaults?|schema|test|testing|ci)$/i;

/** Whether this is a template such as `.env.example`, or the settings for tests. Only what git has of one is uploaded. */
export const isSharedEnvFile = (path: string) => SHARED_ENV_FILE.test(path) && !isPrivatePath(path);

export const isNeverUploaded = (path: string) => matchesPrivateGlob(path) && !isSharedEnvFile(path);

import {
  type CriterionResult,
  type CritiqueTask,
  canonicalJson,
  excerpt,
  type FileChange,
  inWorkspace,
  isWorkspaceTool,
  type RecordedCall,
  type StepWorkspace,
} from "@tercet/contracts";
import { breaksPins } from "@tercet/workspace";

const PATHS_EXCERPT = 1_000;

const listed = (paths: string[]) => excerpt(paths.join(", "), PATHS_EXCERPT);

/** A claim of a folder covers all that is in it. */
const covers = (claim: string, path: string) => `${path}/`.startsWith(`${inWorkspace(claim)}/`);

interface Facts {
  workspace: StepWorkspace;
  /** As the critic found them. */
  changed: FileChange[];
  calls: RecordedCall[];
}

/** What must hold of every step's files. Each appears only when it fails. */
export function failedFileRules(
  { result }: CritiqueTask,
  { workspace, changed, calls }: Facts,
): CriterionResult[] {
  const paths = changed.map(({ path }) => path);
  const claims = result.claims?.files_changed ?? [];
  // A file that was changed and then put back was changed, as far as the model's word goes.
  const touched = [changed, workspace.carried?.changed, ...calls.map((call) => call.result?.files?.changed)]
    .flatMap((changes) => changes ?? [])
    .map(({ path }) => path);
  const wroteElsewhere = calls.some(
    (call) => call.result?.ok && call.effect !== "read" && !isWorkspaceTool(call.tool),
  );
  const invented = claims
    .filter((claim) => !touched.some((path) => covers(claim, path)))
    .filter((claim) => !(wroteElsewhere && inWorkspace(claim).startsWith("/")));
  const allClaims = [...claims, ...workspace.claimed_before];
  // A step that is one call has no model to make claims.
  const unclaimed = result.claims
    ? paths.filter((path) => !allClaims.some((claim) => covers(claim, path)))
    : [];
  const pinned = changed.filter(breaksPins(workspace.pinned)).map(({ path }) => path);

  const broken = {
    "the changes were recorded truly":
      canonicalJson(changed) !== canonicalJson(result.files?.changed ?? []) &&
      `the files that differ are: ${listed(paths)}`,
    "a read-only workspace is unchanged":
      workspace.access === "read" && paths.length > 0 && `changed: ${listed(paths)}`,
    "claimed files were changed": invented.length > 0 && `claimed, and not changed: ${listed(invented)}`,
    "changed files were claimed": unclaimed.length > 0 && `changed, and not claimed: ${listed(unclaimed)}`,
    "pinned files are unchanged": pinned.length > 0 && `pinned, and changed or deleted: ${listed(pinned)}`,
  };
  return Object.entries(broken).flatMap(([name, actual]) =>
    actual ? [{ name, passed: false, actual }] : [],
  );
}

import type { MergeCheckTask, MergeResult } from "@tercet/contracts";
import type { Evidence } from "../checks/mechanical-checks.ts";

/** No model is asked, because each of the merged changes has already been judged. */
export function mergeCheckResultsOf({ checks }: MergeCheckTask, { files }: Evidence): MergeResult[] {
  return checks.map(({ name }) => {
    const { passed = false, actual, isObsolete } = files?.findings.get(name) ?? {};
    return { name, passed, actual, is_obsolete: isObsolete };
  });
}

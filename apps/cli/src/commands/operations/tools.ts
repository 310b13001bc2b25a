import { excerpt, InputError } from "@tercet/base";
import type { Approval, Tool } from "@tercet/contracts";
import { describeHowToServe, isWorkspaceTool } from "@tercet/run";
import { fetchStackState } from "../../diagnosis/inspect-stack.ts";
import { EXIT } from "../../process/exit-codes.ts";
import { HOW_TO_ADD_TOOLS, readStackConfig } from "../../session/preflight.ts";
import { print, printJson, printNotice, printWarning } from "../../terminal/output.ts";
import { formatTable, safeLine } from "../../terminal/style.ts";

const DESCRIPTION_EXCERPT = 60;

export async function main({ json, specialist }: { json?: boolean; specialist: string }): Promise<number> {
  // On a lasting stack the tools come from the executors' config. This shell may lack that config's
  // variables, so the config is read only if no stack is up.
  const { catalogues = {} } = await fetchStackState(process.env, () => readStackConfig(process.env));
  const catalogue = Object.hasOwn(catalogues, specialist) ? catalogues[specialist] : undefined;
  if (!catalogue)
    throw new InputError(`No executor has published its tools yet. ${describeHowToServe(specialist)}`);
  const { tools, problems, warnings } = catalogue;
  if (json) printJson({ tools: tools.map(({ adapted: _adapted, ...tool }) => tool), problems, warnings });
  else {
    if (tools.length > 0) print(formatToolTable(tools));
    if (problems.length === 0 && tools.every(({ name }) => isWorkspaceTool(name)))
      printNotice(HOW_TO_ADD_TOOLS);
    for (const text of [...problems, ...warnings]) printWarning(text);
  }
  return EXIT.ok;
}

function formatToolTable(tools: Tool[]): string {
  const rows = tools.map(({ name, approval, description, ...rules }) => [
    name,
    safeLine(describeEffect(rules)),
    safeLine(describeApproval(approval)),
    excerpt(safeLine(description), DESCRIPTION_EXCERPT),
  ]);
  return formatTable(["TOOL", "EFFECT", "APPROVAL", "DESCRIPTION"], rows);
}

function describeEffect({
  effect,
  polling,
  identity,
  repeatable,
  confirm,
}: Omit<Tool, "name" | "approval" | "description">): string {
  const writeRules = [
    identity.length > 0 && `once per ${identity.join(" + ")}`,
    repeatable && "repeatable",
    confirm && "confirmed",
  ];
  return [effect, polling && "polling", ...(effect === "write" ? writeRules : [])].filter(Boolean).join(", ");
}

function describeApproval(approval: Approval): string {
  if (typeof approval === "string") return approval;
  const tests = Object.entries(approval).flatMap(([argument, condition]) =>
    Object.entries(condition).map(([test, value]) => `${argument} ${test} ${JSON.stringify(value)}`),
  );
  return `if ${tests.join(" or ")}`;
}

import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { McpServer } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import * as z from "zod";

// A source is a folder of JSON files, and so is a table. A batch is one file.

const { SOURCES = "pipeline", TABLES = "tables" } = process.env;
const Row = z.object({ id: z.string().min(1), amount: z.number().nonnegative() });
const name = z.string().regex(/^[\w-]+$/);
const batch = z.string().regex(/^[\w-]+\/[\w-]+$/);

const batchesIn = (folder: string) =>
  readdirSync(folder).flatMap((file) => /^([\w-]+)\.json$/.exec(file)?.[1] ?? []);

function rowsAt(...path: string[]): unknown[] {
  const text = readFileSync(`${join(...path)}.json`, "utf8").replace(/^\uFEFF/, "");
  return z.array(z.unknown()).parse(JSON.parse(text));
}

function idsIn(folder: string): unknown[] {
  return batchesIn(folder).flatMap((file) => rowsAt(folder, file).map((row) => Object(row).id));
}

const reply = (value: Record<string, unknown>) => ({
  content: [{ type: "text" as const, text: JSON.stringify(value) }],
  structuredContent: value,
});

const warehouse = new McpServer({ name: "warehouse", version: "1.0.0" });
const annotations = { readOnlyHint: true };

warehouse.registerTool(
  "list_batches",
  { description: "The batches of a source.", inputSchema: z.object({ source: name }), annotations },
  ({ source }) =>
    reply({ batches: batchesIn(join(SOURCES, source)).map((file) => ({ batch: `${source}/${file}` })) }),
);

warehouse.registerTool(
  "check_batch",
  { description: "The rows that lack an id or an amount.", inputSchema: z.object({ batch }), annotations },
  ({ batch }) =>
    reply({ batch, bad_rows: rowsAt(SOURCES, batch).filter((row) => !Row.safeParse(row).success) }),
);

warehouse.registerTool(
  "load_batch",
  {
    description: "Loads a batch into a table, in place of any earlier copy of it.",
    inputSchema: z.object({ batch, table: name }),
    annotations: { readOnlyHint: false, destructiveHint: false, idempotentHint: true },
  },
  ({ batch, table }) => {
    const rows = z.array(Row).parse(rowsAt(SOURCES, batch));
    mkdirSync(join(TABLES, table), { recursive: true });
    writeFileSync(join(TABLES, table, `${batch.replace("/", "-")}.json`), JSON.stringify(rows));
    return reply({ batch, loaded_rows: rows.length });
  },
);

warehouse.registerTool(
  "reconcile",
  {
    description: "Holds a table against a source.",
    inputSchema: z.object({ source: name, table: name }),
    annotations,
  },
  ({ source, table }) => {
    const loaded = idsIn(join(TABLES, table));
    const missing = idsIn(join(SOURCES, source)).filter((id) => !loaded.includes(id));
    const duplicate_rows = loaded.length - new Set(loaded).size;
    return reply({ rows: loaded.length, missing_rows: missing.length, duplicate_rows });
  },
);

await warehouse.connect(new StdioServerTransport());

import { Redactor } from "@tercet/config";
import { expect, test } from "vitest";
import { readObjects, readSecretsAt, withRepository } from "../packages/workspace/src/index.ts";

const SECRET = `pä55@"w(o)rd"/of!the\\db`;
const inRepository = (act) => withRepository({}, "run", act);
const store = (repository, input) => repository.git.runForText(["hash-object", "-w", "--stdin"], { input });

const SPELLINGS = [
  SECRET,
  JSON.stringify(SECRET),
  JSON.stringify(JSON.stringify(SECRET)),
  String.raw`"p\u00e455@\"w(o)rd\"/of!the\\db"`,
  String.raw`"p\u00e455@\"w(o)rd\"\/of!the\\db"`,
  encodeURIComponent(SECRET),
  "p%C3%A455%40%22w%28o%29rd%22%2Fof%21the%5Cdb",
  Buffer.from(SECRET).toString("base64"),
];

test.each([
  ["UTF-8", (text) => Buffer.from(text)],
  ["Latin-1", (text) => Buffer.from(text, "latin1")],
  ["UTF-16LE", (text) => Buffer.from(text, "utf16le")],
  ["UTF-16BE", (text) => Buffer.from(text, "utf16le").swap16()],
])("a place in %s gives the secret itself, however the file spells it", (_name, encode) =>
  inRepository(async (repository) => {
    const redactor = new Redactor(new Map([[SECRET, "KEY"]]));
    for (const spelling of SPELLINGS) {
      const data = encode(`key = ${spelling}\n`);
      const object = await store(repository, data);
      const places = redactor.locate(data).map((place) => ({ ...place, object }));
      expect([...(await readSecretsAt(repository, places))], spelling).toEqual([[SECRET, "KEY"]]);
    }
  }),
);

test("objects are read whole, whether they are empty or span many of git's writes", () =>
  inRepository(async (repository) => {
    const contents = [0, 1, 65_480, 0, 300_000, 7].map((size) => Buffer.alloc(size, "a \n"));
    const ids = await Promise.all(contents.map((data) => store(repository, data)));
    const read = [];
    for await (const [id, data] of readObjects(repository, ids)) read.push([id, String(data)]);
    expect(read).toEqual(ids.map((id, index) => [id, String(contents[index])]));
  }));

import { countWithNoun, escapeControlCharacters } from "@tercet/base/browser";
import type { FileDiff } from "@tercet/contracts";
import { useEffect, useState } from "preact/hooks";
import type { RunDetails, RunDiff } from "../../src/api/schemas.ts";
import { type TextSource, usePagedText } from "../api/use-paged-text.ts";
import { useReloadOnChange } from "../api/use-reload-on-change.ts";
import { useResource } from "../api/use-resource.ts";
import { LoadMore } from "../components/long-text.tsx";
import { LoadStatus } from "../components/notices.tsx";

/** The hunks have no header, so a line's first character says all. */
const CLASS_BY_FIRST_CHARACTER: Record<string, string> = {
  "+": "good",
  "-": "bad",
  "@": "quiet",
  "\\": "quiet",
};

/** All that the accepted steps of the run have changed. */
export function RunChanges({ run: { run_id, steps } }: { run: RunDetails }) {
  const diff = useResource<RunDiff>(`/runs/${run_id}/diff`);
  const landings = steps.filter(
    ({ status, history }) => status === "accepted" && history.at(-1)?.result?.files?.changed.length,
  ).length;
  useReloadOnChange(diff, landings);
  const files = diff.data?.files;
  return (
    <section aria-labelledby="changes" class="stack">
      <div class="row spread">
        <h2 id="changes">Changes</h2>
        {files && <p class="quiet">Accepted steps have changed {countWithNoun(files.length, "file")}</p>}
      </div>
      <LoadStatus of={diff} />
      {files && files.length > 0 && <FileDiffs runId={run_id} files={files} version={landings} />}
    </section>
  );
}

interface FileDiffsProps {
  runId: string;
  files: FileDiff[];
  /** By default, all the accepted work. */
  selection?: { step: string; attempt: string };
  /** Hunks that were loaded are dropped when this changes. */
  version?: number;
}

export function FileDiffs({ runId, files, selection, version }: FileDiffsProps) {
  return (
    <ul class="card list files">
      {files.map((file) => (
        <li key={file.path}>
          <FoldableFile
            file={file}
            version={version}
            source={{ path: `/runs/${runId}/diff/hunks`, query: { ...selection, path: file.path } }}
          />
        </li>
      ))}
    </ul>
  );
}

function FoldableFile({ file, source, version }: { file: FileDiff; source: TextSource; version?: number }) {
  const { path, change, renamed_from, mode_change, lines, hunks } = file;
  const [isOpen, setOpen] = useState(Boolean(hunks));
  const facts = [
    renamed_from === null ? change !== "modified" && change : `renamed from ${renamed_from}`,
    mode_change && `mode ${mode_change}`,
    !lines && "binary",
  ];
  return (
    <details open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <code>{escapeControlCharacters(path)}</code>{" "}
        {escapeControlCharacters(facts.filter(Boolean).join(", "))}{" "}
        {lines && (
          <span class="counts">
            <span class="good">+{lines.added.toLocaleString()}</span>{" "}
            <span class="bad">−{lines.removed.toLocaleString()}</span>
          </span>
        )}
      </summary>
      {isOpen && (hunks === null ? <LoadedHunks key={version} source={source} /> : <Hunks text={hunks} />)}
    </details>
  );
}

function LoadedHunks({ source }: { source: TextSource }) {
  const paged = usePagedText(source);
  useEffect(() => void paged.loadMore(), []);
  return (
    <>
      {paged.loaded && <Hunks text={paged.loaded.text} />}
      <LoadMore of={paged} />
    </>
  );
}

function Hunks({ text }: { text: string }) {
  if (text === "") return <p class="quiet">There are no lines to show.</p>;
  const lines = escapeControlCharacters(text).replace(/\n$/, "").split("\n");
  return (
    <pre class="diff">
      {lines.map((line, index) => (
        <span key={index} class={CLASS_BY_FIRST_CHARACTER[line.charAt(0)]}>{`${line}\n`}</span>
      ))}
    </pre>
  );
}

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { lazy, type ReactNode, Suspense, useState } from "react";
import type { ImportResult } from "../../../shared/api/imports.ts";
import type { ScaleName } from "../../../shared/scales.ts";
import { describeImport } from "../../../shared/wording/imports.ts";
import { formatCount, plural } from "../../../shared/wording/numbers.ts";
import { ApiError, api } from "../../lib/api.ts";
import { queryFor, useChange, useProjectParams } from "../../lib/queries.ts";
import { Meter } from "../../ui/amounts.tsx";
import { BatchField } from "../../ui/batch-field.tsx";
import { Button } from "../../ui/button.tsx";
import { Checkbox, Failed } from "../../ui/form.tsx";
import { Card, Notice } from "../../ui/page.tsx";
import { inPageWords, problemInPageWords } from "../../ui/page-words.ts";
import { FoundFile } from "./import-file.tsx";
import { type Choices, Options } from "./import-options.tsx";
import { Upload } from "./upload.ts";

const FirstPairs = lazy(() => import("./import-preview.tsx").then((module) => ({ default: module.FirstPairs })));

/** The option that a refusal asks for, when there is just one way to give it. */
function remedyFor(error: Error | null): { label: string; change: Choices } | undefined {
  const causes = error instanceof ApiError ? error.problems.map(({ cause }) => cause).join("\n") : "";
  const scale = causes.match(/fit --scale (\w+)\./)?.[1] as ScaleName | undefined;
  if (scale) return { label: `Use scale ${scale} and import`, change: { scale } };
  if (causes.includes("--as-prompts")) return { label: "Import as prompts alone", change: { as_prompts: true } };
  if (causes.includes("--fetch-urls"))
    return { label: "Download those media and import", change: { fetch_urls: true } };
  if (!causes.includes("--allow-missing-media")) return undefined;
  return { label: "Import without those media", change: { allow_missing_media: true } };
}

/** `source` is an upload, or the name of a dataset on the Hub. */
export function ImportForm({
  source,
  initial = {},
  onImported,
}: {
  source: Upload | string;
  initial?: Choices;
  onImported(result: ImportResult, choices: Choices): void;
}): ReactNode {
  const { params } = useProjectParams();
  const upload = source instanceof Upload ? source : undefined;
  const [leftOut, setLeftOut] = useState<string[]>([]);
  const [choices, setChoices] = useState<Choices>(initial);
  const [showsOptions, setShowsOptions] = useState(!upload || initial.update === true);
  const [uploaded, setUploaded] = useState(upload ? 0 : 1);
  // Each look at a Hub dataset downloads it.
  const [isPreviewed, setIsPreviewed] = useState(upload !== undefined);
  const kept = upload?.dataPaths.filter((path) => !leftOut.includes(path));
  const sources = upload
    ? { upload: upload.id, files: leftOut.length > 0 ? kept : undefined }
    : { files: [`hf:${source}`] };
  const send = async (): Promise<void> => upload?.send(params.project, setUploaded);

  const run = useChange(async (options: Choices) => {
    await send();
    const result = await api("POST /api/projects/:project/imports", { params, body: { ...options, ...sources } });
    if (!result.dry_run) onImported(result, options);
    return result;
  });
  const { scale: _scale, update: _update, batch: _batch, ...reading } = choices;
  const preview = useQuery({
    queryKey: ["import preview", sources, reading],
    queryFn: () =>
      send().then(() =>
        api("POST /api/projects/:project/imports/preview", { params, body: { ...reading, ...sources } }),
      ),
    enabled: isPreviewed && kept?.length !== 0 && run.isIdle,
    placeholderData: keepPreviousData,
    staleTime: Number.POSITIVE_INFINITY,
    retry: false,
  });
  const history = queryFor("GET /api/projects/:project/imports", { params });
  const rowsRead = useQuery({ ...history, enabled: run.isPending, refetchInterval: 500 }).data?.running?.rows;
  const choose = (change: Choices): void => {
    setChoices({ ...choices, ...change });
    if (!run.isPending) run.reset();
  };
  const start = (change: Choices, dry_run: boolean): void => {
    setChoices({ ...choices, ...change });
    run.mutate({ ...choices, ...change, dry_run });
  };

  if (upload?.dataPaths.length === 0)
    return (
      <Failed
        error={new Error("None of those files holds rows. Choose JSONL, JSON, CSV, TSV, xlsx, Parquet or zip files.")}
      />
    );
  const { files = [], pairs = [], problems = [], more_files = 0 } = preview.data ?? {};
  const notes = (run.data ?? preview.data)?.notes ?? [];
  const remedy = remedyFor(run.error);
  // The controls that a refusal names are brought into view.
  const causes = (run.error instanceof ApiError ? run.error.problems : problems).map(({ cause }) => cause).join("\n");
  const needsMap = /--(map|winners|responses|header-row|sheet)\b/.test(causes);
  // A field inside a message has no row among the columns.
  const [, strange] = causes.match(/does not understand.* --map (.+)=$/m) ?? [];
  const needsOption = /--(ratings|encoding|judge|model|config|split|update|as-prompts)\b/.test(causes);
  const button = (label: string, dryRun: boolean): ReactNode => (
    <Button
      variant={dryRun ? "plain" : "primary"}
      disabled={kept?.length === 0 || run.isPending}
      busy={run.isPending && run.variables?.dry_run === dryRun}
      onClick={() => start({}, dryRun)}
    >
      {label}
    </Button>
  );
  return (
    <>
      <Card
        title={upload ? "What was found" : `${source}, on the Hugging Face Hub`}
        note={upload && upload.mediaCount > 0 && `With ${plural(upload.mediaCount, "other file")} that rows can name.`}
      >
        {files.map((file) => (
          <FoundFile
            key={file.name}
            {...{ file, choices, choose }}
            needsChoices={needsMap || choices.sheet !== undefined}
          />
        ))}
        <div className="flex flex-col gap-3 border-t p-4">
          {more_files > 0 && <p className="text-muted">{`And ${formatCount(more_files)} more.`}</p>}
          {notes.map((note) => (
            <p key={note} className="wrap-anywhere text-muted">
              {inPageWords(note)}
            </p>
          ))}
          {!run.error && problems.map(problemInPageWords).map((problem) => <Notice key={problem}>{problem}</Notice>)}
          {strange && (
            <Button className="self-start" onClick={() => choose({ map: { ...choices.map, [strange]: "" } })}>
              {`Leave ${strange} unread`}
            </Button>
          )}
          <div className="grid gap-4 sm:grid-cols-3">
            <BatchField
              placeholder="None"
              hint="The new pairs join it. A new name makes a batch."
              defaultValue={choices.batch}
              onChange={({ target }) => choose({ batch: target.value.trim() || undefined })}
            />
          </div>
          <details
            open={showsOptions || needsOption}
            onToggle={({ currentTarget }) => setShowsOptions(currentTarget.open)}
          >
            <summary className="min-h-6 cursor-pointer font-medium">Options</summary>
            <div className="flex flex-col gap-4 pt-3">
              <Options choices={choices} isHub={!upload} choose={choose} />
              {upload && upload.dataPaths.length > 1 && (
                <fieldset className="max-h-48 min-w-0 overflow-auto">
                  <legend className="mb-1 font-medium">Files to read</legend>
                  {upload.dataPaths.map((path) => (
                    <Checkbox
                      key={path}
                      label={path}
                      checked={!leftOut.includes(path)}
                      onChange={({ target }) => {
                        setLeftOut(target.checked ? leftOut.filter((each) => each !== path) : [...leftOut, path]);
                        choose({});
                      }}
                    />
                  ))}
                </fieldset>
              )}
            </div>
          </details>
          <div className="flex flex-wrap items-center gap-2">
            {button("Import", false)}
            {button("Check every row", true)}
            {!isPreviewed && (
              <Button
                onClick={() => {
                  setIsPreviewed(true);
                  choose({});
                }}
              >
                Preview
              </Button>
            )}
            <div role="status" className="flex flex-1 items-center gap-3 pl-2 text-muted">
              {(run.isPending || preview.isFetching) &&
                (uploaded < 1
                  ? "Uploading"
                  : `Reading${run.isPending && rowsRead ? `: ${plural(rowsRead, "row")} so far` : ""}`)}
              {(run.isPending || preview.isFetching) && uploaded < 1 && (
                <div className="w-48">
                  <Meter share={uploaded} />
                </div>
              )}
              {run.data?.dry_run && <span className="text-ink">No problems. {describeImport(run.data)}</span>}
            </div>
          </div>
          <Failed error={run.error ?? (run.isIdle ? preview.error : null)}>
            {remedy && <Button onClick={() => start(remedy.change, false)}>{remedy.label}</Button>}
          </Failed>
        </div>
      </Card>
      <Suspense>{pairs.length > 0 && <FirstPairs pairs={pairs} />}</Suspense>
    </>
  );
}

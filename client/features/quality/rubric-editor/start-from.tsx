import { useMutation } from "@tanstack/react-query";
import { Upload } from "lucide-react";
import type { ReactNode } from "react";
import type { RubricText } from "../../../../shared/rubric.ts";
import { api } from "../../../lib/api.ts";
import { useApi, useProjectParams } from "../../../lib/queries.ts";
import { buttonStyle } from "../../../ui/button.tsx";
import { OptionList } from "../../../ui/dropdown.tsx";
import { Failed } from "../../../ui/form.tsx";
import { BLANK_RUBRIC, draftOf } from "./draft.ts";
import type { Editing } from "./use-editing.ts";

/** `File.text` would silently replace the letters of a file in another encoding. */
async function textIn(file: File): Promise<string> {
  const bytes = await file.arrayBuffer();
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`"${file.name}" is not UTF-8 text. Save it as UTF-8.`);
  }
}

/** Puts other text in the editor. Only a file brings its own name, so any other start is still the next version. */
export function StartFrom({ editing }: { editing: Editing }): ReactNode {
  const { params } = useProjectParams();
  const had = useApi("GET /api/projects/:project", { params }).rubric_versions;
  const shipped = useApi("GET /api/rubrics").rubrics;

  const textOf = async (choice: string): Promise<RubricText> =>
    choice.startsWith("#")
      ? api("GET /api/projects/:project/rubrics/:id", { params: { ...params, id: Number(choice.slice(1)) } })
      : (shipped.find(({ name }) => name === choice) ?? BLANK_RUBRIC);
  const load = useMutation({
    mutationFn: async (source: string | File) =>
      source instanceof File
        ? draftOf(await api("POST /api/rubrics/read", { body: { yaml: await textIn(source) } }))
        : draftOf(await textOf(source), editing.draft.name),
    onSuccess: (draft) => editing.replace(draft, "The draft was replaced."),
  });

  return (
    <div className="flex flex-col gap-2 p-4">
      <div className="flex gap-2">
        <select
          aria-label="Start from"
          className="control min-w-0"
          value=""
          onChange={({ target }) => load.mutate(target.value)}
        >
          <OptionList none="Start from…" options={[["-", "A blank rubric"]]} />
          <optgroup label="This project's">
            <OptionList options={had.map(({ id, title, version }) => [`#${id}`, `${title}, version ${version}`])} />
          </optgroup>
          <optgroup label="Shipped with Goldpair">
            <OptionList options={shipped.map(({ name, title }) => [name, title])} />
          </optgroup>
        </select>
        <label className={`${buttonStyle()} relative cursor-pointer focus-within:outline-2`}>
          <Upload size={14} aria-hidden /> Load a YAML file
          <input
            type="file"
            accept=".yaml,.yml"
            className="sr-only"
            onChange={({ target }) => {
              if (target.files?.[0]) load.mutate(target.files[0]);
              target.value = "";
            }}
          />
        </label>
      </div>
      <Failed error={load.error} />
    </div>
  );
}

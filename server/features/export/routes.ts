import { open } from "node:fs/promises";
import { join } from "node:path";
import type { Routes } from "../../http/route.ts";
import { exportJob } from "./export.ts";
import { exportPreviewJob } from "./preview.ts";
import { fileTypeOf } from "./request.ts";
import { stockOf } from "./stock.ts";

const MIME_OF = {
  jsonl: "application/jsonl; charset=utf-8",
  json: "application/json; charset=utf-8",
  csv: "text/csv; charset=utf-8",
  parquet: "application/vnd.apache.parquet",
  zip: "application/zip",
  md: "text/markdown; charset=utf-8",
};

export const exportRoutes: Routes = (route, { db, scratch }) => {
  route("GET /api/projects/:project/exports", ({ project }) => stockOf(db.read, project));

  route("GET /api/projects/:project/exports/:format/preview", ({ project, params: { format }, query, runJob }) =>
    runJob(exportPreviewJob, { ...query, projectId: project.id, format }),
  );

  route("GET /api/projects/:project/exports/:format", async ({ project, params: { format }, query, reply, runJob }) => {
    const { as, release, split, task, batch, judge, set } = query;
    const isZip = as === "dataset" || as?.endsWith("zip");
    const type = isZip ? "zip" : format === "card" ? "md" : fileTypeOf({ format, as });
    const words = [project.name, release, split, batch, task, set, format, judge, as === "dataset" && as];
    const stem = words
      .filter(Boolean)
      .join("-")
      .replace(/[^\w.-]+/g, "_");
    // An open file can still be read once its folder is removed.
    const { file, left_out } = await scratch.withFolder(async (folder) => {
      const out = join(folder, "export");
      const media = isZip ? "zip" : "none";
      const result = await runJob(exportJob, { ...query, projectId: project.id, format, out, media });
      return { ...result, file: await open(out) };
    });
    return reply
      .type(MIME_OF[type])
      .header("content-disposition", `attachment; filename="${stem.slice(0, 200)}.${as?.endsWith(".zip") ? as : type}"`)
      .header("content-length", (await file.stat()).size)
      .header("goldpair-left-out", left_out.map(({ reason, count }) => `${reason}=${count}`).join(", "))
      .send(file.createReadStream());
  });
};

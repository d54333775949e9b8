import type { ShownContent, ShownMedia } from "../../../shared/api/endpoint.ts";
import { blinded } from "../../../shared/blind.ts";
import { mapMedia, type StoredContent } from "../../../shared/content.ts";
import type { Rubric } from "../../../shared/rubric.ts";
import { withoutProvider } from "../../../shared/tool-calls.ts";

type UrlOf = (file: string, index: number) => string;

/** Each medium has a URL in place of its file and path. */
function withUrls(content: StoredContent, urlOf: UrlOf): ShownContent {
  return mapMedia(
    content,
    ({ type, file, width, height, fps }, index): ShownMedia => ({
      type,
      url: file === null ? null : urlOf(file, index),
      width,
      height,
      fps,
    }),
  );
}

/** Content for a lead's browser, with every part. */
export const showContent = (content: StoredContent, urlOf: UrlOf): ShownContent =>
  withUrls(withoutProvider(content), urlOf);

/** Content for an annotator or a reviewer. Media are addressed by lease and place, so a URL says nothing of the file or the pair. */
export const showBlind = (
  content: StoredContent,
  rubric: Rubric,
  token: string,
  place: string | number,
  leases = "/api/assignments",
): ShownContent => withUrls(blinded(content, rubric), (_, index) => `${leases}/${token}/media/${place}/${index}`);

import tailwindcss from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

const KIT = /shared\/[\w-]+\.ts$|client\/ui\/|@tanstack|account-menu|lucide-react|lib\/homes/;
const VIEWER = /client\/(content\/|features\/queue\/(?!slates\/))/;
/** Several pages share these, but a ranking's first load, which is the largest, has no use for them. */
const PAIR =
  /queue\/(pair-|criteria|rubric-questions|use-answering|scores-panel|rating-scale|practice-feedback)|content\/(comparison|viewer\.|spots|use-level-rows)/;
/** The labelling page does not open with these, and shared/text.ts would bring zod with it. */
const NOT_FOR_LABELLING =
  /shared\/(text|blind)\.|ui\/(table|message-form|show-more|dropdown|pairs-link)|content\/work-view|keys-dialog/;

export default defineConfig({
  root: "client",
  plugins: [react(), tailwindcss()],
  resolve: { alias: { "@ungap/structured-clone": "/lib/structured-clone.ts" } },
  build: {
    outDir: "../dist/client",
    emptyOutDir: true,
    // The content security policy allows no data: URLs.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    // Small files compress badly, so what several pages share goes in a few larger ones.
    rolldownOptions: {
      output: {
        codeSplitting: {
          groups: [
            { name: "app", tags: ["$initial"] },
            { name: "kit", test: (id) => KIT.test(id) && !NOT_FOR_LABELLING.test(id), minShareCount: 2 },
            {
              name: "viewer",
              test: (id) => VIEWER.test(id) && !PAIR.test(id) && !NOT_FOR_LABELLING.test(id),
              minShareCount: 2,
            },
            { name: "pair", test: PAIR, minShareCount: 2 },
          ],
        },
      },
    },
  },
});

import tailwindcss from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  root: "client",
  plugins: [react(), tailwindcss()],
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
            {
              name: "kit",
              // text.ts would bring zod into the labelling page's first load.
              test: /shared\/(?!text\.)[\w-]+\.ts$|client\/ui\/|content\/spots|@tanstack|account-menu/,
              minShareCount: 2,
            },
            { name: "viewer", test: /client\/(content\/|features\/queue\/(?!slates\/))/, minShareCount: 2 },
          ],
        },
      },
    },
  },
});

import { QueryClientProvider } from "@tanstack/react-query";
import { RouterProvider } from "@tanstack/react-router";
import { lazy } from "react";
import { createRoot } from "react-dom/client";
import { router } from "./app/router.tsx";
import { queryClient } from "./lib/queries.ts";
import { pressOnce } from "./ui/single-press.ts";
import { applyTheme } from "./ui/theme.tsx";
import "./styles.css";

// The router rewrites a query as JSON, which would turn a worker id such as 5e10 into a number. So this page is outside it.
const CrowdPage = lazy(async () => ({
  default: (await import("./features/accounts/crowds/crowd-page.tsx")).CrowdPage,
}));

applyTheme();
pressOnce();
createRoot(document.getElementById("root") as HTMLElement).render(
  <QueryClientProvider client={queryClient}>
    {location.pathname.startsWith("/crowd/") ? <CrowdPage /> : <RouterProvider router={router} />}
  </QueryClientProvider>,
);

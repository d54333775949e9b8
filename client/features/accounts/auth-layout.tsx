import type { ReactNode } from "react";
import { Brand, Title } from "../../ui/page.tsx";

/** The frame of the pages that come before signing in. */
export function AuthLayout({
  title,
  detail,
  wide,
  children,
}: {
  title: string;
  detail?: ReactNode;
  wide?: boolean;
  children: ReactNode;
}): ReactNode {
  return (
    <main
      className={`mx-auto flex min-h-dvh flex-col items-center justify-center gap-5 p-4 pb-20 ${wide ? "max-w-2xl" : "max-w-sm"}`}
    >
      <Title>{title}</Title>
      <Brand />
      <div className="card flex w-full flex-col gap-4 p-6">
        <div>
          <h1 className="wrap-anywhere font-semibold text-lg tracking-tight">{title}</h1>
          {detail && <p className="mt-1 text-muted">{detail}</p>}
        </div>
        {children}
      </div>
    </main>
  );
}

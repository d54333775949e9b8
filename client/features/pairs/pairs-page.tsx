import { Link, useSearch } from "@tanstack/react-router";
import { CircleCheck, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { plural } from "../../../shared/wording/numbers.ts";
import { keyOf, oneOf } from "../../lib/address.ts";
import { useLatest, useProjectParams } from "../../lib/queries.ts";
import { buttonStyle } from "../../ui/button.tsx";
import { Failed } from "../../ui/form.tsx";
import { Empty, Loading, Page } from "../../ui/page.tsx";
import { PairsLink } from "../../ui/pairs-link.tsx";
import { Table } from "../../ui/table.tsx";
import { NoPairs } from "../import/no-pairs.tsx";
import { LastChange } from "./last-change.tsx";
import { PairFilters } from "./pair-filters.tsx";
import { PutInBatch } from "./put-in-batch.tsx";
import { Ratings } from "./ratings.tsx";
import { ReportedNotice } from "./reported-notice.tsx";
import { SET_NAMES, StageBadges } from "./stages.tsx";

export function PairsPage(): ReactNode {
  const { params } = useProjectParams();
  const search = useSearch({ from: "/signed-in/projects/$project/pairs" });
  const filter = {
    ...search,
    set: keyOf(SET_NAMES)(search.set),
    search_in: oneOf(["responses", "rationales"])(search.search_in),
  };
  const {
    data: list,
    error,
    isPlaceholderData,
  } = useLatest("GET /api/projects/:project/pairs", { params, query: filter });
  const { after, ...conditions } = filter;
  const filtered = Object.values(conditions).some(Boolean);
  // "Requeue all" ignores the other conditions. While one is set it is hidden, or it would seem to mean this list.
  const isNarrowed = Object.entries(conditions).some(
    ([name, value]) => value && name !== "set" && name !== "reported_by",
  );
  if (!list && !error) return <Loading />;
  if (list?.total === 0 && !filtered) return <NoPairs page="Pairs" />;

  return (
    <Page
      name="Pairs"
      headline={
        !list
          ? "Pairs"
          : filter.set === "to_review"
            ? `${plural(list.total, "pair")} to review`
            : plural(list.total, filtered ? "matching pair" : "pair")
      }
      detail={
        filter.set === "to_review" &&
        "Dropped and reported pairs. Open one to decide it, ask for more labels or discard it; the next one opens by itself."
      }
      actions={list && <PutInBatch selection={{ filter: conditions, count: list.total }} isStale={isPlaceholderData} />}
    >
      <LastChange filter={conditions} />
      {(filter.set === "reported" || filter.set === "to_review") && !isNarrowed && (
        <ReportedNotice annotator={filter.reported_by} />
      )}
      <PairFilters filter={filter} />
      <Failed error={error} />
      {list?.total === 0 &&
        (filter.set === "to_review" && !isNarrowed ? (
          <Empty icon={CircleCheck} title="Nothing is left to review" />
        ) : (
          <Empty icon={SearchX} title="No pair matches">
            Loosen the filters above.
          </Empty>
        ))}
      {list && list.total > 0 && (
        <div className="card">
          <Table
            className="min-w-2xl table-fixed"
            rowClassName="relative hover:bg-page"
            rows={list.pairs}
            rowKey={({ number }) => number}
            columns={[
              {
                header: "Prompt",
                cell: (pair) => (
                  <>
                    <Link
                      to="/projects/$project/pairs/$number"
                      params={{ ...params, number: String(pair.number) }}
                      search={conditions}
                      className="block truncate font-medium after:absolute after:inset-0"
                    >
                      {pair.excerpt || pair.id}
                    </Link>
                    <div className="truncate text-muted text-xs">
                      {[pair.excerpt && pair.id, pair.task, pair.category, pair.batch && `batch ${pair.batch.name}`]
                        .filter(Boolean)
                        .join(" · ")}
                    </div>
                  </>
                ),
              },
              {
                header: "Models",
                layout: "w-36 lg:w-48",
                className: "text-xs",
                cell: (pair) => (
                  <>
                    <div className="truncate">
                      <b className="font-medium text-side-l">A</b> {pair.model_a ?? "–"}
                    </div>
                    <div className="truncate">
                      <b className="font-medium text-side-r">B</b> {pair.model_b ?? "–"}
                    </div>
                  </>
                ),
              },
              {
                header: <span title="The side favoured, and by how many points">Ratings</span>,
                layout: "w-32 lg:w-44",
                cell: ({ ratings }) => <Ratings ratings={ratings} />,
              },
              { header: "Stage", layout: "w-40 xl:w-44", cell: (pair) => <StageBadges pair={pair} /> },
            ]}
          />
        </div>
      )}
      <div className="flex justify-end gap-2">
        {after && (
          <PairsLink {...conditions} className={buttonStyle()}>
            First page
          </PairsLink>
        )}
        {list?.next && (
          <PairsLink {...conditions} after={list.next} className={buttonStyle()}>
            Next page
          </PairsLink>
        )}
      </div>
    </Page>
  );
}

import { useNavigate } from "@tanstack/react-router";
import { Gavel, Trophy } from "lucide-react";
import type { ReactNode } from "react";
import type { StudySummary } from "../../../shared/api/studies.ts";
import { STUDY_KINDS, type StudyKind } from "../../../shared/stats/study/design.ts";
import { formatCount } from "../../../shared/wording/numbers.ts";
import { studyHeadline, studyQuestion } from "../../../shared/wording/studies.ts";
import { oneOf, useAddress } from "../../lib/address.ts";
import { useApi, useProjectParams } from "../../lib/queries.ts";
import { dateTime } from "../../ui/amounts.tsx";
import { Awaiting } from "../../ui/awaiting.tsx";
import { Card, Empty, Page } from "../../ui/page.tsx";
import { PageButton } from "../../ui/page-button.tsx";
import { PairsLink } from "../../ui/pairs-link.tsx";
import { StudyLink } from "../../ui/study-link.tsx";
import { Table } from "../../ui/table.tsx";
import { GetVerdicts } from "../ai/judging/get-verdicts.tsx";
import { namesFor, QUESTIONS } from "./questions.ts";
import { StateBadge } from "./state-badge.tsx";
import { StudyForm } from "./study-form.tsx";

function Questions({ chosen }: { chosen: StudyKind | null }): ReactNode {
  const [here, navigate] = [useProjectParams(), useNavigate()];
  return (
    <fieldset aria-label="Question" className="grid gap-3 md:grid-cols-3">
      {STUDY_KINDS.map((question) => (
        <label
          key={question}
          className="card flex cursor-pointer items-start gap-2.5 px-4 py-3 hover:border-edge has-checked:border-ink"
        >
          <input
            type="radio"
            name="question"
            className="mt-0.5 size-4 shrink-0"
            checked={question === chosen}
            // The rest of the draft is left behind, since it was for the other question.
            onChange={() => navigate({ to: "/projects/$project/studies", ...here, search: { question } })}
          />
          <span>
            <span className="block font-semibold">{QUESTIONS[question].title}</span>
            <span className="text-muted">{QUESTIONS[question].how}</span>
          </span>
        </label>
      ))}
    </fieldset>
  );
}

function TooFew({ kind, names: [only] }: { kind: StudyKind; names: string[] }): ReactNode {
  if (kind === "judges") {
    return (
      <Empty icon={Gavel} title={only ? `${only} is the only judge` : "No judges yet"} actions={<GetVerdicts />}>
        This question needs two judges that have answered the same pairs.
      </Empty>
    );
  }
  return (
    <Empty
      icon={Trophy}
      title={only ? `${only} is the only model` : "No response names its model"}
      actions={
        <>
          <PageButton page="import" label="Import" primary />
          <PageButton page="candidates" label="Generate responses" />
        </>
      }
    >
      This question needs two models that have answered the same prompts. Import responses with their models' names, or
      generate them.
    </Empty>
  );
}

function StudyTable({ studies }: { studies: StudySummary[] }): ReactNode {
  return (
    <Card title="Studies">
      <Table
        rows={studies}
        rowKey={({ name }) => name}
        first={20}
        columns={[
          {
            header: "Study",
            kind: "name",
            cell: (study) => (
              <>
                <StudyLink name={study.name} />
                <div className="font-normal text-muted text-xs">{studyQuestion(study)}</div>
              </>
            ),
          },
          { header: "Answer", className: "wrap-anywhere min-w-48", cell: studyHeadline },
          { header: "State", cell: (study) => <StateBadge {...study} /> },
          {
            header: "Labels",
            kind: "number",
            cell: ({ name, labels }) => (
              <PairsLink study={name} set="labelled">
                {formatCount(labels)}
              </PairsLink>
            ),
          },
          { header: "Started", className: "whitespace-nowrap text-muted", cell: (study) => dateTime(study.created_at) },
        ]}
      />
    </Card>
  );
}

export function StudiesPage(): ReactNode {
  const list = useApi("GET /api/projects/:project/studies", useProjectParams(), "live");
  const [kind] = useAddress<StudyKind | null>("question", null, oneOf(STUDY_KINDS));
  const names = kind ? namesFor(kind, list) : [];
  return (
    <Page
      name="Studies"
      headline="What do you want to know?"
      detail="A study draws the pairs that answer one question, and stops asking for labels once it has the answer. You see the cost before it starts, and may look at it as often as you like."
    >
      <Questions chosen={kind} />
      {/* The questions keep the focus while the form loads. */}
      <Awaiting>
        {kind && (names.length < 2 ? <TooFew {...{ kind, names }} /> : <StudyForm key={kind} {...{ kind, list }} />)}
      </Awaiting>
      {list.studies.length > 0 && <StudyTable studies={list.studies} />}
    </Page>
  );
}

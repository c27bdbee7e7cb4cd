// The questions of an install or an update, shown where it was started.
import { escapeInvisible } from "@saddlery/contracts/internal";
import type { InstallChoice, InstallReview } from "@saddlery/installer";
import type { JSX } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import type { InstallRequest, InstallStep } from "../../src/api.js";
import { cancel, request } from "../client.js";
import { useAction } from "../parts/action.js";
import { Button, LongText } from "../parts/basics.js";
import { Diagnostics, Problem, ReceiptView } from "../parts/messages.js";
import { Picker } from "../parts/picker.js";
import { counted, listed } from "../text.js";

type Wanted = Omit<InstallRequest, "id">;

function linesOf({
  source,
  previousSource,
  changes,
  scripts,
  requests,
  hiddenText,
  servers,
}: InstallReview): string[] {
  return [
    `from ${source}`,
    ...(previousSource ? [`was from ${previousSource}`] : []),
    ...Object.entries(changes ?? {}).flatMap(([how, paths]) => paths.map((path) => `${how}: ${path}`)),
    ...scripts.map((path) => `has the script ${path}`),
    ...requests.map(({ path, description }) => `${path} has ${description}`),
    ...hiddenText.map(({ path, line, description }) => `hidden text: ${path}:${line} has ${description}`),
    ...servers.flatMap(({ name, runs, settings }) => [
      `the server ${name}: ${runs}`,
      ...settings.map((line) => `  ${line}`),
    ]),
  ];
}

function Review({ review }: { review: InstallReview }): JSX.Element {
  return (
    <>
      <strong>
        {escapeInvisible(review.name)}, a {review.kind} of {counted(review.files, "file")}
      </strong>
      <LongText text={linesOf(review).map(escapeInvisible).join("\n")} />
    </>
  );
}

function Choice({ found, answer }: { found: InstallChoice[]; answer(names: string[]): void }): JSX.Element {
  const [chosen, setChosen] = useState<string[]>([]);
  const change = (names: string[], isChosen: boolean): void =>
    setChosen((current) => [...current.filter((name) => !names.includes(name)), ...(isChosen ? names : [])]);
  return (
    <>
      <Picker noun="what the source has" items={found} chosen={chosen} onChange={change} />
      <div class="actions">
        <Button kind="primary" isBusy={chosen.length === 0} onClick={() => answer(chosen)}>
          Review {chosen.length}
        </Button>
      </div>
    </>
  );
}

function summaryOf({ items }: Extract<InstallStep, { step: "done" }>): string {
  const changed = items.filter(({ outcome }) => outcome !== "unchanged");
  if (changed.length === 0) return "It is up to date already.";
  return `${changed[0]?.outcome === "added" ? "Installed" : "Updated"} ${listed(changed.map(({ name }) => name))}.`;
}

export interface Install {
  start(wanted: Wanted): void;
  /** True while the install is fetching or waiting for the user's answer. */
  isActive: boolean;
  view: JSX.Element;
}

/** `subject` is as for `useAction`. */
export function useInstall(subject?: string): Install {
  const action = useAction(subject);
  const [step, setStep] = useState<InstallStep>();
  const current = useRef<InstallRequest>();

  const advance = (send: (id: string) => Promise<InstallStep>): unknown =>
    action.run(async (id) => {
      setStep(undefined);
      setStep(await send(id));
    });
  const start = (wanted: Wanted): unknown =>
    advance((id) => {
      current.current = { ...wanted, id };
      return request("installs/start", current.current);
    });
  const answer = (names?: string[]): unknown =>
    advance(() => request("installs/answer", { id: current.current?.id, names }));
  function stop(): void {
    if (current.current) cancel(current.current.id);
    setStep(undefined);
  }

  const isActive = action.isBusy || (step !== undefined && step.step !== "done");
  const hasServers = step?.step === "confirm" && step.reviews.some(({ servers }) => servers.length > 0);
  const isUpdate = current.current?.source === undefined;
  const aboutServers = isUpdate ? ", and renew its servers' approvals" : ", and let these servers start";
  const view = (
    <>
      {/* Drop the error's advice about --force: the button below replaces that flag. */}
      <Problem text={action.failure?.error.replace(/, or pass --force.*/, ".")} />
      {action.failure?.code === "local-edits" && (
        <div class="actions">
          <Button kind="danger" onClick={() => start({ ...(current.current as Wanted), force: true })}>
            Go on, and overwrite that
          </Button>
        </div>
      )}
      {isActive && (
        <div class="stack inset">
          <p role="status">{step ? "Nothing is written until you agree." : "Working…"}</p>
          {step?.step === "choose" && <Choice found={step.found} answer={answer} />}
          {step?.step === "confirm" &&
            step.reviews.map((review) => <Review key={review.name} review={review} />)}
          {step?.step === "confirm" && <Diagnostics items={step.diagnostics} />}
          <div class="actions">
            {step?.step === "confirm" && (
              <Button kind="primary" onClick={() => answer()}>
                {`${isUpdate ? "Apply the update" : "Install"}${hasServers ? aboutServers : ""}`}
              </Button>
            )}
            <Button onClick={stop}>Cancel</Button>
          </div>
        </div>
      )}
      {step?.step === "done" && <DoneView step={step} onDismiss={() => setStep(undefined)} />}
    </>
  );
  return { start, isActive, view };
}

function DoneView({
  step,
  onDismiss,
}: {
  step: Extract<InstallStep, { step: "done" }>;
  onDismiss(): void;
}): JSX.Element {
  const receipt = useMemo(() => ({ text: summaryOf(step), diagnostics: step.diagnostics }), [step]);
  return <ReceiptView receipt={receipt} onDismiss={onDismiss} />;
}

// What the forms for a new server and for a stored one share.
import type { McpTransport } from "@saddlery/contracts";
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import type { Outcome } from "../../src/api.js";
import type { Action } from "../parts/action.js";
import { Button, Field, Select } from "../parts/basics.js";
import { Problem, type Receipt } from "../parts/messages.js";
import { counted } from "../text.js";
import { type Draft, type FieldName, LABELS } from "./draft.js";
import { type DraftRow, MARK, Rows } from "./rows.js";

const TRANSPORTS = [
  { value: "stdio", text: "A program on this machine (stdio)" },
  { value: "http", text: "An address (HTTP)" },
  { value: "sse", text: "An address of the older kind (SSE)" },
];

export function receiptOf(name: string, { paths = [], tools, diagnostics }: Outcome): Receipt {
  const saved = paths.length > 0 ? `Saved ${name} in ${paths.join(" and ")}.` : `${name} is unchanged.`;
  return { text: tools ? `${saved} It has ${counted(tools.length, "tool")}.` : saved, diagnostics };
}

function markHint(...texts: string[]): string | undefined {
  const mark = texts.join(" ").match(MARK)?.[0];
  return mark && `${mark} stands for a stored secret. Leave it to keep that, or type over it.`;
}

export function DraftFields({
  draft,
  onChange,
  action,
}: {
  draft: Draft;
  onChange(draft: Draft): void;
  action: Action;
}): JSX.Element {
  function change(part: Partial<Draft>): void {
    if (action.failure?.code !== "server-changed") action.clear();
    onChange({ ...draft, ...part });
  }
  const errorOf = (name: FieldName): string | undefined =>
    action.failure?.field === name ? action.failure.error : undefined;
  const text = (name: "command" | "cwd" | "url", hint: string): JSX.Element => (
    <Field
      key={name}
      label={LABELS[name]}
      value={draft[name]}
      onInput={(value) => change({ [name]: value })}
      hint={markHint(draft[name]) ?? hint}
      error={errorOf(name)}
    />
  );
  const rows = (name: "args" | "env" | "headers", noun: string): JSX.Element => (
    <Rows
      key={name}
      {...{ legend: LABELS[name], noun, hasNames: name !== "args", rows: draft[name], error: errorOf(name) }}
      onChange={(next: DraftRow[]) => change({ [name]: next })}
    >
      {markHint(...draft[name].map(({ value }) => value))}
    </Rows>
  );
  return (
    <>
      <Select
        label={LABELS.transport}
        value={draft.transport}
        options={TRANSPORTS}
        onChange={(transport) => change({ transport: transport as McpTransport })}
      />
      {draft.transport === "stdio"
        ? [
            text("command", "The program alone, such as npx."),
            rows("args", "Argument"),
            rows("env", "Variable"),
            text("cwd", "Where it runs. Empty means the project."),
          ]
        : [text("url", "Starts with http:// or https://."), rows("headers", "Header")]}
    </>
  );
}

interface FormProps {
  title: string;
  action: Action;
  /** Whether the form offers to connect. False for an unapproved server, which may be saved but must not run. */
  mayConnect: boolean;
  isDirty: boolean;
  save(connect: boolean): void;
  onCancel(): void;
  /** What the user can do about the failure. */
  remedy?: ComponentChildren;
  children: ComponentChildren;
}

export function ServerForm({
  title,
  action,
  mayConnect,
  isDirty,
  save,
  onCancel,
  remedy,
  children,
}: FormProps): JSX.Element {
  const element = useRef<HTMLFormElement>(null);
  const { isBusy, failure } = action;
  // Use a layout effect. A plain effect runs a frame later, and could steal the focus from a field that the user is
  // already typing in.
  useLayoutEffect(() => element.current?.querySelector<HTMLElement>("input, textarea")?.focus(), []);
  useLayoutEffect(() => {
    element.current?.querySelector<HTMLElement>("[aria-invalid=true]")?.focus();
    element.current?.querySelector("[role=alert]")?.scrollIntoView({ block: "nearest" });
  }, [failure]);
  useEffect(() => {
    const warn = (event: Event): void => event.preventDefault();
    if (isDirty) window.addEventListener("beforeunload", warn);
    return () => window.removeEventListener("beforeunload", warn);
  }, [isDirty]);

  function submit(event: Event): void {
    event.preventDefault();
    save(mayConnect);
  }
  const primary = mayConnect ? "Connect and save" : "Save";
  return (
    <form class="card" aria-label={title} aria-busy={isBusy} onSubmit={submit} ref={element}>
      <h2>{title}</h2>
      {/* Block typing during a save, since that input would not be saved. */}
      <fieldset class="stack" onBeforeInput={(event) => isBusy && event.preventDefault()}>
        {children}
      </fieldset>
      <Problem text={failure?.field ? undefined : failure?.error} />
      {remedy}
      <div class="actions">
        <Button kind="primary" isBusy={isBusy}>
          {isBusy ? (mayConnect ? "Connecting…" : "Saving…") : primary}
        </Button>
        {mayConnect && (
          <Button isBusy={isBusy} onClick={() => save(false)}>
            Save without connecting
          </Button>
        )}
        {/* During a save, Cancel aborts it. The form closes once the server confirms that nothing was written. */}
        <Button onClick={isBusy ? action.cancel : onCancel}>Cancel</Button>
      </div>
    </form>
  );
}

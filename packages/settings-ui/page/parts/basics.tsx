// The small things that every tab is made of.
import type { ComponentChildren, JSX } from "preact";
import { useContext, useId, useState } from "preact/hooks";
import { State } from "../live.js";
import { number, shortPaths } from "../text.js";

interface ButtonProps {
  children: ComponentChildren;
  /** Without it, the button submits its form. */
  onClick?(): unknown;
  kind?: "primary" | "danger" | "quiet";
  /** While true, the button ignores clicks. It is not disabled, since a disabled button would lose the focus. */
  isBusy?: boolean;
  isPressed?: boolean;
  label?: string;
}

export function Button({ children, onClick, kind, isBusy, isPressed, label }: ButtonProps): JSX.Element {
  function click(event: MouseEvent): void {
    // Ignore the second click of a double click. It would hit whatever the first click put here, such as Disable after
    // Enable.
    if (isBusy || event.detail > 1) event.preventDefault();
    else onClick?.();
  }
  return (
    <button
      type={onClick ? "button" : "submit"}
      class={kind}
      aria-label={label}
      aria-disabled={isBusy || undefined}
      aria-pressed={isPressed}
      onClick={click}
    >
      {children}
    </button>
  );
}

export type Tone = "good" | "bad" | "warn";

export function Badge({ children, tone }: { children: ComponentChildren; tone?: Tone }): JSX.Element {
  return <span class={`badge ${tone ?? ""}`}>{children}</span>;
}

/** Shortens the paths in a text. */
export function useShortPaths(): (text: string) => string {
  const state = useContext(State);
  return (text) => (state ? shortPaths(text, state) : text);
}

export function Path({ path }: { path: string }): JSX.Element {
  return (
    <span class="path" title={path}>
      {useShortPaths()(path)}
    </span>
  );
}

export function Empty({ title, children }: { title: string; children: ComponentChildren }): JSX.Element {
  return (
    <div class="empty">
      <strong>{title}</strong>
      <p>{children}</p>
    </div>
  );
}

/** A collapsible section. Its children are rendered only while it is open. */
export function Disclosure({
  summary,
  children,
}: {
  summary: ComponentChildren;
  children: ComponentChildren;
}): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{summary}</summary>
      {isOpen && <div class="stack">{children}</div>}
    </details>
  );
}

/** Text that may be long. It scrolls, so the keyboard must be able to reach it. */
export function LongText({ text }: { text: string }): JSX.Element {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls needs the focus
    <pre class="text" tabIndex={0}>
      {text}
    </pre>
  );
}

interface FieldProps {
  label: string;
  value: string;
  onInput(value: string): void;
  hint?: string;
  error?: string;
  placeholder?: string;
  type?: "search" | "password";
  /** If set, the field is a textarea with this many rows. */
  rows?: number;
}

export function Field({
  label,
  value,
  onInput,
  hint,
  error,
  placeholder,
  type,
  rows,
}: FieldProps): JSX.Element {
  const id = useId();
  const note = error ?? hint;
  const shared = {
    ...{ id, value, placeholder, spellcheck: false, autocomplete: "off" },
    "aria-invalid": error !== undefined,
    "aria-describedby": note && `${id}-note`,
    onInput: (event: { currentTarget: { value: string } }) => onInput(event.currentTarget.value),
  };
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {rows ? <textarea {...shared} rows={rows} /> : <input {...shared} type={type} />}
      <small id={`${id}-note`} class={error ? "bad" : "muted"}>
        {note}
      </small>
    </div>
  );
}

interface SelectProps {
  label: string;
  value: string;
  options: { value: string; text: string }[];
  onChange(value: string): void;
}

export function Select({ label, value, options, onChange }: SelectProps): JSX.Element {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select id={id} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
        {options.map((option) => (
          <option key={option.value} value={option.value}>
            {option.text}
          </option>
        ))}
      </select>
    </div>
  );
}

/** The first of many items, and a button that shows more of them. */
export function usePaging<Item>(items: Item[], size: number): { shown: Item[]; more: JSX.Element | false } {
  const [limit, setLimit] = useState(size);
  const left = items.length - limit;
  const more = left > 0 && (
    <div class="actions">
      <button type="button" onClick={() => setLimit(limit + size)}>
        Show more ({number(left)} left)
      </button>
    </div>
  );
  return { shown: items.slice(0, limit), more };
}

// Arguments, variables and headers, a row each.
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Row } from "../../src/api.js";
import { Button } from "../parts/basics.js";

const MAX_LINES = 8;
export const MARK = /\[secret \d+\]/g;
const WHOLE_MARK = /^\[secret \d+\]$/;

/** A row of the form. `stored` is the mark of the secret that it had, which a blank value keeps. */
export interface DraftRow extends Row {
  id: number;
  stored?: string;
}

let lastId = 0;

export function draftRow({ key, value }: Row): DraftRow {
  lastId += 1;
  return WHOLE_MARK.test(value) ? { id: lastId, key, value: "", stored: value } : { id: lastId, key, value };
}

export const rowOf = ({ key, value, stored }: DraftRow): Row => ({
  key,
  value: stored && value.trim() === "" ? stored : value,
});

interface RowsProps {
  legend: string;
  /** The label for one row, such as "Variable" in "Variable 2". */
  noun: string;
  /** Rows without names are a list, whose order matters. */
  hasNames: boolean;
  rows: DraftRow[];
  onChange(rows: DraftRow[]): void;
  error?: string;
  children?: ComponentChildren;
}

export function Rows({ legend, noun, hasNames, rows, onChange, error, children }: RowsProps): JSX.Element {
  const element = useRef<HTMLFieldSetElement>(null);
  /** A selector for what gets the focus once the rows have changed. */
  const nextFocus = useRef<string>();
  useLayoutEffect(() => {
    if (nextFocus.current) element.current?.querySelector<HTMLElement>(nextFocus.current)?.focus();
    nextFocus.current = undefined;
  });

  function change(next: DraftRow[], focus: string): void {
    nextFocus.current = focus;
    onChange(next);
  }
  function add(): void {
    const row = draftRow({ key: "", value: "" });
    change([...rows, row], `[data-row="${row.id}"] :is(input, textarea)`);
  }
  const moveUp = (row: DraftRow, index: number): void =>
    change(rows.toSpliced(index, 1).toSpliced(index - 1, 0, row), `[data-row="${row.id}"] button`);

  return (
    <fieldset class="rows" ref={element}>
      <legend>{legend}</legend>
      {rows.map((row, index) => {
        const name = `${noun} ${index + 1}`;
        const edit = (part: Partial<Row>): void => onChange(rows.with(index, { ...row, ...part }));
        return (
          <div class="row" key={row.id} data-row={row.id}>
            {hasNames && (
              <input
                aria-label={`${name} name`}
                placeholder="Name"
                spellcheck={false}
                value={row.key}
                onInput={(event) => edit({ key: event.currentTarget.value })}
              />
            )}
            <textarea
              aria-label={hasNames ? `${name} value` : name}
              placeholder={row.stored ? "Stored. Type to replace it" : "Empty"}
              spellcheck={false}
              rows={Math.min(row.value.split("\n").length, MAX_LINES)}
              value={row.value}
              onInput={(event) => edit({ value: event.currentTarget.value })}
            />
            {!hasNames && index > 0 && (
              <button
                type="button"
                class="quiet"
                aria-label={`Move ${name.toLowerCase()} up`}
                onClick={() => moveUp(row, index)}
              >
                ↑
              </button>
            )}
            <Button
              kind="quiet"
              label={`Remove ${name.toLowerCase()}`}
              onClick={() => change(rows.toSpliced(index, 1), ".actions button")}
            >
              ✕
            </Button>
          </div>
        );
      })}
      <small class={error ? "bad" : "muted"} role={error ? "alert" : undefined}>
        {error ?? children}
      </small>
      <div class="actions">
        <button type="button" onClick={add}>
          Add {noun.toLowerCase()}
        </button>
      </div>
    </fieldset>
  );
}

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { number, search } from "../text.js";
import { Button, Field, usePaging } from "./basics.js";

const PAGE_SIZE = 100;
/** The list gets a search box from this many items on. A shorter list is easy to scan. */
const SEARCH_FROM = 8;
const ARROWS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

interface PickerProps {
  /** What the items are, as in "Search skills". */
  noun: string;
  items: { name: string; description?: string }[];
  chosen: string[];
  onChange(names: string[], isChosen: boolean): void;
  /** Only one can be chosen, so there is no way to take all. */
  isSingle?: boolean;
}

/** A list to choose from, which may be long. It is one stop for Tab, and the arrow keys move within it. */
export function Picker({ noun, items, chosen, onChange, isSingle }: PickerProps): JSX.Element {
  const [query, setQuery] = useState("");
  /**
   * While "Show only the chosen" is on, the names that were chosen when it was turned on. Using this snapshot keeps an
   * item in view after it is unticked.
   */
  const [narrowedTo, setNarrowedTo] = useState<Set<string>>();
  const [current, setCurrent] = useState<string>();
  const isChosen = new Set(chosen);
  const matches = search(items, query).filter(({ name }) => narrowedTo?.has(name) ?? true);
  const { shown, more } = usePaging(matches, PAGE_SIZE);
  const tabStop = shown.find(({ name }) => name === current) ?? shown[0];
  const names = matches.map(({ name }) => name);
  const isLong = items.length >= SEARCH_FROM;

  function move(event: JSX.TargetedKeyboardEvent<HTMLInputElement>, index: number): void {
    const step = ARROWS[event.key];
    if (step === undefined) return;
    event.preventDefault();
    event.currentTarget.closest("ul")?.querySelectorAll("input")[index + step]?.focus();
  }
  return (
    <div class="stack">
      {isLong && <Field type="search" label={`Search ${noun}`} value={query} onInput={setQuery} />}
      {isLong && !isSingle && (
        <div class="actions">
          {names.length > 0 && (
            <>
              <Button onClick={() => onChange(names, true)}>Choose all {number(names.length)}</Button>
              <Button onClick={() => onChange(names, false)}>Choose none of them</Button>
            </>
          )}
          <Button
            isPressed={Boolean(narrowedTo)}
            onClick={() => setNarrowedTo(narrowedTo ? undefined : isChosen)}
          >
            Show only the chosen
          </Button>
        </div>
      )}
      <ul class="picker" aria-label={noun}>
        {shown.map((item, index) => (
          <li key={item.name}>
            <label>
              <input
                type="checkbox"
                aria-label={item.name}
                checked={isChosen.has(item.name)}
                tabIndex={item === tabStop ? 0 : -1}
                onFocus={() => setCurrent(item.name)}
                onKeyDown={(event) => move(event, index)}
                onChange={(event) => onChange([item.name], event.currentTarget.checked)}
              />
              <span>{item.name}</span>
              <span class="muted">{item.description}</span>
            </label>
          </li>
        ))}
        {matches.length === 0 && <li class="muted">Nothing matches.</li>}
      </ul>
      {more}
    </div>
  );
}

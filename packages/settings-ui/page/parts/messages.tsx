// What the page tells the user, each thing beside its cause.
import type { Diagnostic } from "@saddlery/contracts";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Button, Path, usePaging, useShortPaths } from "./basics.js";

const TONES = { error: "bad", warning: "warn", info: "" };
const LABELS = { error: "Error", warning: "Warning", info: "Note" };

export function Problem({ text }: { text?: string }): JSX.Element | null {
  const short = useShortPaths();
  if (!text) return null;
  return (
    <p class="note bad" role="alert">
      {short(text)}
    </p>
  );
}

export function Warning({ text }: { text: string }): JSX.Element {
  return <p class="note warn">{useShortPaths()(text)}</p>;
}

/** Lists diagnostics. Pass `withPaths={false}` on a card that already shows its file's path. */
export function Diagnostics({
  items = [],
  withPaths = true,
}: {
  items?: Diagnostic[];
  withPaths?: boolean;
}): JSX.Element {
  const short = useShortPaths();
  const { shown, more } = usePaging(items, 20);
  const notes = shown.map(({ severity, message, path, line }) => (
    <p key={`${path}:${line}:${message}`} class={`note ${TONES[severity]}`}>
      <strong>{LABELS[severity]}</strong>{" "}
      {withPaths && path && !message.includes(path) && <Path path={path} />}
      {line !== undefined && !message.includes(`line ${line}`) && ` (line ${line})`} {short(message)}
    </p>
  ));
  return (
    <>
      {notes}
      {more}
    </>
  );
}

/** What an action did, with any warnings. */
export interface Receipt {
  text: string;
  diagnostics?: Diagnostic[];
}

/**
 * Shows what an action did. It takes the focus, since the button that had it is often gone, unless the user has already
 * moved the focus elsewhere.
 */
export function ReceiptView({
  receipt,
  isGap,
  onDismiss,
}: {
  isGap?: boolean;
  receipt?: Receipt;
  onDismiss(): void;
}): JSX.Element | null {
  const element = useRef<HTMLDivElement>(null);
  const short = useShortPaths();
  useLayoutEffect(() => {
    const focused = document.activeElement;
    // A deleted item's card remains right after its receipt until the next state arrives, and may still have the focus.
    const isOnDeleted = isGap && element.current?.nextElementSibling?.contains(focused);
    if (focused === document.body || isOnDeleted) element.current?.focus();
  }, [receipt]);
  if (!receipt) return null;
  function dismiss(): void {
    element.current?.parentElement?.closest<HTMLElement>("[tabindex]")?.focus({ preventScroll: true });
    onDismiss();
  }
  return (
    <div class="stack receipt" role="status" tabIndex={-1} ref={element}>
      <div class="note good bar">
        <span>{short(receipt.text)}</span>
        <Button kind="quiet" onClick={dismiss}>
          Dismiss
        </Button>
      </div>
      <Diagnostics items={receipt.diagnostics} />
    </div>
  );
}

/** Leaves the receipt of a deletion in the place of the card that is gone. */
export function useGap(): {
  leave(index: number, receipt: Receipt): void;
  fill(cards: JSX.Element[]): JSX.Element[];
} {
  const [gap, setGap] = useState<{ index: number; receipt: Receipt }>();
  return {
    leave: (index, receipt) => setGap({ index, receipt }),
    fill(cards) {
      if (!gap) return cards;
      const view = <ReceiptView key={gap} isGap receipt={gap.receipt} onDismiss={() => setGap(undefined)} />;
      return cards.toSpliced(gap.index, 0, view);
    },
  };
}

import type { ComponentChildren, JSX } from "preact";
import { useView } from "./client.js";

export function Problem({ text }: { text?: string }): JSX.Element | null {
  return text ? (
    <p class="problem" role="alert">
      {text}
    </p>
  ) : null;
}

export function Empty({ title, children }: { title: string; children: ComponentChildren }): JSX.Element {
  return (
    <div class="empty">
      <strong>{title}</strong>
      <p>{children}</p>
    </div>
  );
}

/** Who chooses one dimension for a role. */
export function ModeSwitch({ dimension, label }: { dimension: string; label: string }): JSX.Element {
  const { view, error, act } = useView("overview");
  const mode = view?.modes[dimension];
  const hint =
    mode === "auto"
      ? "A model chooses for each role."
      : mode
        ? "You are asked for each role."
        : "Not set, so roles get all.";
  return (
    <fieldset class="mode">
      <legend>{label}</legend>
      {["Manual", "Auto"].map((name) => (
        <button
          key={name}
          type="button"
          aria-pressed={mode === name.toLowerCase()}
          onClick={() => act("mode", { dimension, mode: name.toLowerCase() })}
        >
          {name}
        </button>
      ))}
      <span class="muted">{error ?? hint}</span>
    </fieldset>
  );
}

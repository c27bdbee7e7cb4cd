import type { JSX } from "preact";
import { useView } from "./client.js";
import { Empty, Problem } from "./parts.js";

export function Context(): JSX.Element {
  const { view, error } = useView("context");
  if (!view) return error ? <Problem text={error} /> : <p class="muted">Waiting for the servers…</p>;
  const tokens = view.costs.map((cost) => cost.tokens);
  return (
    <>
      <section class="card">
        <h2>About {tokens.reduce((sum, next) => sum + next).toLocaleString("en")} tokens in every request</h2>
        {view.costs.map(({ name, tokens: cost }) => (
          <label class="cost" key={name}>
            <span>{name}</span>
            <progress value={cost} max={Math.max(1, ...tokens)} />
            <span>{cost.toLocaleString("en")}</span>
          </label>
        ))}
      </section>
      {view.sections.length === 0 && (
        <Empty title="No instructions yet">Write an AGENTS.md at the project's root.</Empty>
      )}
      {view.sections.map(({ layer, path, text }) => (
        <article class="card" key={text}>
          <h2>{layer}</h2>
          <pre class="muted">{path}</pre>
          <pre class="text">{text}</pre>
        </article>
      ))}
    </>
  );
}

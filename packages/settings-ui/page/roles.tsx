import type { Dimension } from "@saddlery/contracts";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useView } from "./client.js";
import { Empty, ModeSwitch, Problem } from "./parts.js";

const MAX_CHOICES = 40;

export function Roles(): JSX.Element {
  const [flow, setFlow] = useState("default");
  const [filter, setFilter] = useState("");
  const { view, error, act } = useView("roles", `flow=${encodeURIComponent(flow)}`);
  return (
    <>
      <ModeSwitch dimension="models" label="The model of a role" />
      <div class="bar">
        <label for="flow">Flow</label>
        <input id="flow" value={flow} onInput={(event) => setFlow(event.currentTarget.value)} />
        <input
          type="search"
          aria-label="Filter choices"
          placeholder="Filter choices"
          value={filter}
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
      </div>
      <p class="muted">A choice counts once its kind is set to Manual or Auto.</p>
      <Problem text={error} />
      {view?.roles.length === 0 && (
        <Empty title="No roles yet">
          Write one in .saddlery/agents/NAME.md. Its text becomes the role's prompt.
        </Empty>
      )}
      {view?.roles.map(({ name: role, description, selection, choices }) => (
        <article class="card" key={role} aria-label={role}>
          <h2>{role}</h2>
          <p>{description}</p>
          {(Object.keys(choices) as Dimension[])
            .filter((dimension) => choices[dimension].length > 0)
            .map((dimension) => {
              const chosen = selection[dimension] ?? [];
              const shown = choices[dimension]
                .filter((name) => name.includes(filter))
                .filter((name, index) => index < MAX_CHOICES || chosen.includes(name));
              const toggled = (name: string): string[] =>
                chosen.includes(name)
                  ? chosen.filter((other) => other !== name)
                  : dimension === "models"
                    ? [name]
                    : [...chosen, name];
              return (
                <fieldset class="choices" key={dimension}>
                  <legend>
                    {dimension}
                    {selection[dimension] ? "" : " (not chosen yet)"}
                  </legend>
                  {shown.map((name) => (
                    <button
                      type="button"
                      key={name}
                      aria-pressed={chosen.includes(name)}
                      onClick={() =>
                        act("roles/select", { flow, role, selection: { [dimension]: toggled(name) } })
                      }
                    >
                      {name}
                    </button>
                  ))}
                </fieldset>
              );
            })}
        </article>
      ))}
    </>
  );
}

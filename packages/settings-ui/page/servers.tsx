import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { ServerForm } from "../src/api.js";
import { useView } from "./client.js";
import { Empty, ModeSwitch, Problem } from "./parts.js";
import { ServerEditor } from "./server-form.js";

const POLL_MS = 400;

export function Servers(): JSX.Element {
  const { view, error, reload, act } = useView("servers");
  const [editing, setEditing] = useState<{ form?: ServerForm }>();
  const [outcome, setOutcome] = useState<string>();
  useEffect(() => {
    const timer = view?.servers.some(({ state }) => state === "starting")
      ? setTimeout(reload, POLL_MS)
      : undefined;
    return () => clearTimeout(timer);
  }, [view]);
  const finish = (message?: string): void => {
    setEditing(undefined);
    setOutcome(message);
    reload();
  };
  if (editing) return <ServerEditor initial={editing.form} onDone={finish} />;
  return (
    <>
      <div class="bar">
        <ModeSwitch dimension="mcpServers" label="Servers for a role" />
        <button type="button" class="primary" onClick={() => setEditing({})}>
          Add server
        </button>
      </div>
      <Problem text={error} />
      <p role="status" class="good">
        {outcome}
      </p>
      {view?.servers.length === 0 && (
        <Empty title="No servers yet">
          An MCP server gives the agent tools. Add one, and it is saved once it answers.
        </Empty>
      )}
      {view?.servers.map(({ form, state, details, tools, error: cause, revision }) => {
        const { name } = form;
        const toggle = state === "disabled" ? "enable" : "disable";
        return (
          <article class="card" key={name} aria-label={name}>
            <div class="bar">
              <h2>
                {name} <span class={`badge ${state}`}>{state}</span>
              </h2>
              <div class="actions">
                {state === "unapproved" && (
                  <button
                    type="button"
                    class="primary"
                    onClick={() => act("servers/approve", { name, revision })}
                  >
                    Approve
                  </button>
                )}
                <button type="button" onClick={() => setEditing({ form })}>
                  Edit
                </button>
                <button type="button" onClick={() => act(`servers/${toggle}`, { name })}>
                  {toggle === "enable" ? "Enable" : "Disable"}
                </button>
                <button
                  type="button"
                  onClick={() =>
                    confirm(`Delete ${name} and its secrets?`) && act("servers/remove", { name })
                  }
                >
                  Delete
                </button>
              </div>
            </div>
            <pre class="muted">{details.join("\n")}</pre>
            <Problem text={cause} />
            <ul class="chips">
              {tools.map((tool) => (
                <li key={tool}>{tool}</li>
              ))}
            </ul>
          </article>
        );
      })}
      {view?.notices.map(({ message }) => (
        <p class="notice" key={message}>
          {message}
        </p>
      ))}
    </>
  );
}

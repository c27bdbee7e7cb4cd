// Who chooses a role's model, skills and servers.
import type { Dimension } from "@saddlery/contracts";
import type { Mode } from "@saddlery/workspace";
import type { JSX } from "preact";
import type { Scope } from "../../src/api.js";
import { request } from "../client.js";
import { usePageState } from "../live.js";
import { useAction } from "../parts/action.js";
import { Button } from "../parts/basics.js";
import { confirmAction } from "../parts/confirm.js";
import { Diagnostics, Problem } from "../parts/messages.js";
import { listed } from "../text.js";

export const DIMENSIONS: Record<Dimension, string> = {
  models: "Model",
  skills: "Skills",
  servers: "Servers",
};

const MODES = [undefined, "manual", "auto"] as const;
const OWNERS = {
  user: "Your own settings",
  project: "This project's settings",
  host: "This program's options",
};

const nameOf = (mode: Mode | undefined): string =>
  mode ? { manual: "Manual", auto: "Auto" }[mode] : "Not set";

function meaningOf(mode: Mode | undefined): string {
  if (mode === "manual") return "You choose for each role.";
  return mode ? "A model chooses once for each role." : "A role gets what its file allows.";
}

function ModeRow({ dimension }: { dimension: Dimension }): JSX.Element {
  const { modes, scope, report } = usePageState();
  const { stored, effective, setBy } = modes[dimension];
  const action = useAction(`${stored} ${effective}`);

  /**
   * Asks for confirmation and names the affected roles, since turning a mode on or off changes what every role gets.
   */
  async function isWanted(mode: Mode | undefined): Promise<boolean> {
    const rolesThat = (haveChosen: boolean): string[] =>
      report.roles
        .filter(({ selection }) => Boolean(selection[dimension]) === haveChosen)
        .map(({ name }) => name);
    const affected = rolesThat(mode === undefined);
    if (dimension === "models" || Boolean(mode) === Boolean(effective) || affected.length === 0) return true;
    const until = mode === "auto" ? "a model has chosen, as their next session opens" : "you choose for them";
    const consequence = mode
      ? `These roles will have no ${dimension} until ${until}: ${listed(affected)}.`
      : `These roles will get all the ${dimension} that their files allow: ${listed(affected)}. What was chosen is kept for later.`;
    return confirmAction({
      title: `Set ${dimension} to ${nameOf(mode)}?`,
      consequences: [consequence],
      verb: "Set it",
    });
  }
  async function set(mode: Mode | undefined, where: Scope): Promise<void> {
    if (await isWanted(mode))
      await action.run(() => request("roles/mode", { dimension, mode, scope: where }));
  }

  return (
    <fieldset class="stack">
      <legend>{DIMENSIONS[dimension]}</legend>
      <div class="actions">
        <div class="segments">
          {MODES.map((mode) => (
            <Button
              key={nameOf(mode)}
              isPressed={mode === stored}
              isBusy={action.isBusy}
              onClick={() => set(mode, scope)}
            >
              {nameOf(mode)}
            </Button>
          ))}
        </div>
        <span class="muted">{meaningOf(effective)}</span>
      </div>
      {setBy && (
        <div class="note warn bar" role="status">
          <span>
            {OWNERS[setBy]} say {nameOf(effective)}, so that is in effect.
          </span>
          {setBy !== "host" && (
            <Button onClick={() => set(stored, setBy)}>
              Make that {nameOf(stored)}
              {setBy === "user" && ", for all projects"}
            </Button>
          )}
        </div>
      )}
      <Problem text={action.failure?.error} />
    </fieldset>
  );
}

export function Modes(): JSX.Element {
  const { diagnostics } = usePageState().report;
  const damage = diagnostics.filter(({ code }) => code === "store-damaged" || code === "store-too-new");
  return (
    <section class="card" aria-label="Modes">
      <h2>Who chooses for a role</h2>
      <Diagnostics items={damage} />
      {(Object.keys(DIMENSIONS) as Dimension[]).map((dimension) => (
        <ModeRow key={dimension} dimension={dimension} />
      ))}
    </section>
  );
}

// What one role has of models, skills or servers, and the choice of them.
import type { Dimension } from "@saddlery/contracts";
import { createQueue } from "@saddlery/contracts/internal";
import type { Report, RoleDimension } from "@saddlery/host";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Failure, SelectionChange } from "../../src/api.js";
import { applyChange } from "../../src/selection.js";
import { request } from "../client.js";
import { usePageState } from "../live.js";
import { Button } from "../parts/basics.js";
import { confirmAction } from "../parts/confirm.js";
import { useFocusKeeper } from "../parts/focus.js";
import { Problem } from "../parts/messages.js";
import { Picker } from "../parts/picker.js";
import { listed, number } from "../text.js";
import { DIMENSIONS } from "./modes.js";

type Change = Pick<SelectionChange, "add" | "remove" | "reset">;

interface DimensionProps extends Pick<SelectionChange, "flow" | "role" | "dimension"> {
  report: RoleDimension;
  /** What is saved. Undefined if nothing has been chosen yet. */
  selected: string[] | undefined;
  reload(): Promise<void>;
}

/** One request at a time, so that changes reach the server in the order of the clicks. */
const requests = createQueue();

/** Lists the known items of a dimension. `trouble` says why an item would be of no use to a role that has it. */
function knownOf(
  dimension: Dimension,
  { skills, servers }: Pick<Report, "skills" | "servers">,
): { name: string; description?: string; trouble?: string }[] {
  if (dimension === "models") return [];
  if (dimension === "servers")
    return servers.map(({ name, state, obstacle, error }) => ({
      name,
      trouble: obstacle || error ? state : undefined,
    }));
  return skills.map(({ name, description, obstacles }) => {
    return { name, description, trouble: obstacles.length > 0 ? "the model cannot use it" : undefined };
  });
}

function summaryOf(dimension: Dimension, { given, candidates }: RoleDimension): string {
  if (dimension === "models") return `It uses ${given[0] ?? "the model of its host"}.`;
  if (given.length === 0)
    return candidates.length > 0
      ? `It gets none of ${number(candidates.length)}.`
      : "There are none that it can have.";
  return `It gets ${number(given.length)}: ${listed(given)}.`;
}

export function DimensionView({
  flow,
  role,
  dimension,
  report,
  selected,
  reload,
}: DimensionProps): JSX.Element {
  const { mode, candidates, lost, isPending } = report;
  const { skills, servers } = usePageState().report;
  /** Changes that the report does not include yet. They are shown optimistically. */
  const [unsaved, setUnsaved] = useState<SelectionChange[]>([]);
  const [failure, setFailure] = useState<Failure>();
  const isSingle = dimension === "models";

  async function change(part: Change): Promise<void> {
    const body: SelectionChange = { flow, role, dimension, ...part };
    setUnsaved((changes) => [...changes, body]);
    setFailure(undefined);
    await requests.run(() => request("roles/select", body)).catch(setFailure);
    await reload();
    setUnsaved((changes) => changes.filter((other) => other !== body));
  }

  const chosen = unsaved.reduce(applyChange, selected ?? []);
  /** Every known item of this dimension, by name. */
  const known = new Map(knownOf(dimension, { skills, servers }).map((item) => [item.name, item]));
  const withTrouble = (name: string): string => {
    const trouble = known.get(name)?.trouble;
    return trouble ? `${name} (${trouble})` : name;
  };
  const whyLost = (name: string): string =>
    known.has(name) ? (known.get(name)?.trouble ?? "its file does not allow it") : "no longer there";
  async function clear(): Promise<void> {
    const consequences = [`${role} loses what was chosen: ${listed(chosen)}.`];
    const isWanted =
      chosen.length === 0 ||
      (await confirmAction({ title: "Clear the choice?", consequences, verb: "Clear" }));
    if (isWanted) await change({ reset: true });
  }
  const forgettable = lost.filter((name) => mode && selected?.includes(name));
  return (
    <section
      class="stack divided"
      aria-label={`${DIMENSIONS[dimension]} of ${role}`}
      tabIndex={-1}
      ref={useFocusKeeper()}
    >
      <div class="bar">
        <h3>{DIMENSIONS[dimension]}</h3>
        {mode && selected && (
          <Button kind="quiet" onClick={clear}>
            Clear the choice
          </Button>
        )}
      </div>
      <p role="status">
        {summaryOf(dimension, { ...report, given: report.given.map(withTrouble) })}{" "}
        {isPending && "Nobody has chosen yet."}
      </p>
      {lost.length > 0 && (
        <div class="note warn bar">
          <span>It has lost {listed(lost.map((name) => `${name} (${whyLost(name)})`))}.</span>
          {forgettable.length > 0 && <Button onClick={() => change({ remove: forgettable })}>Forget</Button>}
        </div>
      )}
      <Problem text={failure?.error} />
      {!mode && selected && (
        <p class="muted">A choice is saved, but does not count while the mode is Not set.</p>
      )}
      {mode && isSingle && candidates.length === 0 && (
        <p class="muted">List "models" in your settings to choose from them.</p>
      )}
      {mode && candidates.length > 0 && (
        <Picker
          noun={`the ${dimension} for ${role}`}
          items={candidates.map((name) => ({
            name,
            description: known.get(name)?.trouble ?? known.get(name)?.description,
          }))}
          {...{ chosen, isSingle }}
          onChange={(names, isChosen) => change(isChosen ? { add: names } : { remove: names })}
        />
      )}
    </section>
  );
}

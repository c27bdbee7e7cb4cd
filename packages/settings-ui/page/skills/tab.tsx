import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Installed } from "../../src/api.js";
import { InstallForm } from "../installs/installs.js";
import { usePageState, useResource } from "../live.js";
import { Button, Empty, Field, usePaging } from "../parts/basics.js";
import { Diagnostics, Problem, useGap } from "../parts/messages.js";
import { below, counted, groupBy, search } from "../text.js";
import { SkillCard } from "./card.js";
import { ImportForm } from "./import.js";
import { type SkillItem, skillItems } from "./items.js";

const PAGE_SIZE = 50;
/** Diagnostic codes that the skill cards already explain, and that are therefore not listed separately. */
const ON_CARDS = ["skill-shadowed", "skill-denied"];

export function SkillsTab(): JSX.Element {
  const state = usePageState();
  const installs = useResource<Installed[]>("installs");
  const [query, setQuery] = useState("");
  const [onlyTroubled, setOnlyTroubled] = useState(false);
  const gap = useGap();
  const items = useMemo(() => skillItems(state), [state]);
  const diagnostics = state.report.diagnostics.filter(({ code }) => !ON_CARDS.includes(code));
  const byPath = groupBy(diagnostics, ({ path }) => path ?? "");

  const diagnosticsOf = ({ path }: SkillItem): typeof diagnostics => (path && byPath.get(path)) || [];
  const isTroubled = (item: SkillItem): boolean =>
    !item.skill ||
    item.skill.obstacles.length > 0 ||
    diagnosticsOf(item).some(({ severity }) => severity !== "info");
  const troubled = items.filter(isTroubled);
  const { shown, more } = usePaging(search(onlyTroubled ? troubled : items, query), PAGE_SIZE);
  const cards = shown.map((item, index) => (
    <SkillCard
      key={`${item.name}\n${item.path}\n${item.reason}`}
      item={item}
      diagnostics={diagnosticsOf(item)}
      installed={installs.data?.find(({ kind, path }) => kind === "skill" && below(path, item.path ?? ""))}
      onDeleted={(receipt) => gap.leave(index, receipt)}
    />
  ));
  const paths = new Set(items.map(({ path }) => path));
  const unplaced = diagnostics.filter(
    ({ code, path }) => /^(skill|listing)/.test(code) && !(path && paths.has(path)),
  );
  return (
    <div class="stack" tabIndex={-1}>
      <section class="card" aria-label="Add skills">
        <InstallForm kind="skill" />
        <ImportForm />
      </section>
      <Problem text={installs.failure?.error} />
      <div class="inline">
        <Field
          type="search"
          label="Search skills"
          placeholder={counted(state.report.skills.length, "skill")}
          value={query}
          onInput={setQuery}
        />
        {(troubled.length > 0 || onlyTroubled) && (
          <Button isPressed={onlyTroubled} onClick={() => setOnlyTroubled(!onlyTroubled)}>
            {troubled.length} to look at
          </Button>
        )}
      </div>
      {gap.fill(cards)}
      {more}
      {items.length === 0 && (
        <Empty title="No skills yet">Install or import one above, or run: saddlery skills new NAME</Empty>
      )}
      {items.length > 0 && shown.length === 0 && <Empty title="No skill matches">Try fewer words.</Empty>}
      <Diagnostics items={unplaced} />
    </div>
  );
}

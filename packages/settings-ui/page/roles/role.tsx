import type { Diagnostic, Dimension } from "@saddlery/contracts";
import type { Report, ReportedRole } from "@saddlery/host";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Outcome } from "../../src/api.js";
import { request, withQuery } from "../client.js";
import { useResource } from "../live.js";
import { useAction } from "../parts/action.js";
import { Button, Path } from "../parts/basics.js";
import { useFocusKeeper } from "../parts/focus.js";
import { Diagnostics, Problem } from "../parts/messages.js";
import { hrefOf, type Place } from "../place.js";
import { counted } from "../text.js";
import { DimensionView } from "./dimension.js";
import { DIMENSIONS } from "./modes.js";

/** Shows one role, using the report for a session in that role. */
export function RoleView({ role, place }: { role: ReportedRole; place: Place }): JSX.Element {
  const { name, description, path } = role;
  const { flow = "default" } = place;
  const { data: report, failure, reload } = useResource<Report>(withQuery("report", { role: name, flow }));
  const action = useAction();
  const [warnings, setWarnings] = useState<Diagnostic[]>();
  const dimensions = Object.keys(DIMENSIONS) as Dimension[];
  const has = report?.role;
  const selection = report?.roles.find((item) => item.name === name)?.selection;
  const waitsForModel = dimensions.some(
    (dimension) => has?.[dimension].mode === "auto" && has[dimension].isPending,
  );

  const choose = (): unknown =>
    action.run(async (id) => {
      setWarnings(undefined);
      const { diagnostics } = await request<Outcome>("roles/choose", { id, role: name, flow });
      setWarnings(diagnostics);
      await reload();
    });
  return (
    <article class="card" aria-label={name} tabIndex={-1} ref={useFocusKeeper()}>
      <div class="bar">
        <h2>{name}</h2>
        {report && (
          <a href={hrefOf({ ...place, tab: "Context", role: name })}>
            {counted(report.tokens.total, "token")} in each request
          </a>
        )}
      </div>
      <p class="description">{description}</p>
      <p class="muted">{path && <Path path={path} />}</p>
      <Problem text={failure?.error ?? report?.failure?.message} />
      <Diagnostics
        items={report?.diagnostics.filter((item) => path && item.path === path)}
        withPaths={false}
      />
      {waitsForModel && (
        <>
          <div class="note bar">
            <span>A model chooses for it when its first session opens.</span>
            <div class="actions">
              <Button isBusy={action.isBusy} onClick={choose}>
                {action.isBusy ? "Choosing…" : "Let it choose now"}
              </Button>
              {action.isBusy && <Button onClick={action.cancel}>Cancel</Button>}
            </div>
          </div>
          <Problem text={action.failure?.error} />
          <Diagnostics items={warnings} />
        </>
      )}
      {has &&
        dimensions.map((dimension) => (
          <DimensionView
            key={dimension}
            {...{ flow, role: name, dimension, reload }}
            report={has[dimension]}
            selected={selection?.[dimension]}
          />
        ))}
    </article>
  );
}

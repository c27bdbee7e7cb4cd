// A server's tools, each with its schema and a way to try it.
import type { JsonSchema } from "@saddlery/contracts";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { ToolTrial, ToolView } from "../../src/api.js";
import { request, withQuery } from "../client.js";
import { useResource } from "../live.js";
import { useAction } from "../parts/action.js";
import { Button, Disclosure, Field, LongText, usePaging } from "../parts/basics.js";
import { useFocusKeeper } from "../parts/focus.js";
import { Problem, Warning } from "../parts/messages.js";
import { search } from "../text.js";

const PAGE_SIZE = 20;
const BLANK_VALUES: Record<string, unknown> = {
  number: 0,
  integer: 0,
  boolean: false,
  array: [],
  object: {},
};

/** An input with each required field, to be filled in. */
function skeletonOf({ required, properties }: JsonSchema): string {
  const fields = (properties ?? {}) as Record<string, JsonSchema | undefined>;
  const names: string[] = Array.isArray(required) ? required : [];
  const entries = names.map((name) => [
    name,
    fields[name]?.default ?? BLANK_VALUES[String(fields[name]?.type)] ?? "",
  ]);
  return JSON.stringify(Object.fromEntries(entries), null, 2);
}

function TrialView({ trial, allow }: { trial: ToolTrial; allow(): void }): JSX.Element {
  if ("text" in trial)
    return (
      <>
        <strong class={trial.isError ? "bad" : "good"}>{trial.isError ? "It failed" : "It answered"}</strong>
        <LongText text={trial.text} />
      </>
    );
  const { decision, reason } = trial.verdict;
  if (decision === "deny") return <Problem text={`Not run: ${reason}.`} />;
  return (
    <>
      <Warning text={`An agent would have to ask you first: ${reason}.`} />
      <div class="actions">
        <Button onClick={allow}>Allow once</Button>
      </div>
    </>
  );
}

function TryTool({ server, tool }: { server: string; tool: ToolView }): JSX.Element {
  const [input, setInput] = useState(() => skeletonOf(tool.inputSchema));
  const [trial, setTrial] = useState<ToolTrial>();
  const action = useAction(input);
  const run = (approved: boolean): unknown =>
    action.run(async (id) => {
      setTrial(undefined);
      setTrial(
        await request<ToolTrial>("tools/try", {
          id,
          server,
          name: tool.name,
          input: JSON.parse(input),
          approved,
        }),
      );
    });
  function edit(text: string): void {
    setInput(text);
    // Clear the policy's verdict, since it was about the previous input.
    if (trial && "verdict" in trial) setTrial(undefined);
  }
  return (
    <div class="stack inset" tabIndex={-1} ref={useFocusKeeper<HTMLDivElement>()}>
      <p class="description">{tool.description}</p>
      <strong>Schema</strong>
      <LongText text={JSON.stringify(tool.inputSchema, null, 2)} />
      <Field
        label={`Input for ${tool.title}`}
        rows={4}
        value={input}
        onInput={edit}
        hint="As JSON. The call is real."
        error={action.failure?.error}
      />
      <div class="actions">
        <Button isBusy={action.isBusy} onClick={() => run(false)}>
          {action.isBusy ? "Running…" : "Run"}
        </Button>
        {action.isBusy && <Button onClick={action.cancel}>Cancel</Button>}
      </div>
      <div class="stack" role="status">
        {trial && <TrialView trial={trial} allow={() => run(true)} />}
      </div>
    </div>
  );
}

export function Tools({ server }: { server: string }): JSX.Element {
  const { data: tools = [], failure } = useResource<ToolView[]>(withQuery("tools", { server }));
  const [query, setQuery] = useState("");
  const { shown, more } = usePaging(search(tools, query), PAGE_SIZE);
  return (
    <>
      <Problem text={failure?.error} />
      {tools.length > PAGE_SIZE && (
        <Field type="search" label={`Search the tools of ${server}`} value={query} onInput={setQuery} />
      )}
      {shown.map((tool) => (
        <Disclosure key={tool.name} summary={<code>{tool.title}</code>}>
          <TryTool server={server} tool={tool} />
        </Disclosure>
      ))}
      {more}
    </>
  );
}

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { NewServer, Outcome, PastedServer } from "../../src/api.js";
import { request } from "../client.js";
import { usePageState } from "../live.js";
import { useAction } from "../parts/action.js";
import { Button, Field, Select } from "../parts/basics.js";
import { type Receipt, Warning } from "../parts/messages.js";
import { BLANK, changesOf, draftOf, fieldsOf } from "./draft.js";
import { DraftFields, receiptOf, ServerForm } from "./form.js";

function Paste({ onRead }: { onRead(server: PastedServer): void }): JSX.Element {
  const [text, setText] = useState("");
  const [found, setFound] = useState<PastedServer[]>([]);
  const action = useAction(text);
  async function read(): Promise<void> {
    const servers = await request<PastedServer[]>("servers/paste", { text });
    setFound(servers);
    if (servers.length === 1) onRead(servers[0] as PastedServer);
  }
  return (
    <div class="stack inset">
      <Field
        label="Paste a command line, an address or JSON"
        placeholder="npx -y @modelcontextprotocol/server-memory"
        rows={2}
        value={text}
        onInput={setText}
        error={action.failure?.error}
      />
      <div class="actions">
        <Button isBusy={action.isBusy} onClick={() => action.run(read)}>
          Fill in the form
        </Button>
        {found.length > 1 && <span role="status">It has {found.length} servers. Take one:</span>}
        {found.length > 1 &&
          found.map((server) => (
            <Button key={server.name} onClick={() => onRead(server)}>
              {server.name}
            </Button>
          ))}
      </div>
    </div>
  );
}

/** The form for a new server. `onClose` is called without a receipt if the user cancels. */
export function AddServer({ onClose }: { onClose(receipt?: Receipt): void }): JSX.Element {
  const { destinations } = usePageState();
  const [name, setName] = useState("");
  const [draft, setDraft] = useState(() => draftOf(BLANK));
  const [pasted, setPasted] = useState<PastedServer>();
  const [destination, setDestination] = useState(0);
  /** The options of the last save attempt. The buttons offered after a failure retry it with one option changed. */
  const [attempt, setAttempt] = useState({ connect: true, replace: false });
  const action = useAction(`${destination} ${name}`);

  async function save(connect: boolean, replace = false): Promise<void> {
    setAttempt({ connect, replace });
    const { client = "", scope = "project" } = destinations[destination] ?? {};
    const server = { name: name.trim(), client, scope, fields: fieldsOf(draft), extra: pasted?.extra };
    const failure = await action.run(async (id) => {
      const outcome = await request<Outcome>("servers/add", {
        ...server,
        id,
        connect,
        replace,
      } satisfies NewServer);
      onClose(receiptOf(server.name, outcome));
    });
    if (failure?.code === "cancelled") onClose();
  }
  function fillIn(server: PastedServer): void {
    setPasted(server);
    setDraft(draftOf(server.fields));
    if (server.name) setName(server.name);
    const wanted = destinations.findIndex(({ scope }) => scope === server.scope);
    if (wanted >= 0) setDestination(wanted);
  }

  const { failure } = action;
  const extraKeys = Object.keys(pasted?.extra ?? {});
  return (
    <ServerForm
      {...{ title: "Add a server", action, mayConnect: true, save, onCancel: () => onClose() }}
      isDirty={name !== "" || Object.keys(changesOf(BLANK, fieldsOf(draft))).length > 0}
      remedy={
        failure?.code === "login-required" && (
          <div class="actions">
            <Button onClick={() => save(false, attempt.replace)}>Save it, to log in from its card</Button>
          </div>
        )
      }
    >
      <Paste onRead={fillIn} />
      {pasted?.losses.map((loss) => (
        <Warning key={loss} text={`Left out of what you pasted: ${loss}.`} />
      ))}
      {extraKeys.length > 0 && <p class="note">Also saved from what you pasted: {extraKeys.join(", ")}.</p>}
      <Field
        label="Name"
        value={name}
        onInput={setName}
        hint={`Its tools are called mcp__${name || "name"}__tool.`}
        error={failure?.field === "name" ? failure.error : undefined}
      />
      {failure?.code === "server-exists" && (
        <div class="actions">
          <Button kind="danger" onClick={() => save(attempt.connect, true)}>
            Replace it, and its secrets
          </Button>
        </div>
      )}
      <Select
        label="Save in"
        value={String(destination)}
        onChange={(index) => setDestination(Number(index))}
        options={destinations.map(({ owner, scope }, index) => ({
          value: String(index),
          text: `${owner}, for ${scope === "project" ? "this project" : "all your projects"}`,
        }))}
      />
      <DraftFields draft={draft} onChange={setDraft} action={action} />
    </ServerForm>
  );
}

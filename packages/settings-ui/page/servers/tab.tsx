import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { ServerControls } from "../../src/api.js";
import { usePageState } from "../live.js";
import { Button, Empty } from "../parts/basics.js";
import { Diagnostics, type Receipt, ReceiptView, useGap } from "../parts/messages.js";
import { AddServer } from "./add.js";
import { ServerCard } from "./card.js";
import { EditServer } from "./edit.js";

/** The codes of diagnostics about servers and their config files. */
const ABOUT_SERVERS = /^(config|server|variable|secret|tool)s?-/;
/** Diagnostic codes that the server cards already display, and that are therefore not listed separately. */
const ON_CARDS = ["server-failed", "server-shadowed", "server-gated"];

export function ServersTab(): JSX.Element {
  const { report, servers, destinations } = usePageState();
  const element = useRef<HTMLDivElement>(null);
  const [isAdding, setAdding] = useState(false);
  /**
   * The servers being edited, as they were when their forms opened. A form stays open even if its server is deleted
   * elsewhere.
   */
  const [editing, setEditing] = useState<ServerControls[]>([]);
  const [saved, setSaved] = useState<{ name?: string; receipt: Receipt }>();
  const gap = useGap();

  /** Where the focus goes back to when a form is cancelled: a server's card, or with "" the button that adds one. */
  const returnTo = useRef<string>();
  useLayoutEffect(() => {
    const name = returnTo.current;
    const selector = name ? `article[aria-label="${CSS.escape(name)}"]` : "button";
    if (name !== undefined) element.current?.querySelector<HTMLElement>(selector)?.focus();
    returnTo.current = undefined;
  });
  function closeEditor(name: string, receipt?: Receipt): void {
    setEditing((open) => open.filter((server) => server.name !== name));
    setSaved(receipt && { name, receipt });
    if (!receipt) returnTo.current = name;
  }
  function closeAdder(receipt?: Receipt): void {
    setAdding(false);
    setSaved(receipt && { receipt });
    if (!receipt) returnTo.current = "";
  }
  const dismiss = (): void => setSaved(undefined);

  const names = [...new Set([...report.servers, ...editing].map(({ name }) => name))];
  const cards = names.flatMap((name, index) => {
    const opened = editing.find((server) => server.name === name);
    if (opened)
      return <EditServer key={name} opened={opened} onClose={(receipt) => closeEditor(name, receipt)} />;
    const server = report.servers.find((item) => item.name === name);
    const controls = servers.find((item) => item.name === name);
    if (!server || !controls) return [];
    return (
      <ServerCard
        key={name}
        {...{ server, controls }}
        receipt={saved?.name === name ? saved.receipt : undefined}
        onDismiss={dismiss}
        onEdit={() => setEditing([...editing, controls])}
        onDeleted={(receipt) => gap.leave(index, receipt)}
      />
    );
  });
  const notices = report.diagnostics.filter(
    ({ code }) => ABOUT_SERVERS.test(code) && !ON_CARDS.includes(code),
  );
  return (
    <div class="stack" tabIndex={-1} ref={element}>
      {isAdding ? (
        <AddServer onClose={closeAdder} />
      ) : (
        <div class="bar">
          <p class="muted">MCP servers give an agent its tools.</p>
          {destinations.length > 0 && (
            <Button kind="primary" onClick={() => setAdding(true)}>
              Add server
            </Button>
          )}
        </div>
      )}
      <ReceiptView receipt={saved?.name === undefined ? saved?.receipt : undefined} onDismiss={dismiss} />
      <Diagnostics items={notices.filter(({ severity }) => severity === "error")} />
      {gap.fill(cards)}
      {names.length === 0 && !isAdding && (
        <Empty title="No servers yet">
          Add one, or paste the command from its README. Those in .mcp.json and other clients' files appear
          here too.
        </Empty>
      )}
      <Diagnostics items={notices.filter(({ severity }) => severity !== "error")} />
    </div>
  );
}

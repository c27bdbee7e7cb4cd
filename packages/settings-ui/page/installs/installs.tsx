// Installs from a source, and removes what was installed.
import type { InstallKind } from "@saddlery/installer";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Failure, Installed, Outcome } from "../../src/api.js";
import { request } from "../client.js";
import { usePageState } from "../live.js";
import { Button, Field, Path } from "../parts/basics.js";
import { confirmAction } from "../parts/confirm.js";
import { useFocusKeeper } from "../parts/focus.js";
import { useInstall } from "./dialog.js";

const HINTS = {
  skill: "owner/repo, a git address, a folder, npm:package, or a site with an index.",
  plugin: "owner/repo, a git address or a folder, with a plugin or a marketplace.",
};

export function InstallForm({ kind }: { kind: InstallKind }): JSX.Element {
  const { scope } = usePageState();
  const [source, setSource] = useState("");
  const install = useInstall(source);
  function submit(event: Event): void {
    event.preventDefault();
    if (!install.isActive) install.start({ kind, scope, source });
  }
  return (
    <div class="stack" tabIndex={-1} ref={useFocusKeeper<HTMLDivElement>()}>
      <form class="inline" onSubmit={submit}>
        <Field label={`Install ${kind}s from`} value={source} onInput={setSource} hint={HINTS[kind]} />
        <Button isBusy={install.isActive}>Fetch</Button>
      </form>
      {install.view}
    </div>
  );
}

export function InstalledFrom({ installed: { source, state } }: { installed: Installed }): JSX.Element {
  return (
    <p class="muted">
      Installed from <Path path={source} />
      {state === "edited" && ", and edited here since"}
    </p>
  );
}

/** Removes an installed item, asking again if that would lose local edits. Returns undefined if the user declines. */
export async function uninstall({ kind, name, scope }: Installed): Promise<Outcome | undefined> {
  try {
    return await request<Outcome>("installs/remove", { kind, name, scope });
  } catch (failure) {
    if ((failure as Failure).code !== "local-edits") throw failure;
    const consequences = ["It has been edited here, and those edits are lost with it."];
    const isWanted = await confirmAction({
      title: `Delete your edits to ${name}?`,
      consequences,
      verb: "Delete",
    });
    return isWanted ? request<Outcome>("installs/remove", { kind, name, scope, force: true }) : undefined;
  }
}

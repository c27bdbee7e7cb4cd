import { SaddleryError } from "@saddlery/contracts";
import type { ConfigFormat } from "../format.js";
import { claudeCode, claudeDesktop } from "./claude.js";
import { codex } from "./codex.js";
import { cursor, vscode } from "./editors.js";
import { gemini } from "./gemini.js";
import { opencode } from "./opencode.js";
import { seshat } from "./seshat.js";
import { aSociety, saddlery } from "./stores.js";

/** The clients whose files are known, in the order in which `loadServers` prefers them. */
export const clientNames = [
  "saddlery",
  "claude-code",
  "cursor",
  "vscode",
  "codex",
  "opencode",
  "gemini",
  "seshat",
  "a-society",
  "claude-desktop",
] as const;

/** A client whose files are known. */
export type ClientName = (typeof clientNames)[number];

const FORMATS: ConfigFormat[] = [
  saddlery,
  claudeCode,
  cursor,
  vscode,
  codex,
  opencode,
  gemini,
  seshat,
  aSociety,
  claudeDesktop,
];

/** The format of a client, by its name. A format of your own passes through. */
export function formatOf(client: ClientName | ConfigFormat = "claude-code"): ConfigFormat {
  const format = typeof client === "string" ? FORMATS.find(({ name }) => name === client) : client;
  if (!format)
    throw new SaddleryError(
      "client-unknown",
      `There is no client "${client}". Choose one of: ${clientNames.join(", ")}.`,
    );
  return format;
}

import type { ClientProfile } from "./profile.js";
import { aSociety } from "./profiles/a-society.js";
import { a3s } from "./profiles/a3s.js";
import { amp } from "./profiles/amp.js";
import { antigravity } from "./profiles/antigravity.js";
import { claudeCode } from "./profiles/claude-code.js";
import { claudeDesktop } from "./profiles/claude-desktop.js";
import { cline } from "./profiles/cline.js";
import { codex } from "./profiles/codex.js";
import { copilotCli } from "./profiles/copilot-cli.js";
import { cursor } from "./profiles/cursor.js";
import { gemini } from "./profiles/gemini.js";
import { kilo } from "./profiles/kilo.js";
import { kiro } from "./profiles/kiro.js";
import { mew } from "./profiles/mew.js";
import { opencode } from "./profiles/opencode.js";
import { qwen } from "./profiles/qwen.js";
import { saddlery } from "./profiles/saddlery.js";
import { seepient } from "./profiles/seepient.js";
import { seshat } from "./profiles/seshat.js";
import { vscode } from "./profiles/vscode.js";
import { windsurf } from "./profiles/windsurf.js";
import { zed } from "./profiles/zed.js";

/** The profiles of all clients that Saddlery knows. Later releases may add more. */
export const clientProfiles: readonly ClientProfile[] = [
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
  seepient,
  mew,
  a3s,
  copilotCli,
  antigravity,
  windsurf,
  zed,
  cline,
  kilo,
  kiro,
  amp,
  qwen,
];

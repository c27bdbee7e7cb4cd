import { SaddleryError } from "@saddlery/contracts";

/** Names of files and folders that hold credentials, at any depth. */
const PRIVATE_NAME =
  /^(\.git|\.ssh|\.aws|\.gnupg|\.envrc|\.env(?!\.(example|sample|template)$)(\..*)?|\.(npm|pypi|net)rc|\.git-credentials|\.?credentials\.json|secrets\.json|\.mcp\.json|\.claude\.json|settings\.local\.json|id_(rsa|ecdsa|ed25519)|(?!(example|sample|template)\.).+\.env|.*key\.pem|.+\.(p12|pfx))$/is;
/**
 * Other tools' configuration, private at the top level since a skill's folder can be a project's root. Deeper down,
 * these names are ordinary assets of the skill.
 */
const PRIVATE_AT_TOP =
  /^(\.(saddlery|a-society|a3s|claude|codex|config|cursor|gemini|mew|opencode|seshat|vscode)|opencode\.jsonc?)$/i;

/**
 * The plain form of a path that someone asks for in a skill's folder: relative, with `/`, and without `.` or
 * `..`. Throws `path-outside` if it leaves the folder, and `file-private` for the likes of `.env` and `.git`.
 */
export function skillFilePath(path: string): string {
  const names: string[] = [];
  let isOutside = /^([\\/]|[A-Za-z]:|~([\\/]|$))|\0/.test(path);
  for (const name of path.split(/[\\/]/)) {
    if (name === ".." && names.length === 0) isOutside = true;
    else if (name === "..") names.pop();
    else if (name !== "" && name !== ".") names.push(name);
  }
  if (isOutside)
    throw new SaddleryError(
      "path-outside",
      `"${path}" is outside the skill's folder. Give a path that the skill lists.`,
    );
  // Windows opens `.env` for `.env ` and for `.env:stream` too.
  const opened = names.map((name) => name.split(":", 1)[0]?.trimEnd() ?? "");
  if (opened.some((name) => PRIVATE_NAME.test(name)) || PRIVATE_AT_TOP.test(opened[0] ?? ""))
    throw new SaddleryError(
      "file-private",
      `"${path}" may hold secrets, so it does not count as a file of the skill.`,
    );
  return names.join("/");
}

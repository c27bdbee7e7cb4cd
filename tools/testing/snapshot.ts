import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";

/** Everything below a folder: a file's text, a link's target, and for a folder, nothing. Links are not followed. */
export function snapshot(root: string, below = ""): Record<string, string> {
  const found: Record<string, string> = {};
  for (const entry of readdirSync(join(root, below), { withFileTypes: true })) {
    const name = below + entry.name;
    if (entry.isDirectory()) Object.assign(found, { [`${name}/`]: "" }, snapshot(root, `${name}/`));
    else if (entry.isSymbolicLink()) found[name] = `-> ${readlinkSync(join(root, name))}`;
    else found[name] = readFileSync(join(root, name), "utf8");
  }
  return found;
}

// Reads the routes of the settings page's server, and compares them with released ones.
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { mock } from "node:test";
import { Hono } from "hono";

/** The routes that `createSettingsPage` defines. It keeps its app private, so that is taken as it mounts the API. */
export async function currentRoutes(): Promise<string[]> {
  const { createSettingsPage } = await import("../../packages/settings-ui/src/index.js");
  const folder = mkdtempSync(join(tmpdir(), "saddlery-routes-"));
  // `route` belongs to the base class, of which `basePath` makes an instance.
  const mount = mock.method(Object.getPrototypeOf(Hono.prototype) as Hono, "route");
  try {
    // This ends the search for a project, which would go on to the folders above.
    mkdirSync(join(folder, ".git"));
    const page = await createSettingsPage({ workspace: { cwd: folder, home: folder, env: {} } });
    await page.close();
    const outermost = mount.mock.calls.at(-1)?.this as Hono | undefined;
    if (!outermost) throw new Error("The settings page no longer mounts its API with route().");
    return routesOf(outermost);
  } finally {
    mount.mock.restore();
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Each as a method and a path, such as `POST /api/mode`. Middleware, whose path ends in `*`, is left out. */
export function routesOf({ routes }: Pick<Hono, "routes">): string[] {
  const all = routes
    .filter(({ path }) => !path.endsWith("*"))
    .flatMap(({ method, path }) => spellOut(path).map((spelled) => `${method} ${spelled}`));
  return [...new Set(all)].sort();
}

/** Turns `/:action{enable|disable}` into a path for each word, so that each can be missed by itself. */
function spellOut(path: string): string[] {
  const [choice, words] = /:\w+\{([\w|-]+)\}/.exec(path) ?? [];
  if (!choice || !words) return [path];
  return words.split("|").flatMap((word) => spellOut(path.replace(choice, word)));
}

/** One line for each released route that is gone. A client never sees the name of a path's parameter. */
export function routeBreaks(released: string[], today: string[]): string[] {
  const unnamed = (route: string): string => route.replace(/:\w+/g, ":");
  const available = new Set(today.map(unnamed));
  return released
    .filter((route) => !available.has(unnamed(route)))
    .map((route) => `The settings page's route ${route} is gone`);
}

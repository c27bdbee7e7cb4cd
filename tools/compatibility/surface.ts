import { join } from "node:path";
import { entryPoints, repositoryRoot } from "../packages.js";
import { type Commands, commandBreaks, currentCommands } from "./commands.js";
import { declarationBreaks } from "./compare-exports.js";
import type { Declarations } from "./declaration-program.js";
import { currentRoutes, routeBreaks } from "./routes.js";

/** All that a program can be written against. */
export interface Surface {
  declarations: Declarations;
  /** The `@types` packages that the declarations use without an import. */
  globals: string[];
  commands: Commands;
  routes: string[];
}

/** The surface of this checkout, which has to be built. */
export async function currentSurface(): Promise<Surface> {
  const entries = entryPoints().map(({ specifier, declaration }) => [`@saddlery/${specifier}`, declaration]);
  return {
    declarations: { folder: join(repositoryRoot, "packages"), entries: Object.fromEntries(entries) },
    globals: ["node"],
    commands: await currentCommands(),
    routes: await currentRoutes(),
  };
}

/** One line for each change that breaks a program written against `released`. */
export function surfaceBreaks(released: Surface, today: Surface): string[] {
  const globals = [...new Set([...released.globals, ...today.globals])];
  return [
    ...declarationBreaks(released.declarations, today.declarations, globals),
    ...commandBreaks(released.commands, today.commands),
    ...routeBreaks(released.routes, today.routes),
  ];
}

import { join } from "node:path";

/** The script that build-programs.ts has made of a program, such as `pool-host`. */
export function bundledProgram(name: string): string {
  const folder = process.env.TEST_PROGRAMS;
  if (!folder) throw new Error(`"${name}" is bundled only for the tests of the root's vitest.config.ts.`);
  return join(folder, `${name}.js`);
}

// npm runs this for a git install, which needs the bundle, and after an install in a checkout, which does not.
import { execSync } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";

const { INIT_CWD = ".", npm_command: command = "" } = process.env;
const isOwnInstall =
  realpathSync(INIT_CWD) === realpathSync(".") && /^(ci|install|uninstall|update)$/.test(command);

if (!isOwnInstall) {
  // A global install does not bring the development dependencies.
  if (!existsSync("node_modules/tsup"))
    execSync("npm ci --global=false --include=dev --ignore-scripts", { stdio: "inherit" });
  (await import("./build-page.mjs")).default();
  (await import("./build-engine.mjs")).default();
  execSync("node --import tsx tools/bundle.ts", { stdio: "inherit" });
}

// Records the built packages' public surface under the root's version, for `check:api` to hold later code to.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { recordRelease, releasesFolder } from "./compatibility/releases.js";
import { currentSurface } from "./compatibility/surface.js";
import { repositoryRoot } from "./packages.js";

const manifest: { version: string } = JSON.parse(readFileSync(join(repositoryRoot, "package.json"), "utf8"));
recordRelease(releasesFolder, manifest.version, await currentSurface());
console.log(`Recorded release ${manifest.version}. Commit tools/released/${manifest.version}.`);

import { deepEqual } from "node:assert/strict";
import manifest from "../package.json" with { type: "json" };
import { importFaults } from "./import-rules.js";
import { listPackages, thirdPartyDependencies } from "./packages.js";

deepEqual(
  manifest.dependencies,
  thirdPartyDependencies(),
  "For git installs, the root must have exactly the packages' dependencies.",
);

const packages = listPackages();
const faults = packages.flatMap(importFaults);
console.log(faults.join("\n") || `Imports point one way in all ${packages.length} packages.`);
process.exitCode = faults.length > 0 ? 1 : 0;

import { importFaults } from "./import-rules.js";
import { listPackages } from "./packages.js";

const packages = listPackages();
const faults = packages.flatMap(importFaults);
console.log(faults.join("\n") || `Imports point one way in all ${packages.length} packages.`);
process.exitCode = faults.length > 0 ? 1 : 0;

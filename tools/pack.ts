// npm run pack -- NAME...
import { join } from "node:path";
import { repositoryRoot } from "./packages.js";
import { pack, withDependencies } from "./tarballs.js";

if (process.argv.length < 3) throw new Error("Name a package, as in: npm run pack -- agents-md");
const tarballs = pack(withDependencies(process.argv.slice(2)), join(repositoryRoot, "tarballs"));
console.log(
  `\nIn your project, run:\n\nnpm install ${[...tarballs.values()].map((path) => JSON.stringify(path)).join(" ")}`,
);

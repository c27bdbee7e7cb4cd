import { expect, test } from "vitest";
import { tree } from "#testing";
import { importFaults } from "./import-rules.js";
import { listPackages } from "./packages.js";

test("names each kind of forbidden import and lets indirect ones through", () => {
  const root = tree({
    "packages/skills-session/package.json": '{"dependencies":{"@saddlery/contracts":"*"}}',
    "packages/skills-session/src/a.ts": `import "@saddlery/contracts/tokens"; import "node:fs";
      import "left-pad"; import "../../host/src/index.js"; await import("@saddlery/host");`,
  });
  expect(listPackages(root).flatMap(importFaults)).toEqual([
    'skills-session/src/a.ts: "node:fs" gives file access',
    'skills-session/src/a.ts: "left-pad" is not a declared dependency',
    'skills-session/src/a.ts: "../../host/src/index.js" leaves its package',
    'skills-session/src/a.ts: "@saddlery/host" points the wrong way',
  ]);
});

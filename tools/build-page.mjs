// Bundles the settings page into a module of two strings, so that it ships inside any bundle.
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const folder = fileURLToPath(new URL("../packages/settings-ui/", import.meta.url));

/** Also vitest's global set-up. @returns {void} */
export default function buildPage() {
  const [script, style] = ["main.tsx", "style.css"].map((entry) => {
    const { outputFiles } = buildSync({
      entryPoints: [`${folder}page/${entry}`],
      bundle: true,
      minify: true,
      write: false,
      format: "esm",
    });
    return JSON.stringify(outputFiles[0]?.text);
  });
  writeFileSync(
    `${folder}src/page-assets.js`,
    `export const script = ${script};\nexport const style = ${style};\n`,
  );
}

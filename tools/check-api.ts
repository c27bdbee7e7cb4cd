// Compares the built packages' public API with each release, and then with docs/api-report.txt.
// `npm run check:api -- --write` accepts a change to the report, but never a break of a release.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { releaseBreaks, releasesFolder } from "./compatibility/releases.js";
import { currentSurface } from "./compatibility/surface.js";
import { entryPoints, repositoryRoot } from "./packages.js";

const breaks = releaseBreaks(releasesFolder, await currentSurface());
if (breaks.length > 0) {
  console.log(`${breaks.join("\n")}\nRestore what was released. --write cannot accept a break.`);
  process.exit(1);
}

const REPORT = join(repositoryRoot, "docs", "api-report.txt");
const entries = entryPoints().map(({ specifier, declaration }) => ({ specifier, file: declaration }));
const program = ts.createProgram(
  entries.map(({ file }) => file),
  { module: ts.ModuleKind.NodeNext },
);
const checker = program.getTypeChecker();
const printer = ts.createPrinter({ removeComments: true });
const resolved = (symbol: ts.Symbol): ts.Symbol =>
  symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
const uncommented: string[] = [];

const report = entries
  .map(({ specifier, file }) => {
    const module = checker.getSymbolAtLocation(program.getSourceFile(file) as ts.Node);
    const exported = (module ? checker.getExportsOfModule(module) : [])
      .map(resolved)
      .sort((a, b) => (a.name < b.name ? -1 : 1));
    for (const symbol of exported)
      if (symbol.getDocumentationComment(checker).length === 0)
        uncommented.push(`${specifier}: ${symbol.name} has no comment`);

    // The package's other types that its exports are made of are just as public.
    const symbols = new Set(exported);
    const isOwn = (node: ts.Node): boolean =>
      node.getSourceFile().fileName.includes(`/packages/${specifier.split("/")[0]}/`);
    const follow = (node: ts.Node): void => {
      const found = ts.isIdentifier(node) ? checker.getSymbolAtLocation(node) : undefined;
      const target = found && resolved(found);
      if (
        target &&
        target.flags & (ts.SymbolFlags.Interface | ts.SymbolFlags.TypeAlias) &&
        target.declarations?.some(isOwn)
      )
        symbols.add(target);
      ts.forEachChild(node, follow);
    };
    const lines: string[] = [];
    for (const symbol of symbols) {
      for (const node of symbol.declarations ?? []) {
        follow(node);
        const text = printer
          .printNode(ts.EmitHint.Unspecified, node, node.getSourceFile())
          .replace(/^(export )?(declare )?/, "");
        lines.push((exported.includes(symbol) ? "export " : "") + text);
      }
    }
    return `// @saddlery/${specifier}\n${lines.join("\n")}\n`;
  })
  .join("\n");

if (process.argv.includes("--write")) writeFileSync(REPORT, report);
const faults = [
  ...uncommented,
  ...(readFileSync(REPORT, "utf8") === report
    ? []
    : ["The public API has changed. Run this with --write, and check the diff for breaks."]),
];
console.log(faults.join("\n") || "The public API is as reported, and fits every release.");
process.exitCode = faults.length > 0 ? 1 : 0;

// Pairs the exports of a release with today's, and works out in which direction each one is used.
import ts from "typescript";
import { compareTypeParameters, compareTypes } from "./compare-types.js";
import { type Break, breakAt, type Direction, inside, type Place } from "./comparison.js";
import { type Declarations, loadDeclarations } from "./declaration-program.js";
import { alternativesOf, isReference, resolveAlias } from "./type-kinds.js";

const DIRECTIONS: Direction[] = ["input", "output"];

/** One line for each change that breaks a program written against `released`. */
export function declarationBreaks(released: Declarations, today: Declarations, globals: string[]): string[] {
  const program = loadDeclarations([released, today], globals);
  const checker = program.getTypeChecker();
  const moduleOf = (file: string): ts.Symbol | undefined =>
    checker.getSymbolAtLocation(program.getSourceFile(file) as ts.SourceFile);
  const met: Place["met"] = { input: new Set(), output: new Set() };
  const breaks: Break[] = [];
  const namedTypes: Parameters<typeof compareNamedTypes>[] = [];

  for (const [specifier, file] of Object.entries(released.entries)) {
    const currentFile = today.entries[specifier];
    if (!currentFile) {
      breaks.push({ path: specifier, change: "is no longer an entry point" });
      continue;
    }
    const before = exportsOf(checker, moduleOf(file));
    const after = exportsOf(checker, moduleOf(currentFile));
    for (const [name, { symbol, isValue }] of before) {
      const path = `${specifier}: ${name}`;
      const place: Place = { checker, path, direction: "output", ancestors: [], met };
      const current = after.get(name);
      if (!current) {
        breaks.push(...breakAt(place, "is gone"));
        continue;
      }
      const declared = inside(place, "", symbol);
      if (isValue && !current.isValue) breaks.push(...breakAt(place, "is no longer a value"));
      else if (isValue) breaks.push(...compareValues(symbol, current.symbol, declared));
      if (symbol.flags & ts.SymbolFlags.Type) namedTypes.push([symbol, current.symbol, declared]);
    }
  }
  // These come last, because the walk through the values shows which types are inputs and which outputs.
  const used: Place["met"] = { input: new Set(met.input), output: new Set(met.output) };
  for (const [before, after, place] of namedTypes)
    for (const direction of directionsOf(checker, before, used))
      breaks.push(...compareNamedTypes(before, after, { ...place, direction }));
  return describe(breaks);
}

interface Export {
  symbol: ts.Symbol;
  /** False for a type, and for a class or function behind `export type`. */
  isValue: boolean;
}

function exportsOf(checker: ts.TypeChecker, module: ts.Symbol | undefined): Map<string, Export> {
  if (!module) return new Map();
  const values = checker.getTypeOfSymbol(module);
  return new Map(
    checker
      .getExportsOfModule(module)
      .map((symbol) => [
        symbol.name,
        { symbol: resolveAlias(checker, symbol), isValue: values.getProperty(symbol.name) !== undefined },
      ]),
  );
}

function compareValues(before: ts.Symbol, after: ts.Symbol, place: Place): Break[] {
  const { checker } = place;
  const released = checker.getTypeOfSymbol(before);
  const current = checker.getTypeOfSymbol(after);
  const names = namesIn(checker, released);
  const namesNow = namesIn(checker, current);
  if (!names || !namesNow) return compareTypes(released, current, place);
  // A constant such as `clientNames` lists what is accepted, so it may grow.
  return names
    .filter((name) => !namesNow.includes(name))
    .flatMap((name) => breakAt(place, `no longer lists "${name}"`));
}

/** The strings of a constant list, or undefined for any other type. */
function namesIn(checker: ts.TypeChecker, type: ts.Type): string[] | undefined {
  if (!isReference(type) || !checker.isTupleType(type)) return undefined;
  const items = checker.getTypeArguments(type);
  return items.every((item) => item.isStringLiteral()) ? items.map(({ value }) => value) : undefined;
}

/** Both directions for a type that no function uses, since nothing shows who makes its values. */
function directionsOf(checker: ts.TypeChecker, symbol: ts.Symbol, used: Place["met"]): Direction[] {
  const alternatives = alternativesOf(checker.getDeclaredTypeOfSymbol(symbol));
  const declarations = (symbol.declarations ?? []).map((node) =>
    ts.isTypeAliasDeclaration(node) ? node.type : node,
  );
  const directions = DIRECTIONS.filter(
    (direction) =>
      alternatives.every((type) => used[direction].has(type)) ||
      declarations.some((node) => used[direction].has(node)),
  );
  return directions.length > 0 ? directions : DIRECTIONS;
}

function compareNamedTypes(before: ts.Symbol, after: ts.Symbol, place: Place): Break[] {
  const { checker } = place;
  if (!(after.flags & ts.SymbolFlags.Type)) return breakAt(place, "is no longer a type");
  const parametersOf = ({ declarations = [] }: ts.Symbol): ts.Type[] =>
    declarations
      .flatMap((node) => ts.getEffectiveTypeParameterDeclarations(node as ts.InterfaceDeclaration))
      .map((node) => checker.getTypeAtLocation(node));
  const released = parametersOf(before);
  const current = parametersOf(after);
  // Unlike those of a call, the arguments of a type are never inferred.
  if (released.length === 0 && current.some((parameter) => !parameter.getDefault()))
    return breakAt(place, "now needs a type argument");
  return [
    ...compareTypeParameters(released, current, { ...place, direction: "output" }),
    ...compareTypes(checker.getDeclaredTypeOfSymbol(before), checker.getDeclaredTypeOfSymbol(after), place),
  ];
}

/** A changed member is reached from every export that uses it. Names it once, by its shortest path. */
function describe(breaks: Break[]): string[] {
  const steps = ({ path }: Break): number => path.split(/[.([]/).length;
  const distinct: Break[] = [];
  for (const found of breaks.toSorted((a, b) => steps(a) - steps(b))) {
    const isRepeat = distinct.some(
      ({ declaration, change }) =>
        declaration && declaration === found.declaration && change === found.change,
    );
    if (!isRepeat) distinct.push(found);
  }
  return distinct.map(({ path, change }) => `${path} ${change}`).sort();
}

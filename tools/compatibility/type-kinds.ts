// Questions about a single type, for the comparison of two.
import ts from "typescript";

/** Whether the language or a dependency declares it. A release and today's code share those declarations. */
export function isExternal(node: ts.Node): boolean {
  return node.getSourceFile().fileName.includes("/node_modules/");
}

/** A class or interface of the language or a dependency, such as `Promise`. */
export function isExternalObject(type: ts.Type): boolean {
  const symbol = type.getSymbol();
  if (!symbol || !(symbol.flags & (ts.SymbolFlags.Class | ts.SymbolFlags.Interface))) return false;
  return symbol.declarations?.every(isExternal) ?? false;
}

/** An object or function, which has members and signatures to compare. */
export function isObject(type: ts.Type): boolean {
  return type.isIntersection() ? type.types.every(isObject) : (type.flags & ts.TypeFlags.Object) !== 0;
}

export function isReference(type: ts.Type): type is ts.TypeReference {
  return "target" in type && ((type as ts.TypeReference).objectFlags & ts.ObjectFlags.Reference) !== 0;
}

export function alternativesOf(type: ts.Type): ts.Type[] {
  return type.isUnion() ? type.types : [type];
}

export function hasModifier(symbol: ts.Symbol, modifier: ts.ModifierFlags): boolean {
  return symbol.declarations?.some((node) => ts.getCombinedModifierFlags(node) & modifier) ?? false;
}

export function isOptional(member: ts.Symbol): boolean {
  return (member.flags & ts.SymbolFlags.Optional) !== 0;
}

/** The place of a type parameter in its list, which identifies it whatever its name. */
export function positionOf(parameter: ts.Type): number | undefined {
  const node = parameter.getSymbol()?.declarations?.find(ts.isTypeParameterDeclaration);
  if (!node) return undefined;
  const { typeParameters } = node.parent as ts.SignatureDeclaration;
  return typeParameters?.indexOf(node);
}

export function resolveAlias(checker: ts.TypeChecker, symbol: ts.Symbol): ts.Symbol {
  return symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
}

/**
 * The text of a type that is computed from a type parameter, followed by the aliases that it uses.
 * Such a type has no members until a caller supplies the parameter. Undefined for any other type.
 */
export function formulaOf(checker: ts.TypeChecker, type: ts.Type): string | undefined {
  if (!(type.flags & ts.TypeFlags.Instantiable) || type.flags & ts.TypeFlags.TypeParameter) return undefined;
  if (!(type.flags & ts.TypeFlags.Conditional)) return checker.typeToString(type);

  const printer = ts.createPrinter({ removeComments: true });
  const parts = new Set<ts.Node>([(type as ts.ConditionalType).root.node]);
  const addAliases = (node: ts.Node): void => {
    const symbol = ts.isTypeReferenceNode(node) ? checker.getSymbolAtLocation(node.typeName) : undefined;
    const alias = symbol && resolveAlias(checker, symbol).declarations?.find(ts.isTypeAliasDeclaration);
    if (alias) parts.add(alias.type);
    ts.forEachChild(node, addAliases);
  };
  for (const part of parts) addAliases(part);
  return [...parts]
    .map((part) => printer.printNode(ts.EmitHint.Unspecified, part, part.getSourceFile()))
    .join("\n");
}

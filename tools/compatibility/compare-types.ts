// Walks a released type and today's side by side. The compiler's own assignability decides only the leaves,
// because it overlooks a lost optional member and lets the parameters of methods vary both ways.
import ts from "typescript";
import { type Break, breakAt, closest, givenAndExpected, inside, type Place, reverse } from "./comparison.js";
import {
  alternativesOf,
  formulaOf,
  hasModifier,
  isExternal,
  isExternalObject,
  isObject,
  isOptional,
  isReference,
  positionOf,
} from "./type-kinds.js";

/** A generic type can make a new instance of itself at every level, so its walk needs an end. */
const MAX_NESTED_INSTANCES = 3;

/** The ways in which `after` fails a program that was written against `before`. */
export function compareTypes(before: ts.Type, after: ts.Type, outer: Place): Break[] {
  const { checker, direction, ancestors } = outer;
  for (const alternative of alternativesOf(before)) outer.met[direction].add(alternative);
  if (before === after || isUnderWay(before, after, outer)) return [];
  const place = { ...outer, ancestors: [...ancestors, { before, after, direction }] };

  const [given, expected] = givenAndExpected(place, before, after);
  if (expected.flags & ts.TypeFlags.Void && direction === "output" && checker.getAwaitedType(after) !== after)
    return breakAt(place, "is now a promise");
  if (expected.flags & (ts.TypeFlags.Any | ts.TypeFlags.Unknown | ts.TypeFlags.Void)) return [];

  const breaks: Break[] = [];
  const misfits: string[] = [];
  const candidates = alternativesOf(expected);
  for (const alternative of alternativesOf(given)) {
    if (candidates.includes(alternative)) continue;
    const attempts = candidates.map((candidate) =>
      direction === "input"
        ? compareAlternatives(alternative, candidate, place)
        : compareAlternatives(candidate, alternative, place),
    );
    const outcome = closest(attempts.filter((attempt) => attempt !== undefined));
    if (outcome) breaks.push(...outcome);
    else misfits.push(checker.typeToString(alternative));
  }
  if (misfits.length > 0) {
    const verb = direction === "input" ? "no longer accepts" : "may now be";
    breaks.push(...breakAt(place, `${verb} ${misfits.join(" | ")}`));
  }
  return breaks;
}

function isUnderWay(before: ts.Type, after: ts.Type, { ancestors, direction }: Place): boolean {
  const earlier = ancestors.filter((ancestor) => ancestor.direction === direction);
  if (earlier.some((ancestor) => ancestor.before === before && ancestor.after === after)) return true;
  const symbol = before.getSymbol();
  if (!symbol || symbol.declarations?.some(isExternal)) return false;
  return earlier.filter((ancestor) => ancestor.before.getSymbol() === symbol).length >= MAX_NESTED_INSTANCES;
}

/** Compares two types that are not unions. Undefined means that they differ as a whole, not in a part. */
function compareAlternatives(before: ts.Type, after: ts.Type, place: Place): Break[] | undefined {
  const { checker } = place;
  const [given, expected] = givenAndExpected(place, before, after);
  if (given.flags & ts.TypeFlags.Any) return undefined;

  const formula = formulaOf(checker, before);
  if (formula !== undefined && formula === formulaOf(checker, after)) return [];
  if (before.flags & after.flags & ts.TypeFlags.Conditional)
    return breakAt(place, "is computed differently, so it cannot be shown to fit");
  if ((before.flags | after.flags) & ts.TypeFlags.TypeParameter)
    return compareVariables(before, after, place);

  if (isReference(before) && isReference(after)) {
    if (checker.isArrayType(before) && checker.isArrayType(after)) {
      if (given.symbol.name === "ReadonlyArray" && expected.symbol.name === "Array") return undefined;
      return compareTypeArguments(before, after, inside(place, "[]"));
    }
    if (before.target === after.target) return compareTypeArguments(before, after, place);
  }
  const isOurs = (type: ts.Type): boolean =>
    isObject(type) && !isExternalObject(type) && !checker.isTupleType(type);
  if (!isOurs(before) || !isOurs(after)) return checker.isTypeAssignableTo(given, expected) ? [] : undefined;
  return [
    ...compareMembers(before, after, place),
    ...compareIndexes(before, after, place),
    ...compareOverloads(before.getCallSignatures(), after.getCallSignatures(), place),
    ...compareOverloads(before.getConstructSignatures(), after.getConstructSignatures(), place),
  ];
}

/** Compares two types of which at least one is a type parameter. */
function compareVariables(before: ts.Type, after: ts.Type, place: Place): Break[] | undefined {
  if (before.flags & after.flags & ts.TypeFlags.TypeParameter)
    return positionOf(before) === positionOf(after) ? [] : undefined;
  // A caller's own type no longer comes back.
  if (before.flags & ts.TypeFlags.TypeParameter && place.direction === "output") return undefined;
  return compareTypes(boundOf(before, place), boundOf(after, place), place);
}

function boundOf(type: ts.Type, { checker }: Place): ts.Type {
  if (!(type.flags & ts.TypeFlags.TypeParameter)) return type;
  return type.getConstraint() ?? checker.getUnknownType();
}

/** For containers such as `Promise`, `Map` and tuples, whose contents travel with them. */
function compareTypeArguments(before: ts.TypeReference, after: ts.TypeReference, place: Place): Break[] {
  const current = place.checker.getTypeArguments(after);
  return place.checker
    .getTypeArguments(before)
    .slice(0, before.target.typeParameters?.length ?? 0)
    .flatMap((argument, index) => compareTypes(argument, current[index] as ts.Type, place));
}

function compareMembers(before: ts.Type, after: ts.Type, place: Place): Break[] {
  const membersOf = (type: ts.Type): Map<ts.__String, ts.Symbol> =>
    new Map(
      type
        .getProperties()
        .filter((member) => !(member.flags & ts.SymbolFlags.Prototype))
        .filter((member) => !hasModifier(member, ts.ModifierFlags.Private))
        .map((member) => [member.escapedName, member]),
    );
  const released = membersOf(before);
  const current = membersOf(after);

  const breaks = [...released].flatMap(([name, member]) =>
    compareMember(member, current.get(name), inside(place, `.${member.name}`, member)),
  );
  for (const [name, member] of current)
    if (place.direction === "input" && !released.has(name) && !isOptional(member))
      breaks.push(...breakAt(inside(place, `.${member.name}`, member), "is new and required"));
  return breaks;
}

function compareMember(before: ts.Symbol, after: ts.Symbol | undefined, place: Place): Break[] {
  const { checker, direction } = place;
  for (const node of before.declarations ?? []) place.met[direction].add(node.parent);
  if (!after) return breakAt(place, "is gone");

  const [given, expected] = givenAndExpected(place, before, after);
  if (isOptional(given) && !isOptional(expected))
    return breakAt(place, direction === "input" ? "is now required" : "is now optional");
  const isReadonly = (member: ts.Symbol): boolean => hasModifier(member, ts.ModifierFlags.Readonly);
  if (direction === "output" && isReadonly(after) && !isReadonly(before))
    return breakAt(place, "is now read-only");
  return compareTypes(checker.getTypeOfSymbol(before), checker.getTypeOfSymbol(after), place);
}

function compareIndexes(before: ts.Type, after: ts.Type, place: Place): Break[] {
  const { checker } = place;
  return checker.getIndexInfosOfType(before).flatMap(({ keyType, type }) => {
    const entry = inside(place, `[${checker.typeToString(keyType)}]`);
    const current = checker.getIndexInfosOfType(after).find((index) => index.keyType === keyType);
    return current ? compareTypes(type, current.type, entry) : breakAt(entry, "is gone");
  });
}

/** Each way in which a function is called has to be served by one of the signatures that it has. */
function compareOverloads(
  before: readonly ts.Signature[],
  after: readonly ts.Signature[],
  place: Place,
): Break[] {
  const [served, called] = givenAndExpected(place, before, after);
  return called.flatMap((call) => {
    const outcome = closest(
      served.map((signature) =>
        place.direction === "input"
          ? compareSignatures(signature, call, place)
          : compareSignatures(call, signature, place),
      ),
    );
    if (outcome && (outcome.length === 0 || called.length === 1)) return outcome;
    const verb = place.direction === "input" ? "must now have" : "has lost";
    return breakAt(place, `${verb} the signature ${place.checker.signatureToString(call)}`);
  });
}

function compareSignatures(before: ts.Signature, after: ts.Signature, place: Place): Break[] {
  const { checker } = place;
  const result = inside(place, "()");
  const breaks = [
    ...compareTypeParameters(before.typeParameters ?? [], after.typeParameters ?? [], place),
    ...compareParameters(before, after, place),
    ...compareTypes(before.getReturnType(), after.getReturnType(), result),
  ];
  const guarded = checker.getTypePredicateOfSignature(before)?.type;
  const guardedNow = checker.getTypePredicateOfSignature(after)?.type;
  const [given, expected] = givenAndExpected(place, guarded, guardedNow);
  if (guarded && guardedNow) breaks.push(...compareTypes(guarded, guardedNow, result));
  else if (expected && !given) breaks.push(...breakAt(result, "has changed whether it is a type guard"));
  return breaks;
}

function compareParameters(before: ts.Signature, after: ts.Signature, place: Place): Break[] {
  const count = Math.max(before.parameters.length, after.parameters.length);
  return Array.from({ length: count }).flatMap((_, index) => {
    const released = parameterAt(before, index, place);
    const current = parameterAt(after, index, place);
    const symbol = (released ?? current)?.symbol;
    // A destructured parameter has no name of its own.
    const name = symbol?.name.startsWith("__") ? `argument ${index + 1}` : symbol?.name;
    const argument = { ...inside(place, `(${name})`, symbol), direction: reverse(place.direction) };

    if (!current) return breakAt(argument, "is gone");
    if (released?.isRest && !current.isRest && index === count - 1)
      return breakAt(argument, "no longer takes any number of values");
    if (argument.direction === "input" && current.isRequired && !released?.isRequired)
      return breakAt(argument, released ? "is now required" : "is new and required");
    return released ? compareTypes(released.type, current.type, argument) : [];
  });
}

interface Parameter {
  symbol: ts.Symbol;
  type: ts.Type;
  isRequired: boolean;
  isRest: boolean;
}

/** The parameter that receives an argument. A rest parameter receives all from its position on. */
function parameterAt(signature: ts.Signature, index: number, { checker }: Place): Parameter | undefined {
  const symbol = signature.parameters[index] ?? signature.parameters.at(-1);
  const node = symbol?.declarations?.find(ts.isParameter);
  const isRest = node?.dotDotDotToken !== undefined;
  if (!symbol || (index >= signature.parameters.length && !isRest)) return undefined;
  const isRequired = !isRest && !(node && checker.isOptionalParameter(node));
  return { symbol, type: signature.getTypeParameterAtPosition(index), isRequired, isRest };
}

/** Type arguments are chosen by the caller, like any other arguments. */
export function compareTypeParameters(
  before: readonly ts.Type[],
  after: readonly ts.Type[],
  place: Place,
): Break[] {
  const at = (parameter: ts.Type): Place => ({
    ...inside(place, `<${parameter.symbol.name}>`, parameter.symbol),
    direction: reverse(place.direction),
  });
  const breaks = before.flatMap((parameter, index) => {
    const current = after[index];
    if (!current) return breakAt(at(parameter), "is gone");
    const isConst = ({ symbol }: ts.Type): boolean => hasModifier(symbol, ts.ModifierFlags.Const);
    if (isConst(parameter) && !isConst(current)) return breakAt(at(parameter), "no longer infers literals");
    return compareTypes(boundOf(parameter, place), boundOf(current, place), at(parameter));
  });
  // A call without type arguments infers them all, but one that lists them has to list enough.
  const added = before.length > 0 ? after.slice(before.length) : [];
  for (const parameter of added)
    if (!parameter.getDefault()) breaks.push(...breakAt(at(parameter), "is new and required"));
  return breaks;
}

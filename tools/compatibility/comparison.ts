import type ts from "typescript";

/**
 * Who makes a value. We make an `output`, so its type may only get narrower. A user makes an `input`,
 * so its type may only get wider.
 */
export type Direction = "input" | "output";

/** A parameter travels against its function: we make the arguments of a user's callback. */
export function reverse(direction: Direction): Direction {
  return direction === "input" ? "output" : "input";
}

/** A position in the API that is being compared. */
export interface Place {
  checker: ts.TypeChecker;
  /** From the export, such as `createHost(options).tools[].name`. */
  path: string;
  direction: Direction;
  /** The nearest released declaration. It identifies a break that is reached by several paths. */
  declaration?: ts.Node;
  /** The comparisons that led here, which end the walk through a recursive type. */
  ancestors: { before: ts.Type; after: ts.Type; direction: Direction }[];
  /** Collects the released types and interface declarations that were met in each direction. */
  met: Record<Direction, Set<ts.Type | ts.Node>>;
}

/** A change that stops a program written against the release from compiling or working. */
export interface Break {
  path: string;
  change: string;
  declaration?: ts.Node;
}

export function breakAt({ path, declaration }: Place, change: string): Break[] {
  return [{ path, change, declaration }];
}

/** The place one step further in. `symbol` is the released member or parameter there, if there is one. */
export function inside(place: Place, step: string, symbol?: ts.Symbol): Place {
  return { ...place, path: place.path + step, declaration: symbol?.declarations?.[0] ?? place.declaration };
}

/** Orders a released thing and today's as what is given, then what it has to fit. */
export function givenAndExpected<T>({ direction }: Place, before: T, after: T): [T, T] {
  return direction === "input" ? [before, after] : [after, before];
}

/** The outcome of the attempt that came closest, which is empty if one fits. Undefined without attempts. */
export function closest(attempts: Break[][]): Break[] | undefined {
  return attempts.toSorted((a, b) => a.length - b.length)[0];
}

import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { tree } from "#testing";
import { declarationBreaks } from "./compare-exports.js";
import type { Declarations } from "./declaration-program.js";

/** A version whose packages each have one file. */
function version(packages: Record<string, string>): Declarations {
  const names = Object.keys(packages);
  const folder = tree(Object.fromEntries(names.map((name) => [`${name}.d.ts`, packages[name] ?? ""])));
  return { folder, entries: Object.fromEntries(names.map((name) => [name, join(folder, `${name}.d.ts`)])) };
}

/** Compares a file in which each `«released→today»` is read first one way, then the other. */
function breaksOf(text: string): string[] {
  const side = (group: string): Declarations => version({ pkg: text.replace(/«(.*?)→(.*?)»/g, group) });
  return declarationBreaks(side("$1"), side("$2"), []).map((line) => line.replace(/^pkg: /, ""));
}

const fn = (signature: string): string => `export declare function f${signature};`;
const input = (members: string): string => `export interface In { ${members} } ${fn("(value: In): void")}`;
const output = (members: string): string => `export interface Out { ${members} } ${fn("(): Promise<Out>")}`;

describe("fails", () => {
  test.each([
    ["a lost export", `«export declare const a: 1;→» ${fn("(): void")}`, "a is gone"],
    ["a lost type", `«export type A = 1;→» ${fn("(): void")}`, "A is gone"],
    ["a class that is only a type", "declare class C {} export «→type» { C };", "C is no longer a value"],
    [
      "a lost overload",
      `«${fn("(a: number): void")}→» ${fn("(a: string): void")}`,
      "f has lost the signature (a: number): void",
    ],
    ["a lost parameter", fn("(«a?: string→»): void"), "f(a) is gone"],
    ["a parameter that is required", fn("(a«?→»: string): void"), "f(a) is now required"],
    ["a new required parameter", fn("(«→a: string»): void"), "f(a) is new and required"],
    ["a narrower parameter", fn("(a: string« | number→»): void"), "f(a) no longer accepts number"],
    ["a parameter that was unknown", fn("(a: «unknown→string»): void"), "f(a) no longer accepts unknown"],
    [
      "a list that must be mutable",
      fn("(a: «readonly →»string[]): void"),
      "f(a) no longer accepts readonly string[]",
    ],
    [
      "a lost rest parameter",
      fn("(«...a: string[]→a?: string»): void"),
      "f(a) no longer takes any number of values",
    ],
    ["a wider result", fn("(): Promise<string« → | null»>"), "f() may now be null"],
    ["an optional result", fn("(): string« → | undefined»"), "f() may now be undefined"],
    ["a result that is unchecked", fn("(): «string→any»"), "f() may now be any"],
    ["a function that became asynchronous", fn("(): «void→Promise<void>»"), "f() is now a promise"],
    [
      "a lost type guard",
      fn("(a: unknown): «a is string→boolean»"),
      "f() has changed whether it is a type guard",
    ],
    ["a lost field of a result", output("a: 1; «b?: 2→»"), "Out.b is gone"],
    ["an optional field of a result", output("a«→?»: 1"), "Out.a is now optional"],
    ["a field that is read-only", output("«→readonly» a: 1"), "Out.a is now read-only"],
    ["a lost field in a list", fn("(): { a: 1; «b: 2→» }[]"), "f()[].b is gone"],
    ["a lost field in a map", fn("(): Map<string, { a: 1; «b?: 2→» }>"), "f().b is gone"],
    ["a wider record", fn("(): Record<string, 1« → | 2»>"), "f()[string] may now be 2"],
    ["a new variant of a result", fn('(): { type: "a" }« → | { type: "b" }»'), 'f().type may now be "b"'],
    [
      "a lost variant of a parameter",
      fn('(a: { type: "a" }« | { type: "b" }→»): void'),
      'f(a).type no longer accepts "b"',
    ],
    [
      "a narrower parameter of a method",
      output("run(a: string« | number→»): void"),
      "Out.run(a) no longer accepts number",
    ],
    ["a lost optional option", input("a?: 1; «b?: 2→»"), "In.b is gone"],
    [
      "a lost option behind Omit",
      `interface A { a?: 1; b?: 2 } ${fn('(o: Omit<A, "a"« → | "b"»>): void')}`,
      "f(o).b is gone",
    ],
    ["an option that is required", input("a«?→»: 1"), "In.a is now required"],
    ["a new method to implement", input("name: string; «→close(): void»"), "In.close is new and required"],
    [
      "a new member of what is both made and taken",
      `export interface P { a: 1; «→b: 2» } ${fn("(p?: P): P")}`,
      "P.b is new and required",
    ],
    [
      "a new member of a type that nothing uses",
      "export interface P { a: 1; «→b: 2» }",
      "P.b is new and required",
    ],
    [
      "a new member of a plugin's result",
      input("load(): Promise<{ a: 1; «→b: 2» }>"),
      "In.load().b is new and required",
    ],
    ["a callback that gets fewer arguments", input("on?(a: 1«, b: 2→»): void"), "In.on(b) is gone"],
    ["a callback that gets fewer fields", input("on(e: { a: 1; «b: 2→» }): void"), "In.on(e).b is gone"],
    ["a callback that may get nothing", input("on(a«→?»: string): void"), "In.on(a) may now be undefined"],
    ["a callback that has to answer", input("on(): «void→string»"), "In.on() no longer accepts void"],
    [
      "a narrower constructor",
      "export declare class C { constructor(a: 1« | 2→»); }",
      "C(a) no longer accepts 2",
    ],
    ["a lost static member", "export declare class C { «static a: 1;→» }", "C.a is gone"],
    ["a member that is private", "export declare class C { «a: 1→private a»; }", "C.a is gone"],
    ["a new constraint", fn("<T«→ extends string»>(a: T): void"), "f<T> no longer accepts unknown"],
    ["a result that forgets the caller's type", fn("<T>(a: T): «T→unknown»"), "f() may now be unknown"],
    ["a lost const", fn("<«const →»T>(a: T): T"), "f<T> no longer infers literals"],
    ["a new type argument", "export interface A«→<T>» { a?: 1 }", "A now needs a type argument"],
    [
      "a changed formula",
      `type B<T> = T extends 1 ? «2→3» : 4; ${fn("<T>(a: T): T extends 0 ? 0 : B<T>")} export {};`,
      "f() is computed differently, so it cannot be shown to fit",
    ],
    [
      "a lost name of a list",
      'export declare const names: readonly ["a"«, "b"→»];',
      'names no longer lists "b"',
    ],
    ["a break in a recursive type", output("next(): Out[]; «a: 1→»"), "Out.a is gone"],
    [
      "a name that now means another type",
      `export type A = «1→2»; ${fn("(a: 1): void")}`,
      "A no longer accepts 1",
    ],
  ])("%s", (_name, text, expected) => {
    expect(breaksOf(text)).toEqual([expected]);
  });

  test("a lost entry point", () => {
    const today = { pkg: "export {};" };
    expect(declarationBreaks(version({ ...today, "pkg/sub": "export {};" }), version(today), [])).toEqual([
      "pkg/sub is no longer an entry point",
    ]);
  });

  test("a new member of a type that only another package takes", () => {
    const packages = (members: string): Declarations =>
      version({
        base: `export interface Tool { ${members} } ${fn("(): Tool")}`,
        user: `import type { Tool } from "base"; ${fn("(tools: Tool[]): void")}`,
      });
    expect(declarationBreaks(packages("a: 1"), packages("a: 1; b: 2"), [])).toEqual([
      "base: Tool.b is new and required",
    ]);
  });

  test("declarations that do not compile", () => {
    expect(() => breaksOf(fn("(a: «Missing→string»): void"))).toThrow("Cannot find name 'Missing'");
  });
});

describe("passes", () => {
  test.each([
    ["a new export", `«→export declare const a: 1;» ${fn("(): void")}`],
    ["a new overload", `«→${fn("(a: number): void")}» ${fn("(a: string): void")}`],
    ["overloads that are merged", `«${fn("(a: 1): void")}→» ${fn("(a: 2«→ | 1»): void")}`],
    ["a new optional parameter", fn("(a: 1«→, b?: 2»): void")],
    ["a parameter that is optional, wider or renamed", fn("(«a: string[]→b?: readonly string[] | 1»): void")],
    ["a narrower result", fn("(): string« | undefined→»")],
    ["a result where there was none", fn("(): Promise<«void→string»>")],
    ["a new optional option", input("a: 1; «→b?: 2»")],
    ["a new choice of an option", `export type Mode = "a"«→ | "b"»; ${input("mode?: Mode")}`],
    ["a new member of what only we make", output("a: 1; «→close(): void»")],
    [
      "a new member of a base that only we make",
      `export interface A { a: 1; «→b: 2» } export interface B extends A {} ${fn("(): B")}`,
    ],
    ["a callback that gets more", input("on(e: { a: 1; «→b: 2» }«→, more: 3»): void")],
    ["a callback that may answer later", input("on(): string«→ | Promise<string>»")],
    ["a new member of a class", "export declare class C { a: 1; «→b(): void; private c;» }"],
    ["a renamed type parameter", fn("<«T→U»>(a: «T→U»[]): Promise<«T→U»>")],
    ["a function that became generic", fn("«→<T>»(a: «unknown→T»): «unknown→T»")],
    ["an unchanged formula", fn("<T>(a: T): T extends 0 ? 1 : 2")],
    [
      "a new name in a list",
      `export declare const names: readonly ["a"«→, "b"»]; export type Name = (typeof names)[number]; ${fn("(a: Name): void")}`,
    ],
    [
      "a type that grows at each level",
      `export interface Box<T> { value: T; wrap(): Box<T[]> } ${fn("(): Box<1>")}`,
    ],
  ])("%s", (_name, text) => {
    expect(breaksOf(text)).toEqual([]);
  });
});

// Rewrites a WebAssembly module so that it stops itself, for runtimes that cannot stop it from outside.
// The format: https://webassembly.github.io/spec/core/binary/

const SECTION = { global: 6, export: 7, code: 10 };
const OP = {
  unreachable: 0x00,
  loop: 0x03,
  if: 0x04,
  end: 0x0b,
  branchTable: 0x0e,
  globalGet: 0x23,
  globalSet: 0x24,
  memorySize: 0x3f,
  memoryGrow: 0x40,
  i32Const: 0x41,
  i64Const: 0x42,
  f32Const: 0x43,
  f64Const: 0x44,
  i32GreaterUnsigned: 0x4b,
  i64LessSigned: 0x53,
  i32Add: 0x6a,
  i64Subtract: 0x7d,
  i64ShiftRight: 0x88,
  i64FromUnsigned: 0xad,
  prefix: 0xfc,
};
const MEMORY_COPY = 10;
const MEMORY_FILL = 11;
const GLOBAL_KIND = 3;
const TRAP_IF_TRUE = [OP.if, 0x40, OP.unreachable, OP.end];
const MUTABLE_I64 = [0x7e, 1, OP.i64Const, 0, OP.end];
const MUTABLE_I32 = [0x7f, 1, OP.i32Const, 0, OP.end];

/** The first and last opcode of each range, and how many LEB128 numbers follow one of them. */
const OPERANDS: [number, number, number][] = [
  [0x00, 0x01, 0],
  [0x02, 0x04, 1],
  [0x05, 0x05, 0],
  [0x0b, 0x0b, 0],
  [0x0c, 0x0d, 1],
  [0x0f, 0x0f, 0],
  [0x10, 0x10, 1],
  [0x11, 0x11, 2],
  [0x1a, 0x1b, 0],
  [0x20, 0x24, 1],
  [0x28, 0x3e, 2],
  [0x3f, 0x42, 1],
  [0x45, 0xc4, 0],
];

class Reader {
  offset = 0;
  constructor(readonly bytes: Buffer) {}

  isDone(): boolean {
    return this.offset >= this.bytes.length;
  }

  take(length: number = this.bytes.length - this.offset): Buffer {
    this.offset += length;
    return this.bytes.subarray(this.offset - length, this.offset);
  }

  byte(): number {
    return this.take(1).readUInt8();
  }

  /** An unsigned LEB128 number. A signed one is passed over correctly, but misread. */
  number(): number {
    const byte = this.byte();
    return byte < 128 ? byte : byte - 128 + 128 * this.number();
  }

  skipNumbers(count: number): void {
    for (let index = 0; index < count; index++) this.number();
  }
}

const encode = (value: number): number[] =>
  value < 128 ? [value] : [128 + (value % 128), ...encode(Math.floor(value / 128))];
const join = (...parts: (Buffer | number[])[]): Buffer =>
  Buffer.concat(parts.map((part) => Buffer.from(part)));
const withSize = (content: Buffer): Buffer => join(encode(content.length), content);

/** Reads one instruction, and says whether it needs metering. Throws on one that is not known here. */
function readInstruction(reader: Reader): "loop" | "grow" | "bulk" | "plain" {
  const opcode = reader.byte();
  if (opcode === OP.branchTable) reader.skipNumbers(reader.number() + 1);
  else if (opcode === OP.f32Const) reader.take(4);
  else if (opcode === OP.f64Const) reader.take(8);
  else if (opcode === OP.prefix) {
    const code = reader.number();
    if (code === MEMORY_COPY || code === MEMORY_FILL) {
      reader.skipNumbers(code === MEMORY_COPY ? 2 : 1);
      return "bulk";
    }
    // The first eight convert floats, and have no operands.
    if (code > 7) throw new Error(`The instruction 0xfc ${code} cannot be metered.`);
  } else {
    const range = OPERANDS.find(([first, last]) => first <= opcode && opcode <= last);
    if (!range) throw new Error(`The instruction 0x${opcode.toString(16)} cannot be metered.`);
    reader.skipNumbers(range[2]);
  }
  if (opcode === OP.loop) return "loop";
  return opcode === OP.memoryGrow ? "grow" : "plain";
}

/** The code to insert, given the index of the first of our three globals. */
function meteringCode(firstGlobal: number): Record<"step" | "bulk" | "grow", Buffer> {
  const [fuel, maxPages, operand] = [firstGlobal, firstGlobal + 1, firstGlobal + 2];
  const get = (index: number): number[] => [OP.globalGet, ...encode(index)];
  const set = (index: number): number[] => [OP.globalSet, ...encode(index)];
  const charge = (amount: number[]): Buffer =>
    join(
      get(fuel),
      amount,
      [OP.i64Subtract],
      set(fuel),
      get(fuel),
      [OP.i64Const, 0, OP.i64LessSigned],
      TRAP_IF_TRUE,
    );
  const eighthOfOperand = [...get(operand), OP.i64FromUnsigned, OP.i64Const, 3, OP.i64ShiftRight];
  const wouldPassMaxPages = [
    ...get(operand),
    OP.memorySize,
    0,
    OP.i32Add,
    ...get(maxPages),
    OP.i32GreaterUnsigned,
  ];
  return {
    step: charge([OP.i64Const, 1]),
    // These two take the length, or the pages, off the stack and put it back.
    bulk: join(set(operand), charge(eighthOfOperand), get(operand)),
    grow: join(set(operand), wouldPassMaxPages, TRAP_IF_TRUE, get(operand)),
  };
}

function meterFunction(body: Buffer, code: ReturnType<typeof meteringCode>): Buffer {
  const reader = new Reader(body);
  // Each group of local variables is a count and a type.
  reader.skipNumbers(reader.number() * 2);
  const parts = [body.subarray(0, reader.offset), code.step];
  while (!reader.isDone()) {
    const start = reader.offset;
    const kind = readInstruction(reader);
    if (kind === "bulk" || kind === "grow") parts.push(code[kind]);
    parts.push(body.subarray(start, reader.offset));
    if (kind === "loop") parts.push(code.step);
  }
  return Buffer.concat(parts);
}

/**
 * Gives a module that exports two more globals, which its user must set. It takes one from `fuel` at each call,
 * each turn of a loop and each eight bytes copied, and traps below zero. It also traps rather than grow its
 * memory past `maxPages`. The module must have globals of its own, and import none.
 */
export function meterWasm(wasm: Buffer): Buffer {
  const reader = new Reader(wasm);
  const parts = [reader.take(8)];
  let firstGlobal = 0;
  const exportOf = (name: string, index: number): Buffer =>
    join(withSize(Buffer.from(name)), [GLOBAL_KIND], encode(index));

  while (!reader.isDone()) {
    const id = reader.byte();
    let content = reader.take(reader.number());
    const items = new Reader(content);
    const count = items.number();
    if (id === SECTION.global) {
      firstGlobal = count;
      content = join(encode(count + 3), items.take(), MUTABLE_I64, MUTABLE_I32, MUTABLE_I32);
    } else if (id === SECTION.export) {
      content = join(
        encode(count + 2),
        items.take(),
        exportOf("fuel", firstGlobal),
        exportOf("maxPages", firstGlobal + 1),
      );
    } else if (id === SECTION.code) {
      const code = meteringCode(firstGlobal);
      const bodies = Array.from({ length: count }, () => items.take(items.number()));
      content = join(encode(count), ...bodies.map((body) => withSize(meterFunction(body, code))));
    }
    parts.push(join([id], withSize(content)));
  }
  return Buffer.concat(parts);
}

import { SaddleryError } from "@saddlery/contracts";

function invalid(problem: string): SaddleryError {
  return new SaddleryError("embedding-invalid", `embed() ${problem}.`);
}

const isList = (value: unknown): value is ArrayLike<unknown> =>
  Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);

/** Returns a copy scaled to unit length. A zero vector stays as it is, and is similar to nothing. */
function unitVector(vector: ArrayLike<unknown>, index: number): Float32Array {
  const values = new Float64Array(vector.length);
  let squares = 0;
  for (let at = 0; at < vector.length; at++) {
    const value = vector[at];
    if (typeof value !== "number" || !Number.isFinite(value)) {
      const found = typeof value === "number" ? value : `a value of type ${typeof value}`;
      throw invalid(`gave ${found} in the vector for text ${index}. A vector must hold finite numbers`);
    }
    values[at] = value;
    squares += value * value;
  }
  const length = Math.sqrt(squares) || 1;
  return new Float32Array(values.map((value) => value / length));
}

/** Checks what `embed` gave for `count` texts, and normalises it. `dimensions` is that of earlier vectors. */
export function unitVectors(answer: unknown, count: number, dimensions: number | undefined): Float32Array[] {
  if (!Array.isArray(answer)) throw invalid("must resolve with an array that has one vector for each text");
  if (answer.length !== count)
    throw invalid(`gave ${answer.length} vectors for ${count} texts. It must give one for each, in order`);
  let expected = dimensions;
  return Array.from(answer, (vector: unknown, index) => {
    if (!isList(vector) || vector.length === 0)
      throw invalid(`gave no vector for text ${index}. A vector is an array or a typed array of numbers`);
    expected ??= vector.length;
    if (vector.length !== expected)
      throw invalid(
        `gave a vector of ${vector.length} dimensions after one of ${expected}. Use one ranker for each model`,
      );
    return unitVector(vector, index);
  });
}

/** The cosine of two unit vectors. */
export function similarity(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += (a[at] ?? 0) * (b[at] ?? 0);
  return sum;
}

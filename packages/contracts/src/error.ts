const BRAND: unique symbol = Symbol.for("saddlery.error");

/** What every failed operation throws. `instanceof` holds across duplicate installs. */
export class SaddleryError extends Error {
  override readonly name = "SaddleryError";
  /** Stable and kebab-case. Match on this, not on the message. */
  readonly code: string;

  constructor(code: string, message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.code = code;
    Object.defineProperty(this, BRAND, { value: true });
  }

  static override [Symbol.hasInstance](value: unknown): boolean {
    return typeof value === "object" && value !== null && BRAND in value;
  }
}

/** The message of anything that was thrown. */
export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

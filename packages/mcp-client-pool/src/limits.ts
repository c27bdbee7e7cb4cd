import type { PoolOptions } from "./types.js";

const KIB = 1024;
const MIB = 1024 * KIB;

/** `PoolOptions` says what each of these bounds. */
const DEFAULT_LIMITS = {
  maxMessageBytes: 64 * MIB,
  maxMessageDepth: 256,
  maxMessageValues: 2_000_000,
  maxEnvelopeValues: 50_000,
  maxServerRequests: 1000,
  maxTools: 10_000,
  maxToolPages: 1000,
  maxToolBytes: 256 * KIB,
  maxToolListBytes: 32 * MIB,
  maxSkills: 10_000,
  maxSkillListBytes: 32 * MIB,
  maxDescriptionBytes: 64 * KIB,
  maxInstructionsBytes: 64 * KIB,
  maxErrorBytes: 4 * KIB,
  maxFailedResultBytes: 4 * MIB,
  maxLoginBytes: 256 * KIB,
} satisfies Partial<PoolOptions>;

export type LimitName = keyof typeof DEFAULT_LIMITS;
export type Limits = Record<LimitName, number>;

/**
 * Fills in the default limits. A value that is not a number gets the default too, since comparisons with NaN are always
 * false and would disable the limit.
 */
export function resolveLimits(options: PoolOptions): Limits {
  const limits = { ...DEFAULT_LIMITS };
  for (const name of Object.keys(limits) as LimitName[]) {
    const value = Number(options[name] ?? Number.NaN);
    if (!Number.isNaN(value)) limits[name] = value;
  }
  return limits;
}

const UNITS: Partial<Record<LimitName, string>> = {
  maxMessageDepth: "levels",
  maxMessageValues: "values",
  maxEnvelopeValues: "values",
  maxServerRequests: "open requests",
  maxTools: "tools",
  maxToolPages: "pages",
  maxSkills: "skills",
};

/** Names a limit and its option for a message, as in "the limit of 256 levels (maxMessageDepth)". */
export function describeLimit(limits: Limits, name: LimitName): string {
  return `the limit of ${limits[name]} ${UNITS[name] ?? "bytes"} (${name})`;
}

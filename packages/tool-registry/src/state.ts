import { isRecord, SaddleryError } from "@saddlery/contracts";
import type { RegistryState } from "./types.js";

const isText = (value: unknown): boolean => typeof value === "string";
const isResult = (value: unknown): boolean => isRecord(value) && isText(value.id) && isText(value.text);

export function checkState(state: RegistryState): void {
  const refuse = (fault: string): SaddleryError =>
    new SaddleryError("state-invalid", `This is not a registry's state from saveState(): ${fault}.`);
  if (state?.version !== 1) throw refuse(`its version is ${state?.version}, and this Saddlery reads 1`);
  for (const [field, isItem] of [
    ["found", isText],
    ["results", isResult],
    ["consent", isText],
  ] as const) {
    const list: unknown = state[field];
    if (!Array.isArray(list) || !list.every(isItem)) throw refuse(`"${field}" is damaged`);
  }
}

import { isRecord, SaddleryError } from "@saddlery/contracts";
import type { RegistryState } from "./types.js";

const isText = (value: unknown): boolean => typeof value === "string";
const isResult = (value: unknown): boolean => isRecord(value) && isText(value.id) && isText(value.text);
const refusal = (fault: string): SaddleryError =>
  new SaddleryError("state-invalid", `This is not a registry's state from saveState(): ${fault}.`);

export const isTextList = (value: unknown): value is string[] => Array.isArray(value) && value.every(isText);
export const damagedState = (field: string): SaddleryError => refusal(`"${field}" is damaged`);

/** Checks all but the inside of `offered`, which the list that saved it checks. */
export function checkState(state: RegistryState): void {
  if (state?.version !== 1) throw refusal(`its version is ${state?.version}, and this Saddlery reads 1`);
  if (!isTextList(state.found)) throw damagedState("found");
  if (!Array.isArray(state.results) || !state.results.every(isResult)) throw damagedState("results");
  if (!isTextList(state.consent)) throw damagedState("consent");
  if (state.offered !== undefined && !isRecord(state.offered)) throw damagedState("offered");
}

import { dirname } from "node:path";
import { type Diagnostic, errorMessage, SaddleryError } from "@saddlery/contracts";
import { type Files, readClientSettings } from "@saddlery/workspace";

export type Data = Record<string, unknown>;

/** The object in a JSON or TOML file, or undefined if there is none. Its errors never quote the file. */
export async function readDataFile(files: Files, path: string): Promise<Data | undefined> {
  const [file] = await readClientSettings(files, [{ scope: "user" }], () => [{ path, base: dirname(path) }]);
  if (file?.fault) throw new SaddleryError(file.fault.code, file.fault.message);
  return file?.get() as Data | undefined;
}

export const textOf = (value: unknown): string | undefined =>
  typeof value === "string" && value !== "" ? value : undefined;

/** A value that may be absent, single or a list, as a list. */
export const listOf = (value: unknown): unknown[] =>
  value === undefined || value === null ? [] : [value].flat();

/** Converts an error to a diagnostic. `code` is used unless the error is a `SaddleryError`, which has its own. */
export function failure(error: unknown, path: string, code = "plugin-invalid"): Diagnostic {
  const message = errorMessage(error);
  return { code: error instanceof SaddleryError ? error.code : code, severity: "error", path, message };
}

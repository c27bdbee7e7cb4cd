import { useEffect, useState } from "preact/hooks";
import type { Failure, Views } from "../src/api.js";

const token = new URLSearchParams(location.search).get("token");

/** Gets, or with a body posts. Rejects with a `Failure`. */
export async function request<T>(path: string, body?: unknown): Promise<T> {
  const init = {
    method: body ? "POST" : "GET",
    headers: { authorization: `Bearer ${token}` },
    body: JSON.stringify(body),
  };
  const response = await fetch(`${location.pathname.replace(/\/$/, "")}/api/${path}`, init).catch(
    () => undefined,
  );
  const data = await response?.json().catch(() => undefined);
  if (response?.ok) return data;
  throw (data ?? {
    error: "Saddlery is not answering. Start it again, and open the new address.",
  }) satisfies Failure;
}

export interface Live<T> {
  view?: T;
  error?: string;
  reload(): void;
  /** Posts, then reloads. A failure becomes `error`. */
  act(path: string, body: unknown): Promise<boolean>;
}

/** A view of the server's, which is fetched again when `query` changes. */
export function useView<Name extends keyof Views>(name: Name, query = ""): Live<Views[Name]> {
  const [view, setView] = useState<Views[Name]>();
  const [error, setError] = useState<string>();
  const [round, setRound] = useState(0);
  const reload = (): void => setRound((count) => count + 1);
  useEffect(() => {
    let isWanted = true;
    request<Views[Name]>(`${name}?round=${round}&${query}`).then(
      (next) => isWanted && setView(next),
      (failure: Failure) => setError(failure.error),
    );
    return () => {
      isWanted = false;
    };
  }, [name, query, round]);
  async function act(path: string, body: unknown): Promise<boolean> {
    const failure = await request(path, body).then(
      () => undefined,
      (reason: Failure) => reason,
    );
    setError(failure?.error);
    reload();
    return !failure;
  }
  return { view, error, reload, act };
}

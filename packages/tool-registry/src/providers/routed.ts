// Tracks which tools are called through a registry. Only their keys may be aliased, since a registry maps them back.
import type { Tool } from "@saddlery/contracts";

/** The `call` functions that registries have handed out. A copy of a tool keeps its function. */
const routes = new WeakSet<Tool["call"]>();

export function markRouted(call: Tool["call"]): Tool["call"] {
  routes.add(call);
  return call;
}

export const isRouted = ({ call }: Tool): boolean => routes.has(call);

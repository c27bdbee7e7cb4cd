// Keeps a tool set in step with a registry, without undoing what the user has done to it.
import type { Tool } from "@saddlery/contracts";
import type { ToolSet } from "ai";
import type { SdkTool } from "./approval.js";

export type Signature = Pick<Tool, "name" | "description" | "inputSchema" | "deferLoading">;

export interface LiveTools {
  /** Sets which of the registry's tools are sent to the model. Tools that the user added are sent as well. */
  show(listed: Signature[]): void;
  /** Makes these tools callable without sending them to the model. A tool that is already shown stays shown. */
  addHidden(available: Signature[]): void;
  /** Whether the user has deleted this tool from the set. */
  wasDeleted(name: string): boolean;
}

export function createLiveTools(tools: ToolSet, adapt: (tool: Signature) => SdkTool): LiveTools {
  /** What was last put in the set under each name. The user may have changed, replaced or deleted it since. */
  const made = new Map<string, { signature: Signature; tool: SdkTool }>();
  const has = (name: string): boolean => Object.hasOwn(tools, name);
  const isShown = (name: string): boolean => Object.prototype.propertyIsEnumerable.call(tools, name);

  /** A tool that is not enumerable is not sent to the provider, but the SDK still finds it by its name. */
  function put(name: string, value: SdkTool | undefined, enumerable: boolean): void {
    // Delete first, so that the tool moves to the end, as it does in the registry's list when it comes back.
    delete tools[name];
    Object.defineProperty(tools, name, { value, enumerable, configurable: true, writable: true });
  }

  function add(signature: Signature, enumerable: boolean): void {
    if (made.has(signature.name) || has(signature.name)) return;
    const tool = adapt(signature);
    // Keep a copy, so that we can later tell whether the user has changed a field.
    made.set(signature.name, { signature, tool: { ...tool } });
    put(signature.name, tool, enumerable);
  }

  /** Updates a tool's description and schema from the registry, unless the user has changed that field. */
  function redefine(signature: Signature): void {
    const { name, description, inputSchema } = signature;
    const [old, current] = [made.get(name), tools[name]];
    if (!old || !current) return;
    if (old.signature.description === description && old.signature.inputSchema === inputSchema) return;
    const tool = adapt(signature);
    for (const field of ["description", "inputSchema"] as const)
      if (current[field] === old.tool[field]) Object.assign(current, { [field]: tool[field] });
    made.set(name, { signature, tool });
  }

  return {
    show(listed) {
      const names = new Set(listed.map(({ name }) => name));
      // Hide a tool that is no longer listed instead of deleting it: the SDK looks it up again to format its result.
      for (const name of made.keys()) if (!names.has(name) && isShown(name)) put(name, tools[name], false);
      for (const signature of listed) {
        const { name } = signature;
        add(signature, true);
        redefine(signature);
        if (made.has(name) && has(name) && !isShown(name)) put(name, tools[name], true);
      }
    },
    addHidden(available) {
      for (const signature of available) add(signature, false);
    },
    wasDeleted: (name) => made.has(name) && !has(name),
  };
}

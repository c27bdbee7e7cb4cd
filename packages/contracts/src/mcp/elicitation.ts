import type { JsonSchema } from "../tools/tool.js";

/** `form` asks for values. `url` asks the user to open a page, for what must not pass through the client. */
export type ElicitationMode = "form" | "url";

/** A server's question for the user. */
export interface Elicitation {
  server: string;
  message: string;
  /** Absent means `form`. */
  mode?: ElicitationMode;
  /** A flat object schema of the requested values. In URL mode it has no properties. */
  requestedSchema: JsonSchema;
  /** In URL mode: an http or https address that the server chose. Show all of it, and open it only if the user agrees. */
  url?: string;
}

/** The user's answer. Fields that are left out take the schema's defaults. In URL mode, `accept` agrees to open the page. */
export interface ElicitationAnswer {
  action: "accept" | "decline" | "cancel";
  content?: Record<string, string | number | boolean | string[]>;
}

/** Asks the user a server's question. `signal` aborts when the call ends, or the server takes the question back. */
export type ElicitationHandler = (
  question: Elicitation,
  options: { signal: AbortSignal },
) => ElicitationAnswer | Promise<ElicitationAnswer>;

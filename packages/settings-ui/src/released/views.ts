// What the routes of version 0.1 take and give.
import type { Diagnostic, Dimension, Selection } from "@saddlery/contracts";

/** A server as the form holds it. A stored secret is a key with a blank value. */
export type ServerForm = Record<
  "name" | "transport" | "command" | "args" | "env" | "url" | "headers",
  string
>;

export interface ServerView {
  form: ServerForm;
  state: string;
  details: string[];
  tools: string[];
  error?: string;
  /** Identifies the version of the server that is shown, so that no other version can be approved. */
  revision: string;
}

export interface SkillView {
  name: string;
  description: string;
  scope: string;
  path?: string;
  shadows: string[];
  /** Its folder's name in the store, if it can be deleted from there. */
  stored?: string;
}

export interface Views {
  servers: { servers: ServerView[]; notices: Diagnostic[] };
  skills: {
    total: number;
    skills: SkillView[];
    refused: { name: string; reason: string; stored?: string }[];
  };
  roles: {
    roles: {
      name: string;
      description?: string;
      selection: Selection;
      choices: Record<Dimension, string[]>;
    }[];
  };
  context: {
    sections: { layer: string; path?: string; text: string }[];
    costs: { name: string; tokens: number }[];
  };
  overview: { place: string; modes: Record<string, string | undefined> };
}

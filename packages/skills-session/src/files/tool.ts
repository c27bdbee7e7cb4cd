import {
  type Content,
  errorMessage,
  errorResult,
  imageTypeOf,
  isRecord,
  SaddleryError,
  type Tool,
  type ToolResult,
  textResult,
} from "@saddlery/contracts";
import { fillSkillFolder, skillLocation } from "@saddlery/skills-core";
import { block, originOf } from "../activation/blocks.js";
import { requireSkill } from "../activation/lookup.js";
import { fileEntryOf } from "../listing/listing.js";
import type { SkillSession, SkillSessionOptions } from "../types.js";
import { base64Of, requireBytes, textOf } from "./content.js";
import type { ResourceContext } from "./resources.js";

export const FILE_TOOL = "read_skill_file";
/** The path that stands for the list of a skill's files. */
export const ALL_FILES = ".";
/** Even at a token a character, a page stays under the registry's limit on a result. */
const PAGE_LENGTH = 20_000;
/** As base64 this is 5 MB, the most that Anthropic takes. */
const MAX_IMAGE_BYTES = 3_750_000;

interface FileRequest {
  name: string;
  path: string;
  offset: number;
  /** The attributes that say where the skill is from. */
  origin: Record<string, string>;
}

/** Where a page ends: after a line if one ends in its second half, and never inside a character. */
function pageEnd(text: string, offset: number, length: number): number {
  if (offset + length >= text.length) return text.length;
  const page = text.slice(offset, offset + length);
  const lineEnd = page.lastIndexOf("\n") + 1;
  if (lineEnd > length / 2) return offset + lineEnd;
  return offset + length + (/[\ud800-\udbff]$/.test(page) ? 1 : 0);
}

function pageOf(text: string, { name, path, offset, origin }: FileRequest, length: number): ToolResult {
  if (offset > 0 && offset >= text.length)
    return errorResult(
      `The offset ${offset} is past the end of "${path}", which has ${text.length} characters.`,
    );
  const end = pageEnd(text, offset, length);
  const page = block("skill_file", { name, path, ...origin }, text.slice(offset, end));
  if (end >= text.length) return textResult(page);
  const next = JSON.stringify({ name, path, offset: end });
  return textResult(
    `${page}\n[Cut at character ${end} of ${text.length}. For more, call ${FILE_TOOL} with ${next}.]`,
  );
}

/** Fills the folder placeholders in Markdown, which instructs the model as a body does. Other files are unchanged. */
function withFolder(text: string, { name, path }: FileRequest, context: ResourceContext): string {
  const { catalog, copies } = context;
  const skill = catalog.get(name);
  return skill && /\.md$/i.test(path)
    ? fillSkillFolder(copies?.located(skill) ?? skill, text, context)
    : text;
}

/** Returns a block that names the server, to precede an image from a server's skill. An image cannot go in a block. */
function captionOf({ name, path, origin }: FileRequest): Content[] {
  if (Object.keys(origin).length === 0) return [];
  return [{ type: "text", text: block("skill_file", { name, path, ...origin }, "The image follows.") }];
}

function resultOf(bytes: Uint8Array, request: FileRequest, options: ResourceContext): ToolResult {
  const { maxFilePageLength = PAGE_LENGTH, maxImageBytes = MAX_IMAGE_BYTES } = options;
  const { path } = request;
  const mimeType = imageTypeOf(bytes);
  if (mimeType && bytes.length > maxImageBytes)
    return errorResult(
      `The image "${path}" has ${bytes.length} bytes, over the limit of ${maxImageBytes} (maxImageBytes).`,
    );
  if (mimeType)
    return { content: [...captionOf(request), { type: "image", data: base64Of(bytes), mimeType }] };
  const text = textOf(bytes);
  if (text !== undefined) return pageOf(withFolder(text, request, options), request, maxFilePageLength);
  return errorResult(
    `"${path}" (${bytes.length} bytes) is neither text nor a PNG, JPEG, GIF or WebP image, so it cannot be shown.`,
  );
}

export function checkFileLimits({ maxFilePageLength, maxImageBytes }: SkillSessionOptions): void {
  for (const [option, value] of Object.entries({ maxFilePageLength, maxImageBytes })) {
    if (value !== undefined && !(value >= 1))
      throw new SaddleryError("option-invalid", `${option} must be at least 1; got ${value}.`);
  }
}

export function fileTool(session: SkillSession, options: ResourceContext): Tool {
  const { catalog, remote, maxFilePageLength = PAGE_LENGTH } = options;

  async function read(asked: Omit<FileRequest, "origin">, signal?: AbortSignal): Promise<ToolResult> {
    // No source is asked about a name here: a skill that is not known yet cannot have been loaded.
    const skill = remote.named(asked.name) ?? requireSkill(catalog, asked.name, "model");
    const request = { ...asked, name: skill.remote ? skill.name : asked.name, origin: originOf(skill) };
    const { name, path } = request;
    const asModel = { by: "model", signal } as const;
    if (skill.remote && !remote.asLoaded(skill))
      return errorResult(
        `The skill "${name}" is not loaded, or has changed since. Load it before you read its files.`,
      );
    const isFolder = path === ALL_FILES || path.replace(/\/$/, "") === skillLocation(skill);
    if (!isFolder) {
      const bytes = requireBytes(await session.readFile(name, path, asModel), path);
      return resultOf(bytes, request, options);
    }
    const files = await session.files(name, asModel);
    const mayHaveMore = skill.remote !== undefined && !skill.remote.files;
    if (files.length === 0)
      return textResult(`The skill "${name}" ${mayHaveMore ? "lists" : "has"} no files.`);
    return pageOf(files.map(fileEntryOf).join("\n"), request, maxFilePageLength);
  }

  return {
    name: FILE_TOOL,
    description: "Reads a file that comes with a skill: text in pages, and an image as an image.",
    inputSchema: {
      type: "object",
      properties: {
        name: { type: "string", description: "The skill's name." },
        path: {
          type: "string",
          description: `The path as the skill lists it, or "${ALL_FILES}" to list all.`,
        },
        offset: { type: "integer", minimum: 0, description: "Where to read on, as a cut page says." },
      },
      required: ["name", "path"],
    },
    annotations: { readOnlyHint: true },
    // Registry rules match only the name. The path is not a workspace path, so the session checks it instead.
    subject: { text: "name" },
    // Rules must see the skill's own name, and not an alias.
    normalizeInput(input) {
      if (!isRecord(input) || typeof input.name !== "string") return input;
      return { ...input, name: catalog.get(input.name)?.name ?? input.name };
    },
    async call(input, { signal } = {}) {
      const { name, path, offset: given } = isRecord(input) ? input : {};
      const offset = given ?? 0;
      if (typeof name !== "string" || typeof path !== "string")
        return errorResult('Give the skill as "name", and one of its files as "path".');
      if (typeof offset !== "number" || !Number.isInteger(offset) || offset < 0)
        return errorResult('"offset" must be a whole number, 0 or more.');
      try {
        return await read({ name, path, offset }, signal);
      } catch (error) {
        signal?.throwIfAborted();
        return errorResult(errorMessage(error));
      }
    },
  };
}

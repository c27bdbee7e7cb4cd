// Skills' files, as `skill://` resources.
import { Buffer, isUtf8 } from "node:buffer";
import type { ReadResourceResult, Resource, Server } from "@modelcontextprotocol/server";
import { errorMessage, SaddleryError } from "@saddlery/contracts";
import { fillSkillFolder } from "@saddlery/skills-core";
import { invalidParams, isForbidden, rethrowForClient } from "../errors.js";
import { refuseCursor } from "./cursors.js";
import { mimeTypeOf } from "./mime-types.js";
import { type PublishedSkill, reportFileLeftOut, resolveUri, type SkillsContext } from "./published-skill.js";
import { inTime } from "./skill-entry.js";
import { pageOfSkills } from "./skill-pages.js";
import { fileUri, SKILL_FILE } from "./skill-uri.js";
import { validDescription } from "./valid-header.js";

/** One of a skill's files, as a list has it. */
export function resourceOf({ skill, address }: PublishedSkill, path: string, name: string): Resource {
  return {
    uri: fileUri(address.root, path),
    name,
    mimeType: mimeTypeOf(path),
    ...(path === SKILL_FILE && { description: validDescription(skill) }),
  };
}

/**
 * Reads a skill's file. Sources report a missing file in many ways, so on a failure the skill's file list decides
 * between "not found" and a real error.
 */
async function readListed(target: PublishedSkill, path: string, signal: AbortSignal): Promise<Uint8Array> {
  try {
    return await target.read(path, signal);
  } catch (error) {
    if (path === SKILL_FILE || (await target.paths(signal)).includes(path)) throw error;
    const isExplained = error instanceof SaddleryError;
    throw invalidParams(
      isExplained ? error.message : `The skill "${target.skill.name}" has no file "${path}".`,
    );
  }
}

async function readByAlias(
  { skills }: SkillsContext,
  name: string,
  path: string,
  signal: AbortSignal,
): Promise<Uint8Array> {
  const options = { by: "model", signal } as const;
  if (path !== SKILL_FILE) return skills.readFile(name, path, options);
  return Buffer.from(fillSkillFolder({ name }, await skills.body(name, options)));
}

async function read(context: SkillsContext, uri: string, signal: AbortSignal): Promise<ReadResourceResult> {
  const { target, name, path } = await resolveUri(context, uri, signal);
  const bytes = Buffer.from(
    await (target ? readListed(target, path, signal) : readByAlias(context, name, path, signal)),
  );
  const mimeType = mimeTypeOf(path);
  // JSON spells a control character in six bytes, so a file with a NUL is smaller as a blob.
  const content =
    isUtf8(bytes) && (path === SKILL_FILE || !bytes.includes(0))
      ? { uri, mimeType: mimeType ?? "text/plain", text: bytes.toString() }
      : { uri, mimeType: mimeType ?? "application/octet-stream", blob: bytes.toString("base64") };
  return { contents: [content] };
}

export function serveResources(server: Server, context: SkillsContext): void {
  server.setRequestHandler("resources/templates/list", ({ params }) => {
    refuseCursor(params?.cursor);
    return { resourceTemplates: [] };
  });
  server.setRequestHandler("resources/list", async ({ params }, { mcpReq: { signal, envelope } }) => {
    async function resourcesOf(target: PublishedSkill): Promise<Resource[]> {
      const { skill, address } = target;
      const paths = await inTime(context, signal, target.paths).catch((error) => {
        signal.throwIfAborted();
        if (isForbidden(error)) throw error;
        reportFileLeftOut(context, skill, errorMessage(error));
        return [];
      });
      // The extension names a SKILL.md resource after its skill. Clients of the older protocols identify it by its
      // path.
      const isModern = envelope !== undefined;
      const mainName = isModern ? address.name : `${skill.name}/${SKILL_FILE}`;
      const others = paths.map((path) => resourceOf(target, path, `${skill.name}/${path}`));
      return [resourceOf(target, SKILL_FILE, mainName), ...others];
    }
    const { items, nextCursor } = await pageOfSkills(
      context,
      { cursor: params?.cursor, signal },
      resourcesOf,
    );
    return { resources: items, nextCursor };
  });
  server.setRequestHandler("resources/read", ({ params }, { mcpReq }) =>
    read(context, params.uri, mcpReq.signal).catch(rethrowForClient),
  );
}

// Installs and updates skills and plugins. An install asks questions, so it lasts over several requests.
import { abortable, SaddleryError } from "@saddlery/contracts";
import {
  type AddOptions,
  addPlugins,
  addSkills,
  checkInstalls,
  type InstallResult,
  removeInstall,
  updateInstalls,
} from "@saddlery/installer";
import { Hono } from "hono";
import type { Installed, InstallRequest, InstallStep, Outcome, Scope } from "../api.js";
import type { PageContext } from "../context.js";

/** How long an install waits for an answer. If its tab was closed, it keeps its fetched files for this long. */
const ANSWER_WAIT_MS = 30 * 60_000;

/** Takes the names that were chosen, or none to confirm, and gives the next step. */
type Answer = (names: string[]) => Promise<InstallStep>;

/**
 * Runs an install or an update. As on the command line, confirming the review also approves the servers shown in it.
 */
function install({ kind, source, name = "" }: InstallRequest, options: AddOptions): Promise<InstallResult> {
  if (source === undefined) return updateInstalls({ ...options, names: [name], approveServers: true });
  if (kind === "skill") return addSkills(source.trim(), options);
  return addPlugins(source.trim(), { ...options, approveServers: true });
}

/** Gives the first step. While a question is open, `questions` has the function that answers it. */
function start(
  page: PageContext,
  request: InstallRequest,
  questions: Map<string, Answer>,
): Promise<InstallStep> {
  const { workspace, operations, refresh } = page;
  const { id, scope, force } = request;
  let reply: (step: InstallStep) => void;
  const nextQuestion = (): Promise<InstallStep> =>
    new Promise((resolve) => {
      reply = resolve;
    });

  async function ask(step: InstallStep, signal: AbortSignal): Promise<string[]> {
    const answered = new Promise<string[]>((resolve) => {
      questions.set(id, (names) => {
        questions.delete(id);
        resolve(names);
        return Promise.race([nextQuestion(), done]);
      });
    });
    reply(step);
    const timer = setTimeout(() => operations.cancel(id), ANSWER_WAIT_MS).unref();
    try {
      return await abortable(answered, signal);
    } finally {
      clearTimeout(timer);
      questions.delete(id);
    }
  }

  const first = nextQuestion();
  const done = operations.run(id, async (signal): Promise<InstallStep> => {
    const { items, diagnostics } = await install(request, {
      ...{ workspace, scope, force, signal },
      choose: (found) => ask({ step: "choose", found }, signal),
      async confirm(reviews, diagnostics) {
        await ask({ step: "confirm", reviews, diagnostics }, signal);
        return true;
      },
    });
    await refresh();
    return { step: "done", items, diagnostics };
  });
  return Promise.race([first, done]);
}

async function installedIn({ workspace }: PageContext, scope: Scope): Promise<Installed[]> {
  if (workspace.fs) return [];
  try {
    const { items } = await checkInstalls({ workspace, scope });
    return items.map((item) => ({ ...item, scope }));
  } catch (error) {
    if (error instanceof SaddleryError && error.code === "lock-missing") return [];
    throw error;
  }
}

export function installRoutes(page: PageContext): Hono {
  const { workspace, refresh } = page;
  const questions = new Map<string, Answer>();
  return new Hono()
    .get("/", async (context) =>
      context.json([...(await installedIn(page, "project")), ...(await installedIn(page, "user"))]),
    )
    .post("/start", async (context) => context.json(await start(page, await context.req.json(), questions)))
    .post("/answer", async (context) => {
      const { id, names = [] } = await context.req.json<{ id: string; names?: string[] }>();
      const answer = questions.get(id);
      if (!answer)
        throw new SaddleryError(
          "install-declined",
          "This install has ended, and nothing was changed. Start it again.",
        );
      return context.json(await answer(names));
    })
    .post("/remove", async (context) => {
      const { kind, name = "", scope, force } = await context.req.json<Omit<InstallRequest, "id">>();
      const { items, diagnostics } = await removeInstall(kind, name, { workspace, scope, force });
      await refresh();
      return context.json({ paths: items.map(({ path }) => path), diagnostics } satisfies Outcome);
    });
}

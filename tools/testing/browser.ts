// The settings page in a real browser.
import { readFileSync } from "node:fs";
import { createHost, type HostOptions } from "@saddlery/host";
import { createSettingsPage, type SettingsPageOptions, serveLocally } from "@saddlery/settings-ui";
import type { Locator, Page } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { chromiumPath, openBrowser } from "./chromium.js";
import { type Files, type Sandbox, sandbox } from "./files.js";

const hasNoBrowser = !chromiumPath && !process.env.REQUIRE_BROWSER;
if (hasNoBrowser) console.warn("The browser tests are skipped: there is no chromium on PATH or in CHROMIUM.");

export const browserTest: ReturnType<typeof test.skipIf> = test.skipIf(hasNoBrowser);

/** A project whose page is served until the test ends. */
export interface Site extends Sandbox {
  url: string;
  json(path: string): unknown;
  /** Calls one of the page's own routes. With a body, it posts. */
  api(path: string, body?: object): Promise<unknown>;
}

/** With `hostOptions`, the page is given a host, as an embedder would. */
export async function servePage(
  files: Files = {},
  { hostOptions, ...options }: Partial<SettingsPageOptions> & { hostOptions?: Partial<HostOptions> } = {},
): Promise<Site> {
  const box = sandbox(files);
  const { workspace } = box;
  const host = hostOptions && (await createHost({ workspace, ...hostOptions }));
  const page = await createSettingsPage({ workspace, host, ...options });
  const { origin, token, close } = await serveLocally(page.fetch, { token: page.token });
  onTestFinished(async () => {
    close();
    await page.close();
    await host?.close();
  });
  const base = origin + (options.basePath ?? "");
  return {
    ...box,
    url: `${base}/?token=${token}`,
    json: (path) => JSON.parse(readFileSync(box.at(path), "utf8")),
    async api(path, body) {
      const init = body && { method: "POST", body: JSON.stringify(body) };
      return (
        await fetch(`${base}/api/page/${path}`, { ...init, headers: { authorization: `Bearer ${token}` } })
      ).json();
    },
  };
}

/** One tab of a browser. Its locators find only what is visible. */
export interface Visit {
  page: Page;
  card(name: string): Locator;
  button(name: string, within?: Locator): Locator;
  field(label: string): Locator;
  click(name: string, within?: Locator): Promise<void>;
  fill(fields: Record<string, string>): Promise<void>;
  see(text: string | RegExp, within?: Locator): Promise<void>;
  open(tab: string): Promise<void>;
  /** Says yes in the dialog, and gives what it said. */
  confirm(verb: string): Promise<string>;
  /** All that the server has answered so far. */
  received(): Promise<string>;
}

/** An uncaught error in the page, or a breach of its content policy, fails the test. */
export async function visit({ url }: Site, hash = ""): Promise<Visit> {
  const browser = await openBrowser();
  const context = await browser.newContext();
  const page = await context.newPage();
  const faults: string[] = [];
  const answers: Promise<string>[] = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => /Content Security/.test(message.text()) && faults.push(message.text()));
  page.on("response", (response) => {
    if (!response.url().endsWith("/events")) answers.push(response.text().catch(() => ""));
  });
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url + hash);

  const body = page.locator("body");
  const button: Visit["button"] = (name, within = body) => within.getByRole("button", { name, exact: true });
  const field: Visit["field"] = (label) => page.getByLabel(label, { exact: true }).filter({ visible: true });
  return {
    ...{ page, button, field },
    card: (name) => page.getByRole("article", { name, exact: true }),
    click: (name, within) => button(name, within).click(),
    async fill(fields) {
      for (const [label, value] of Object.entries(fields)) await field(label).fill(value);
    },
    see: (text, within = body) => within.getByText(text).filter({ visible: true }).first().waitFor(),
    async open(tab) {
      const link = page.getByRole("navigation", { name: "Sections" }).getByRole("link", { name: tab });
      await link.click();
      await link.and(page.locator("[aria-current]")).waitFor();
    },
    async confirm(verb) {
      const dialog = page.getByRole("dialog");
      const text = await dialog.innerText();
      await button(verb, dialog).click();
      return text;
    },
    received: async () => (await Promise.all(answers)).join(),
  };
}

import { existsSync, readFileSync } from "node:fs";
import { request } from "node:http";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { faulty, realServer, sandbox, skillFile } from "#testing";
import { createSettingsPage, serveLocally } from "./index.js";

const executablePath =
  process.env.CHROMIUM ??
  process.env.PATH.split(delimiter)
    .map((folder) => join(folder, "chromium"))
    .find(existsSync);
const hasNoBrowser = !executablePath && !process.env.REQUIRE_BROWSER;
if (hasNoBrowser) console.warn("The browser tests are skipped: there is no chromium on PATH or in CHROMIUM.");

async function start(files, options) {
  const box = sandbox(files);
  const settings = await createSettingsPage({ workspace: box.workspace, ...options });
  const server = await serveLocally(settings.fetch, { token: settings.token });
  onTestFinished(() => server.close() ?? settings.close());
  return { ...box, ...server, settings, json: (path) => JSON.parse(readFileSync(box.at(path), "utf8")) };
}

async function browse({ origin, token }) {
  const browser = await chromium.launch({
    executablePath,
    args: ["--disable-background-networking", "--disable-component-update"],
  });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const [received, faults] = [[], []];
  page.on("response", (response) => received.push(response.text().catch(() => "")));
  page.on("pageerror", (error) => faults.push(error)).on("dialog", (dialog) => dialog.accept());
  await page.goto(`${origin}/?token=${token}`);
  const click = (name, within = page) => within.getByRole("button", { name, exact: true }).click();
  const fill = async (fields) => {
    for (const [label, value] of Object.entries(fields))
      await page.getByLabel(label, { exact: true }).fill(value);
  };
  return {
    page,
    click,
    fill,
    faults,
    received: async () => (await Promise.all(received)).join(),
    see: (text) => page.getByText(text).first().waitFor(),
  };
}

test("requests without the token, or with a foreign Origin or Host, are refused, mounted or served", async () => {
  const { origin, token, settings } = await start({}, { basePath: "/settings" });
  const authorization = `Bearer ${token}`;
  const cases = [
    {},
    { authorization: "Bearer x" },
    { authorization, origin: "http://evil.test" },
    { authorization, origin: "null" },
    { authorization, host: "evil.test" },
    { authorization, origin },
  ];
  const served = (headers) =>
    new Promise((resolve) =>
      request(`${origin}/settings/api/servers`, { headers }, (response) =>
        resolve(response.resume().statusCode),
      ).end(),
    );
  const mounted = async (headers) =>
    (await settings.fetch(new Request(`${origin}/settings/`, { headers }))).status;
  for (const send of [served, mounted])
    expect(await Promise.all(cases.map(send))).toEqual([401, 401, 403, 403, 403, 200]);
  expect((await fetch(`${origin}/settings?token=${token}`)).headers.get("content-security-policy")).toMatch(
    /^default-src 'none'/,
  );
});

test.skipIf(hasNoBrowser)(
  "a server is saved only once it answers, and an edit keeps a secret that the browser never gets",
  async () => {
    const site = await start({}, { client: "a-society" });
    const { page, click, fill, see, received, faults } = await browse(site);
    await click("Add server");
    await fill({
      Name: "Bad Name",
      Command: "node",
      Arguments: faulty("dies").args.join("\n"),
      Environment: "POT=canary",
    });
    await click("Connect and save");
    await page.locator("#name-note.problem").waitFor();
    await fill({ Name: "memory" });
    await click("Connect and save");
    await see("exited with status 3");
    expect([
      existsSync(site.at("repo/.a-society")),
      await page.getByLabel("Environment").inputValue(),
    ]).toEqual([false, "POT=canary"]);

    await fill({ Arguments: realServer("memory") });
    await page.getByLabel("Command").press("Enter");
    await see("read_graph");
    await click("Edit");
    expect(await page.getByLabel("Environment").inputValue()).toBe("POT=");
    await fill({ Environment: "POT=\nNEW=other" });
    await click("Connect and save");
    await see("sets NEW");
    await click("Auto");
    await see("A model chooses");
    expect(site.json("repo/.a-society/settings.json")).toMatchObject({
      automation: { mcpServers: "auto" },
      mcpServers: [{ envKeys: ["POT", "NEW"], toolNames: expect.arrayContaining(["read_graph"]) }],
    });
    expect([
      Object.values(site.json("repo/.a-society/secrets.json")),
      (await received()).includes("canary"),
      faults,
    ]).toEqual([["canary", "other"], false, []]);
    await click("Delete");
    await see("No servers yet");
    expect(site.json("repo/.a-society/secrets.json")).toEqual({});
  },
);

test.skipIf(hasNoBrowser)(
  "skills among 5,000 are found, imported and shown as text; servers are approved and roles chosen for",
  async () => {
    const html = "<img src=x onerror=alert(1)>";
    const site = await start({
      ...Object.fromEntries(
        Array.from({ length: 5000 }, (_, n) => [`repo/skills/s${n}/SKILL.md`, skillFile(`s${n}`)]),
      ),
      "repo/skills/html/SKILL.md": skillFile(`"${html}"`, "<script>alert(2)</script>"),
      "repo/.saddlery/skills/broken/SKILL.md": "",
      "repo/.saddlery/settings.json": JSON.stringify({
        mcpServers: [{ id: "1", name: "pot", ...faulty("", undefined) }],
      }),
      "repo/.saddlery/agents/cook.md": "Cook.",
      "repo/AGENTS.md": "ROOT RULES",
      "in/SKILL.md": skillFile("tea"),
    });
    const { page, click, fill, see, faults } = await browse(site);
    await click("Approve");
    await see("ready");
    await page.getByRole("link", { name: "Skills" }).click();
    await see("The file is empty.");
    await page.getByRole("article", { name: html }).getByText("Preview").click();
    await see("<script>alert(2)</script>");
    expect([
      await page.locator("main img, main script").count(),
      await page.getByRole("article").count(),
    ]).toEqual([0, 51]);
    await fill({ "Folder to import": site.at("in"), "Search skills": "tea" });
    await click("Import");
    await see("About tea");
    await click("Delete", page.getByRole("article", { name: "broken" }));
    await expect
      .poll(() => ["tea", "broken"].map((name) => existsSync(site.at(`repo/.saddlery/skills/${name}`))))
      .toEqual([true, false]);

    await page.getByRole("link", { name: "Roles" }).click();
    await click("pot");
    await page.getByRole("button", { name: "pot", pressed: true }).waitFor();
    expect(Object.values(site.json("home/.local/state/saddlery/selections.json").selections)).toEqual([
      { servers: ["pot"] },
    ]);
    await page.setViewportSize({ width: 360, height: 700 });
    await page.getByRole("link", { name: "Context" }).click();
    await Promise.all([see("Server: pot"), see("ROOT RULES")]);
    expect([await page.evaluate("document.documentElement.scrollWidth"), faults]).toEqual([360, []]);
  },
);

import { execFileSync } from "node:child_process";
import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { describe, expect, test } from "vitest";
import { sandbox, savedForms } from "#testing";
import {
  editFile,
  findProject,
  isInside,
  openTrustStore,
  readText,
  realPath,
  userFolders,
  withLock,
} from "./index.js";

describe("places", () => {
  test("the project ends at the nearest .git, a worktree's file included", () => {
    const { workspace, at } = sandbox({ "repo/wt/.git": "gitdir: .." }, "repo/wt/a");
    expect(findProject(workspace)).toEqual({
      root: at("repo/wt"),
      folders: [at("repo/wt/a"), at("repo/wt")],
      hasGit: true,
    });
  });

  test("without git the project is cwd alone", () => {
    const { workspace, at } = sandbox({}, "loose/a");
    expect(findProject(workspace).folders).toEqual([at("loose/a")]);
  });

  test("a relative XDG variable is ignored", () => {
    const { workspace, at } = sandbox({}, "repo", { XDG_CONFIG_HOME: "here", XDG_CACHE_HOME: "/c" });
    expect(userFolders(workspace)).toMatchObject({
      config: at("home/.config/saddlery"),
      cache: "/c/saddlery",
    });
  });

  test("a real path follows links to files that do not exist yet, and ends in a loop", () => {
    const { at } = sandbox({
      "a/deep/": "",
      ln: { link: "a/deep" },
      gone: { link: "ln/new" },
      loop: { link: "loop" },
    });
    expect(realPath(at("gone"))).toBe(at("a/deep/new"));
    expect(realPath(`${at("ln")}/../new`)).toBe(at("a/new"));
    expect(realPath(at("loop"))).toBe(at("loop"));
    expect([isInside("/a", "/a/..b"), isInside("/a", "/ab")]).toEqual([true, false]);
  });
});

describe("files", () => {
  const text = "café “noir”\n";

  test.each(Object.keys(savedForms(text)))(
    "a %s file reads clean and keeps its encoding when edited",
    async (form) => {
      const { at } = sandbox({ a: savedForms(text)[form] });
      expect(readText(at("a")).replace("\r", "")).toBe(text);
      await editFile(at("a"), (old) => old.replace("noir", "lait"));
      expect(readFileSync(at("a"))).toEqual(savedForms(text.replace("noir", "lait"))[form]);
    },
  );

  describe("UTF-8 with stray bytes", () => {
    const damaged = (word) =>
      Buffer.concat([Buffer.from("é – 茶 "), Buffer.of(0xe9), Buffer.from(word), Buffer.of(0xe2, 0x80, 10)]);

    test("loses only those when read, and none when edited", async () => {
      const { at } = sandbox({ a: damaged("noir") });
      expect(readText(at("a"))).toBe("é – 茶 \uFFFDnoir\uFFFD\n");
      await editFile(at("a"), (old) => old.replace("noir", "thé vert"));
      expect(readFileSync(at("a"))).toEqual(damaged("thé vert"));
    });

    test("is left alone by an edit that cannot tell which of them stay", async () => {
      const { at } = sandbox({ a: damaged("noir") });
      await expect(editFile(at("a"), (old) => old.replace("\uFFFD", ""))).rejects.toThrow("not UTF-8");
      expect(readFileSync(at("a"))).toEqual(damaged("noir"));
    });
  });

  test.each(["CAFÉ”", "Não é", "5 €", "Größe – “Maß”"])(
    "%s in Windows-1252 is not taken for UTF-8",
    (word) => {
      const bytes = [...word].map(
        (sign) => ({ "”": 0x94, "“": 0x93, "€": 0x80, "–": 0x96 })[sign] ?? sign.charCodeAt(0),
      );
      const { at } = sandbox({ a: Buffer.from([...bytes, 32, 0xe9]) });
      expect(readText(at("a"))).toBe(`${word} é`);
    },
  );

  test("a missing file is undefined; a pipe and an oversized file are refused", () => {
    const { at } = sandbox({ big: "12345" });
    execFileSync("mkfifo", [at("pipe")]);
    expect(readText(at("none"))).toBeUndefined();
    expect(() => readText(at("pipe"))).toThrow("not a regular file");
    expect(() => readText(at("big"), { maxBytes: 4 })).toThrow("limit of 4 bytes");
  });

  test("an edit goes through a chain of links and keeps the mode", async () => {
    const { at } = sandbox({ "dots/a": "1", b: { link: "dots/a" }, c: { link: "b" } });
    chmodSync(at("dots/a"), 0o664);
    await editFile(at("c"), (old) => `${old}2`);
    expect([readText(at("dots/a")), lstatSync(at("c")).isSymbolicLink()]).toEqual(["12", true]);
    expect(statSync(at("dots/a")).mode & 0o777).toBe(0o664);
    expect(readdirSync(at("dots"))).toEqual(["a"]);
  });

  test("a dangling link and a read-only file are refused", async () => {
    const { at } = sandbox({ a: { link: "none" }, b: "1" });
    chmodSync(at("b"), 0o444);
    await expect(editFile(at("a"), () => "x")).rejects.toMatchObject({ code: "link-broken" });
    await expect(editFile(at("b"), () => "x")).rejects.toMatchObject({ code: "file-read-only" });
  });

  test("an outside edit made meanwhile is kept", async () => {
    const { at } = sandbox({ a: "old" });
    await editFile(at("a"), (old) => {
      if (old === "old") writeFileSync(at("a"), "theirs");
      return `${old} ours`;
    });
    expect(readText(at("a"))).toBe("theirs ours");
  });

  test("a dead owner's lock is taken over, and a live one's is waited for", async () => {
    const dead = execFileSync("sh", ["-c", "echo $$"], { encoding: "utf8" }).trim();
    const { at } = sandbox({ [`a.saddlery-lock/${dead}.${hostname().replace(/[^\w-]/g, "_")}.x`]: "" });
    const inner = () => withLock(at("a"), async () => 1, { lockTimeoutMs: 20 });
    expect(await inner()).toBe(1);
    await expect(withLock(at("a"), inner)).rejects.toMatchObject({ code: "file-locked" });
  });
});

describe("trust", () => {
  const approval = { id: "a", content: { command: "x", env: { K: "canary" } } };

  test("an approval holds for one content in one project, by its real path", async () => {
    const { workspace, at } = sandbox({ alias: { link: "repo" }, "other/.git/": "" });
    const store = openTrustStore(workspace);
    await store.approve([approval]);
    const from = (cwd) => openTrustStore({ ...workspace, cwd: at(cwd) });
    expect(await from("alias").isApproved({ id: "a", content: { env: { K: "canary" }, command: "x" } })).toBe(
      true,
    );
    expect(await from("other").isApproved(approval)).toBe(false);
    expect(await store.isApproved({ id: "a", content: { command: "y" } })).toBe(false);
    expect(readText(store.path)).not.toContain("canary");
    expect(await store.revoke()).toEqual(["a"]);
    expect(await store.isApproved(approval)).toBe(false);
  });

  test.each([
    ['{"version":2}', "store-too-new"],
    ['{"version":', "store-damaged"],
  ])("the store %s is refused and left alone", async (content, code) => {
    const { workspace } = sandbox({ "home/.local/state/saddlery/trust.json": content });
    const store = openTrustStore(workspace);
    await expect(store.approve([approval])).rejects.toMatchObject({ code });
    expect(readText(store.path)).toBe(content);
  });
});

// The browser that the tests of one file share.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Browser } from "playwright-core";

export const chromiumPath: string | undefined =
  process.env.CHROMIUM ??
  process.env.PATH?.split(delimiter)
    .map((folder) => join(folder, "chromium"))
    .find(existsSync);

/** Each new window would load these, which takes more time than most tests. No page can see them. */
const WINDOW_FEATURES: string[] = [
  "WebUIOmniboxPopup",
  "WebUIOmniboxAimPopup",
  "SpareRendererForSitePerProcess",
];
/**
 * These use the network, or make automation unreliable. Playwright turns them off too, but our `--disable-features`
 * replaces its own.
 */
const PLAYWRIGHT_FEATURES: string[] = [
  "AimEnabled",
  "AvoidCorsURLLoaderRestartOnRedirect",
  "AvoidUnnecessaryBeforeUnloadCheckSync",
  "DestroyProfileOnBrowserClose",
  "HttpsUpgrades",
  "LensOverlay",
  "MediaRouter",
  "NetworkTimeServiceQuerying",
  "OptimizationHints",
  "PaintHolding",
  "PreconnectToSearch",
];

let launched: Promise<Browser> | undefined;

async function launch(): Promise<Browser> {
  const { chromium } = await import("playwright-core");
  return chromium.launch({
    executablePath: chromiumPath,
    args: [
      "--disable-background-networking",
      "--disable-component-update",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
      `--disable-features=${[...WINDOW_FEATURES, ...PLAYWRIGHT_FEATURES].join(",")}`,
    ],
  });
}

/** Starts the browser at the first call. */
export function openBrowser(): Promise<Browser> {
  launched ??= launch();
  return launched;
}

/** setup.ts calls this after each test file. It does nothing if no browser is open. */
export async function closeBrowser(): Promise<void> {
  const closing = launched;
  launched = undefined;
  // The tests have already reported a browser that failed to start.
  const browser = await closing?.catch(() => undefined);
  await browser?.close();
}

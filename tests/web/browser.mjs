// Opens local pages in the system's own Chromium or Firefox, through Puppeteer.
import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";

export const LAPTOP = { width: 1280, height: 720 };
export const PHONE = { width: 390, height: 740 };

// Most of a test's cost is the browser's own: processes, a GPU in software, and its hidden pages.
const UNUSED_FEATURES = [
  "BackForwardCache,RenderDocument,SpareRendererForSitePerProcess",
  "InitialWebUI,PreloadTopChromeWebUI,WebUIOmniboxAimPopup,WebUIOmniboxPopup",
];
const CHROMIUM_FLAGS = [
  "--no-sandbox", // it refuses root, and containers
  "--force-prefers-reduced-motion",
  "--disable-gpu",
  "--disable-software-rasterizer",
  `--disable-features=${UNUSED_FEATURES.join()}`,
];
const FIREFOX_PREFERENCES = {
  "dom.ipc.processPrelaunch.enabled": false,
  "browser.newtab.preload": false,
  "ui.prefersReducedMotion": 1,
  "fission.autostart": false,
  "browser.sessionhistory.max_total_viewers": 0,
};

/** Starts $BROWSER_UNDER_TEST, by default chromium, with one tab. */
export async function startBrowser() {
  const name = process.env.BROWSER_UNDER_TEST ?? "chromium";
  const isFirefox = name.includes("firefox");
  const browser = await puppeteer.launch({
    browser: isFirefox ? "firefox" : "chrome",
    executablePath: execFileSync("sh", ["-c", 'command -v "$0"', name]).toString().trim(),
    args: isFirefox ? [] : CHROMIUM_FLAGS,
    extraPrefsFirefox: FIREFOX_PREFERENCES,
    defaultViewport: LAPTOP,
    timeout: 120_000,
  });
  const page = await browser.newPage(); // Firefox's first tab lacks the focus
  page.setDefaultTimeout(120_000);

  /** @type {string[]} The errors of the pages so far. */
  const complaints = [];
  page.on("pageerror", (error) => complaints.push(String(error)));
  page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));

  return {
    page,
    complaints,
    close: () => browser.close(),
    /** @param {string} file */
    async open(file, viewport = LAPTOP) {
      if (page.viewport()?.width !== viewport.width) {
        await page.setViewport(viewport);
      }
      await page.goto(pathToFileURL(file).href);
    },
    /** @param {string} selector */
    texts: (selector) => page.$$eval(selector, (all) => all.map((one) => one.textContent ?? "")),
  };
}

// Drives headless Chromium through its DevTools pipe, so that the tests need no package and no port.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

const FLAGS = [
  "--headless",
  "--remote-debugging-pipe",
  "--no-first-run",
  "--disable-gpu",
  "--disable-lcd-text",
  "--disable-quic",
  "--disable-sync",
  "--disable-background-networking",
  "--disable-component-update",
  "--host-resolver-rules=MAP * ~NOTFOUND",
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];

export class Chromium {
  /** @type {string[]} Console messages, exceptions, dialogs and requests for anything but files. */
  complaints = [];
  /** @type {Map<number | string, (message: any) => void>} By a command's id or an event's name. */
  waiting = new Map();
  lastId = 0;
  unread = "";
  /** @type {string | undefined} */
  sessionId;

  /** @param {string} profile A folder for Chromium's own files. */
  constructor(profile) {
    const flags = [...FLAGS, `--user-data-dir=${resolve(profile)}`];
    this.child = spawn(process.env.CHROMIUM ?? "chromium", flags, {
      stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
    });
    this.commands = /** @type {import("node:stream").Writable} */ (this.child.stdio[3]);
    const replies = /** @type {import("node:stream").Readable} */ (this.child.stdio[4]);
    replies.setEncoding("utf8").on("data", (text) => {
      const messages = (this.unread + text).split("\0");
      this.unread = messages.pop() ?? "";
      messages.forEach((message) => this.receive(JSON.parse(message)));
    });
  }

  /** @param {any} message */
  receive(message) {
    const { method = "", params } = message;
    const isRemote =
      method === "Network.requestWillBeSent" && !params.request.url.startsWith("file:");
    if (isRemote || /consoleAPI|exceptionThrown|entryAdded|DialogOpening/.test(method)) {
      this.complaints.push(JSON.stringify(message));
    }
    this.waiting.get(message.id ?? method)?.(message);
  }

  /**
   * @param {number | string} key
   * @returns {Promise<any>}
   */
  waitFor(key) {
    return new Promise((done) => this.waiting.set(key, done));
  }

  /** @param {string} method */
  async send(method, params = {}) {
    const id = ++this.lastId;
    this.commands.write(`${JSON.stringify({ id, method, params, sessionId: this.sessionId })}\0`);
    const { result, error } = await this.waitFor(id);
    if (error) {
      throw new Error(`${method}: ${error.message}`);
    }
    return result;
  }

  async attach() {
    const { targetId } = await this.send("Target.createTarget", { url: "about:blank" });
    const session = await this.send("Target.attachToTarget", { targetId, flatten: true });
    this.sessionId = session.sessionId;
    for (const domain of ["Page", "Runtime", "Log", "Network"]) {
      await this.send(`${domain}.enable`);
    }
  }

  /** @param {string} path */
  async open(path, width = 1400, height = 940) {
    if (!this.sessionId) {
      await this.attach();
    }
    const metrics = { width, height, deviceScaleFactor: 1, mobile: false };
    await this.send("Emulation.setDeviceMetricsOverride", metrics);
    const loaded = this.waitFor("Page.loadEventFired");
    await this.send("Page.navigate", { url: pathToFileURL(path).href });
    await loaded;
  }

  /** @param {string} expression */
  async evaluate(expression) {
    const options = { expression, returnByValue: true, awaitPromise: true };
    const { result, exceptionDetails } = await this.send("Runtime.evaluate", options);
    if (exceptionDetails) {
      throw new Error(`${expression}: ${result.description}`);
    }
    return result.value;
  }

  /**
   * @param {string} selector
   * @returns {Promise<string[]>}
   */
  texts(selector) {
    const elements = `document.querySelectorAll(${JSON.stringify(selector)})`;
    return this.evaluate(`[...${elements}].map((element) => element.textContent)`);
  }

  /**
   * Clicks at an offset from the element's top left corner.
   * @param {string} selector
   */
  async click(selector, dx = 4, dy = 4) {
    const element = `document.querySelector(${JSON.stringify(selector)})`;
    const box = await this.evaluate(`${element}.getBoundingClientRect().toJSON()`);
    for (const type of ["mousePressed", "mouseReleased"]) {
      const place = { x: box.x + dx, y: box.y + dy };
      await this.send("Input.dispatchMouseEvent", {
        type,
        button: "left",
        clickCount: 1,
        ...place,
      });
    }
  }

  /** @param {string} key */
  async press(key) {
    for (const type of ["keyDown", "keyUp"]) {
      await this.send("Input.dispatchKeyEvent", { type, key });
    }
  }

  /** @param {string} path */
  async screenshot(path) {
    const { data } = await this.send("Page.captureScreenshot");
    writeFileSync(path, Buffer.from(data, "base64"));
  }

  async close() {
    this.sessionId = undefined;
    await Promise.all([once(this.child, "exit"), this.send("Browser.close")]);
  }
}

// Looks at the report that page.sh made.
import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";
import { PHONE, startBrowser } from "../../web/browser.mjs";

const HOSTILE = "a <b> `touch x` 'c' \"d\" $(touch x) @e \\ {{table}} <\\x0a\\xff.scm";
const PAPER = { width: 700, height: 1000 }; // A4, within its margins
const { page, open, texts, complaints, close } = await startBrowser();
afterEach(() => assert.deepEqual(complaints.splice(0), []));
after(close);

const pageWidth = () => page.$eval("html", (html) => html.scrollWidth);

test("every chart is drawn, and names stay text", async () => {
  await open("report/index.html");
  assert.equal((await texts("h3")).filter((name) => name === HOSTILE).length, 5);
  const widths = await page.$$eval("img", (all) => all.map((img) => img.naturalWidth));
  assert.ok(widths.length >= 9 && widths.every((width) => width > 0));
});

test("on paper, no column is off the edge", async () => {
  await open("report/index.html", PAPER);
  await page.emulateMediaType("print");
  assert.equal(await pageWidth(), PAPER.width);
  await page.emulateMediaType();
});

test("on a phone, the table of sizes shows its crossings without scrolling", async () => {
  await open("sizes/index.html", PHONE);
  assert.equal(await page.$eval(".overview", (box) => box.scrollWidth - box.clientWidth), 0);
});

test("on a phone, the text of each chart is whole, and 12 pixels or more", async () => {
  await open("report/index.html", PHONE);
  assert.equal(await pageWidth(), PHONE.width);
  const charts = await page.$$eval("img", (all) => all.map((img) => [img.src, img.width]));
  for (const [url, width] of charts) {
    await page.goto(String(url));
    const faults = await page.$eval(
      "svg",
      (svg, shown) => {
        const frame = svg.getBoundingClientRect();
        const scale = shown / svg.viewBox.baseVal.width;
        const isFaulty = (/** @type {Element} */ text) => {
          const { left, right } = text.getBoundingClientRect();
          const size = scale * parseFloat(getComputedStyle(text).fontSize);
          return size < 12 || left < frame.left - 1 || right > frame.right + 1;
        };
        return [...svg.querySelectorAll("text")].filter(isFaulty).map((text) => text.textContent);
      },
      Number(width),
    );
    assert.deepEqual(faults, [], String(url));
  }
});

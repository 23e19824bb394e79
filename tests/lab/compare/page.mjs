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

test("every chart is drawn at the page's width, and names stay text", async () => {
  await open("report/index.html");
  assert.equal((await texts("h3")).filter((name) => name === HOSTILE).length, 3);
  const widths = await page.$$eval("img", (all) => all.map((img) => img.naturalWidth && img.width));
  assert.ok(widths.length >= 7 && widths.every((width) => width === 900));
});

/** The texts of a picture that are too small when shown at that width, cut off, or overprinted. */
function faultyTexts(/** @type {SVGSVGElement} */ svg, /** @type {number} */ shown) {
  const frame = svg.getBoundingClientRect();
  const scale = shown / svg.viewBox.baseVal.width;
  const texts = [...svg.querySelectorAll("text")].filter((text) => text.textContent?.trim());
  const boxes = texts.map((text) => text.getBoundingClientRect());
  const isFaulty = (/** @type {Element} */ text, /** @type {number} */ i) => {
    const { left, right, top, bottom, height } = boxes[i];
    const [high, low] = [top + height / 4, bottom - height / 4];
    const hits = boxes.filter(
      (b) => b.left < right && b.right > left && b.top < low && b.bottom > high,
    );
    const size = scale * parseFloat(getComputedStyle(text).fontSize);
    return size < 11 || left < frame.left - 1 || right > frame.right + 1 || hits.length > 1;
  };
  return texts.filter(isFaulty).map((text) => text.textContent);
}

for (const [medium, viewport] of Object.entries({ print: PAPER, screen: PHONE })) {
  test(`at ${viewport.width} pixels, the tables fit and each chart's text is legible`, async () => {
    await page.emulateMediaType(medium);
    for (const report of ["report", "sizes"]) {
      await open(`${report}/index.html`, viewport);
      assert.equal(await pageWidth(), viewport.width);
      const charts = await page.$$eval("img", (all) =>
        all.map((img) => [img.currentSrc, img.width]),
      );
      for (const [url, width] of charts) {
        await page.goto(String(url));
        assert.deepEqual(await page.$eval("svg", faultyTexts, Number(width)), [], String(url));
      }
    }
  });
}

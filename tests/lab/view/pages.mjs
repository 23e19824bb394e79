// Uses the pages that chromium.sh made, with real clicks and keys.
import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";
import { LAPTOP, PHONE, startBrowser } from "../../web/browser.mjs";

const HOSTILE = "a <b> `touch x` 'c' \"d\" $(touch x) @e \\ {{table}} <\\x0a\\xff.scm";
const { page, open, texts, complaints, close } = await startBrowser();
afterEach(() => assert.deepEqual(complaints.splice(0), []));
after(close);

/** @param {string} selector */
async function text(selector) {
  return (await texts(selector)).join("\n");
}

/** @param {Parameters<typeof page.keyboard.press>[0][]} keys */
async function press(...keys) {
  for (const key of keys) {
    await page.keyboard.press(key);
  }
}

/** @param {string} selector */
function boxes(selector) {
  return page.$$eval(selector, (all) => all.map((one) => one.getBoundingClientRect().toJSON()));
}

/** @param {string} selector */
async function clickOn(selector) {
  const [{ x, y, width, height }] = await boxes(selector);
  await page.mouse.click(x + width / 2, y + height / 2);
}

test("buttons and keys step both ways, and stop at the ends", async () => {
  await open("sharing.html");
  await press("ArrowLeft");
  assert.match(await text("#position"), /^Step 1 of/);
  await page.click("#forward");
  await press("ArrowRight", " ");
  assert.match(
    await text("#position"),
    /^Step 4 of/,
    "Space presses the button that has the focus",
  );
  assert.equal(await text("#play"), "Play");
  await page.click("#back");
  assert.match(await text("#position"), /^Step 3 of/);
  await press("End", "ArrowRight");
  assert.match(await text("#position"), /^Step (\d+) of \1$/);
  await press("Home");
  assert.match(await text("#position"), /^Step 1 of/);
});

test("play goes on to the next step, and stays on the last", async () => {
  await open("sharing.html");
  await press(",", " ");
  assert.match(await text("#position"), /^Step 2 of/);
  assert.equal(await text("#play"), "Pause");
  await page.waitForFunction(() =>
    document.querySelector(".basis")?.textContent?.includes("Replay"),
  );
  await press("End", " ");
  assert.match(await text(".basis"), /^Replay/);
  await press(" ", "End", ",", " ");
  assert.match(await text("#position"), /^Step (\d+) of \1$/);
  assert.equal(await text("#play"), "Play");
});

test("Cheney's scan is drawn, and selecting does not lose the place", async () => {
  await open("sharing.html");
  await press(".", ".", ".", ".", "j", "j");
  assert.match(await text(".caption"), /Replay of the textbook's[^]*Root alias .* already copied/);
  assert.deepEqual(await texts(".roots .active"), ["alias"]);
  assert.deepEqual(await texts(".cursor"), ["scan", "top"]);
  assert.deepEqual(await texts(".stage .forwarded"), ["→0", "→1"]);
  assert.match(await text("#inspector"), /Value \(2 3\).*xs -> cdr/);
  await press(".", "k");
  assert.match(await text("#inspector"), /Value \(3\)/);
});

test("roots and paths are not passed off as those of another time", async () => {
  await open("roots.html");
  await press(",", "j");
  assert.match(await text(".basis"), /lazy sweep/);
  assert.equal(await page.$eval(".roots", (roots) => getComputedStyle(roots).visibility), "hidden");
  assert.match(await text("#inspector"), /^At the collection's last pause/);
});

test("a cell shows its value and its path, by click or by key", async () => {
  await open("lecture.html");
  await clickOn("section:nth-child(2) .stage .garbage");
  assert.match(await text("#inspector"), /Value \(200 \. 200\).*no path/);
  await press("k");
  assert.match(await text("#inspector"), /Value <closure>.*counter.*stayed at/);
  await press("Escape");
  assert.equal(await text("#inspector"), "");
  await page.click(".roots button");
  assert.match(await text("#inspector"), /\(1 2 3 4\).*moved from from-space .* to to-space/);
  await press("p");
  assert.deepEqual(await texts(".arrows.pointer"), []);
});

test("by root, no colour stands for two entries of the legend", async () => {
  await open("roots.html");
  await press("c");
  /** @param {string} selector */
  const fills = (selector) =>
    page.$$eval(selector, (all) => all.map((one) => one.getAttribute("fill")));
  const legend = await fills("#legend .live rect");
  assert.equal(new Set(legend).size, 9);
  assert.match(await text("#legend"), /Akept by a.*Hkept by hkept by 3 other roots/);
  assert.deepEqual((await fills(".stage .live rect")).slice(0, 11), [
    ...legend,
    legend[8],
    legend[8],
  ]);
});

test("a laptop shows every caption, root and cell at once", async () => {
  await open("lecture.html");
  assert.deepEqual(await texts("h2"), ["copy", "ms", "compact"]);
  for (const keys of ["", ","]) {
    await page.keyboard.type(keys);
    const [main] = await boxes("main");
    for (const box of await boxes(".story, .roots button, .stage .free, .cursor")) {
      assert.ok(
        box.top >= main.top && box.bottom <= main.bottom && box.right <= LAPTOP.width,
        JSON.stringify(box),
      );
    }
    const isCut = (/** @type {Element} */ one) => one.scrollWidth > one.clientWidth;
    assert.equal(await page.$eval("section:nth-child(2) .summary", isCut), false);
    assert.ok((await texts("section:nth-child(2) .stage g text")).length >= 95);
  }
});

test("a phone gives its screen to the heap", async () => {
  await open("lecture.html", PHONE);
  await page.click("section:nth-child(2) .roots button");
  const [header, nav, footer] = await boxes("header, nav, footer");
  assert.ok(header.bottom <= 0 && nav.height + footer.height < PHONE.height / 5);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
});

test("generations and counts are shown", async () => {
  await open("changing.html");
  assert.match(await text(".moment"), /^Minor collection 1/);
  await press("ArrowRight");
  const seen = await text("#legend li, .title, .moment");
  for (const wanted of [
    "nursery",
    "old generation",
    "Major",
    "remembered",
    "promoted",
    "reference count",
  ]) {
    assert.match(seen, new RegExp(wanted));
  }
});

test("the page opens on a failure, with the finding, the path and the object", async () => {
  await open("no-car.html", PHONE);
  assert.match(await text(".failed"), /Failed in collection 4[^]*a live object was lost/);
  assert.match(await text(".finding"), /Path nested -> car, which led to \(7 8\)Found .*Likely/);
  const [story] = await boxes(".failed .story");
  assert.ok(story.top > 0 && story.bottom < PHONE.height);
  await clickOn(".failed .focus");
  assert.match(await text("#inspector"), /Value \(7 8\)/);
  await open("early.html");
  const [noCdr, noTop, hangs] = await texts("section");
  assert.match(noCdr, /Failed in collection 1[^]*-> cdr/);
  assert.doesNotMatch(noCdr + noTop + hangs, /Try a smaller|1 of 0/);
  assert.match(noTop, /Failed before collection 1[^]*Found/);
  assert.match(hangs, /Failed in collection 1[^]*hangs|The run timed out/);
});

test("large heaps and idle programs say so", async () => {
  await open("large.html");
  assert.match(await text(".caveats"), /each square is a block of 16 cells/);
  await press("c", "j");
  assert.doesNotMatch(await text("#legend"), /kept by/);
  assert.match(await text("#inspector"), /Block .* live.*Kept alive by/);
  await open("idle.html");
  await press("ArrowRight", "j", " ", ".", "c");
  assert.match(await text(".caveats"), /No collection/);
});

test("hostile names stay text", async () => {
  await open("hostile.html");
  assert.equal(await text("#program"), HOSTILE);
  await page.click(".roots button");
  assert.match(await text("#inspector"), /Value \(<\/script> <!-- <img.*Kept alive by <\/script>/);
  assert.deepEqual(await texts("img, h1 b"), []);
});

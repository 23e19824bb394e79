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

test("buttons and keys step both ways, and a disabled one says why", async () => {
  await open("sharing.html");
  await press("ArrowLeft");
  assert.match(await text("#position"), /^1 of/);
  assert.equal((await texts("#back:disabled[title*='before this']")).length, 1);
  await page.click("#forward");
  await press("ArrowRight", " ");
  assert.match(await text("#position"), /^4 of/, "Space presses the button that has the focus");
  assert.equal(await text("#play"), "Play");
  await page.click("#back");
  assert.match(await text("#position"), /^3 of/);
  await press("End", "ArrowRight");
  assert.match(await text("#position"), /^(\d+) of \1$/);
  await press("Home");
  assert.match(await text("#position"), /^1 of/);
});

test("play goes on to the next step, and stays on the last", async () => {
  await open("sharing.html");
  await press(",", " ");
  assert.match(await text("#position"), /^2 of/);
  assert.equal(await text("#play"), "Pause");
  await page.waitForFunction(() => document.querySelector("main")?.textContent?.includes("Replay"));
  await press("End", " ");
  assert.match(await text("main .moment"), /^Replay/);
  await press(" ", "End", ",", " ");
  assert.match(await text("#position"), /^(\d+) of \1$/);
  assert.equal(await text("#play"), "Play");
});

test("the lesson fills a laptop with boxes, and has an arrow from each pointer", async () => {
  await open("lesson.html");
  for (const names of [["copy"], ["ms"], ["compact"], ["copy", "ms", "compact"]]) {
    assert.deepEqual(await texts("main h2"), names);
    assert.equal((await texts(".boxes:not(.partial)")).length, names.length);
    assert.equal((await texts(".arrow")).length, (await texts(".stage circle")).length);
    assert.doesNotMatch(await text("main"), /…/);
    const [main, ...pictures] = await boxes("main, .stage svg");
    assert.ok(
      pictures.every(({ bottom, height }) => bottom <= LAPTOP.height && height > 0.7 * main.height),
    );
    await press("v");
  }
});

test("P hides the pointers until a cell is selected, and C the colours of roots", async () => {
  await open("lesson.html");
  await press("p", "c");
  assert.deepEqual(await texts(".arrow"), []);
  assert.match(await text("#legend"), /kept bya rootgarbage/);
  await press("j", "c");
  assert.ok((await texts(".arrow")).length > 0);
  assert.match(await text("#legend"), /kept byxsys/);
});

test("Cheney's scan is drawn, and selecting does not lose the place", async () => {
  await open("sharing.html");
  await press(".", ".", ".", ".", "j", "j");
  assert.match(await text("main"), /Replay of the textbook's[^]*Root alias .* already copied/);
  assert.deepEqual(await texts(".cursor"), ["scan", "top"]);
  assert.match(await text(".stage .forwarded"), /^→ @(0|48)\n→ @(1|49)$/);
  assert.match(await text("footer"), /Value \(2 3\).*xs -> cdr/);
  await press(".", "k");
  assert.match(await text("footer"), /Value \(3\)/);
});

test("roots and paths are not passed off as those of another time", async () => {
  await open("roots.html");
  await press(",", "j");
  assert.match(await text("main .moment"), /lazy sweep/);
  assert.deepEqual(await texts(".tag, .rooted"), ["sweep"]);
  assert.match(await text("footer"), /^At the collection's last pause/);
});

test("a cell shows its value and its path, by click or by key", async () => {
  await open("lecture.html");
  await clickOn("section:nth-child(2) .garbage");
  assert.match(await text("footer"), /Value \(200 \. 200\).*no path/);
  await press("k");
  assert.match(await text("footer"), /Value <closure>.*counter.*stayed at @11/);
  await press("Escape");
  assert.equal(await text("footer"), "");
  await clickOn(".stage .live");
  assert.match(await text("footer"), /\(4\).*moved from @\d+ to @\d+/);
});

test("labels and arrows that could not be read wait until a cell is selected", async () => {
  await open("sort.html");
  assert.deepEqual(await texts(".arrow, .stage .live text"), []);
  assert.match(await text("#legend"), /arrows are left out/);
  await press("j");
  await press("j");
  assert.ok((await texts(".arrow")).length > 0);
});

test("no colour stands for two entries of the legend", async () => {
  await open("roots.html");
  /** @param {string} selector */
  const fills = (selector) =>
    page.$$eval(selector, (all) => all.map((one) => getComputedStyle(one).fill));
  const legend = await fills("#legend .live rect");
  assert.equal(new Set(legend).size, 9);
  assert.match(await text("#legend"), /kept byabcdefgh3 other roots/);
  const drawn = await fills(".stage .live rect");
  assert.deepEqual(drawn.slice(0, 11), [...legend, legend[8], legend[8]]);
});

test("a phone gives its screen to the heap, and saves a scene as a laptop's slide", async () => {
  await open("lesson.html", PHONE);
  await press("j");
  const [nav, footer] = await boxes("nav, footer");
  assert.ok(nav.height + footer.height < PHONE.height / 4);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  const saved = await page.evaluate(async () => {
    const link = await new Promise((resolve) => {
      HTMLAnchorElement.prototype.click = function () {
        resolve(this);
      };
      document.getElementById("save")?.click();
    });
    const image = Object.assign(new Image(), { src: link.href });
    await image.decode();
    const context = new OffscreenCanvas(128, 72).getContext("2d");
    context?.drawImage(image, 0, 0, 128, 72);
    const bytes = context?.getImageData(0, 0, 128, 72).data ?? [];
    const blue = [...bytes].filter((red, i) => i % 4 === 0 && bytes[i + 2] > red + 50).length;
    return [link.download, image.width, image.height, blue > 20];
  });
  assert.deepEqual(saved, ["copy-1-0.png", 2560, 1440, true]);
});

test("generations and counts are shown", async () => {
  await open("changing.html");
  assert.match(await text("main .moment"), /^Minor collection 1/);
  await press("ArrowRight");
  const seen = await text("#legend li, .title, .moment");
  for (const wanted of [
    "nursery",
    "old gen",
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
  assert.match(await text(".failed"), /Failed in collection 4[^]*A live object was lost/);
  assert.match(await text(".finding"), /Path nested -> car, which led to \(7 8\)Found .*Likely/);
  const [story] = await boxes(".failed .story");
  assert.ok(story.top > 0 && story.bottom < PHONE.height);
  await open("script.html");
  const [address] = await texts(".failed .focus + .address");
  assert.match(await text(".finding"), new RegExp(`Path ys -> car.*Found .*${address}\\b`));
  assert.match(await text("#scene"), /No scenes: the collection failed/);
  await open("asserts.html");
  assert.match(
    await text(".finding"),
    /Last printed .*(asserts.c:\d+.*scan == |scan == .*asserts.c)/,
  );
  await open("early.html");
  const [noCdr, noTop, hangs] = await texts("section");
  assert.match(noCdr, /Failed in collection 1[^]*-> cdr/);
  assert.doesNotMatch(noCdr + noTop + hangs, /Try a smaller|1 of 0/);
  assert.match(noTop, /Failed before collection 1[^]*Found/);
  assert.match(hangs, /Failed in collection 1[^]*hangs/);
});

test("large heaps, idle programs and stored snapshots open", async () => {
  await open("large.html");
  assert.match(await text(".caveats"), /block of 16 cells/);
  assert.match(await text("#scene"), /No scenes: the heap is too large/);
  await press("j");
  assert.doesNotMatch(await text("#legend"), /kept by/);
  assert.match(await text("footer"), /Block .* live.*Kept alive by/);
  await open("idle.html");
  await press("ArrowRight", "j", " ", ".", "v");
  assert.match(await text(".caveats"), /No collection/);
  await open("stored.html");
  await press("ArrowRight", "j");
  assert.match(await text(".stage .live text"), /^1$/m);
  assert.match(await text("#position, footer"), /2 of 2\nValue \(1 2\).*shared/);
});

test("hostile names stay text", async () => {
  await open("hostile.html");
  assert.equal(await text("#program"), HOSTILE);
  await press("k");
  assert.match(await text("footer"), /Value \(<\/script> <!-- <img.*Kept alive by <\/script>/);
  assert.deepEqual(await texts("img, #program b"), []);
});

// Uses the pages that browser.sh made, with real clicks and keys.
import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";
import { Chromium } from "./chromium.mjs";

const HOSTILE = "a <b> `touch x` 'c' \"d\" $(touch x) @e \\ {{table}} <\\x0a\\xff.scm";
const browser = new Chromium("profile");
afterEach(() => assert.deepEqual(browser.complaints.splice(0), []));
after(() => browser.close());

/** @param {string} selector */
async function text(selector) {
  return (await browser.texts(selector)).join("\n");
}

function picture() {
  return browser.evaluate("document.querySelector('canvas').toDataURL()");
}

/** @param {string} condition */
function until(condition) {
  return browser.evaluate(`new Promise((done) => setInterval(() => (${condition}) && done(), 20))`);
}

test("each collector's habit is told from what it did", async () => {
  await browser.open("lists.html");
  assert.deepEqual(await browser.texts("h2"), ["copy", "ms", "compact"]);
  const [copy, ms, compact] = await browser.texts(".story");
  assert.match(copy, /breadth first.*cross/);
  assert.match(ms, /Nothing moved.*\d+ holes/);
  assert.match(compact, /order is kept.*no holes/);
});

test("buttons and keys step both ways, and stop at the ends", async () => {
  await browser.open("lists.html");
  const first = await picture();
  await browser.press("ArrowLeft");
  assert.match(await text("#position"), /^Step 1 of/);
  await browser.click("#forward");
  await browser.press("ArrowRight");
  assert.match(await text("#position"), /^Step 3 of/);
  await browser.click("#back");
  assert.match(await text("#position"), /^Step 2 of/);
  await browser.press("End");
  await browser.press("ArrowRight");
  assert.match(await text("#position"), /^Step (\d+) of \1$/);
  assert.notEqual(await picture(), first);
  await browser.press("Home");
  assert.equal(await picture(), first);
});

test("play moves on by itself, and pauses", async () => {
  await browser.open("lists.html");
  await browser.click("#play");
  assert.equal(await text("#play"), "Pause");
  await until("document.querySelector('#slider').value === '1'");
  await browser.press(" ");
  assert.equal(await text("#play"), "Play");
});

test("a collection can be followed one object at a time", async () => {
  await browser.open("lists.html");
  await browser.evaluate(`{
    const { prototype } = CanvasRenderingContext2D;
    const { fillText } = prototype;
    window.written = [];
    prototype.fillText = function (...args) { written.push(args[0]); fillText.apply(this, args); };
  }`);
  for (const key of "....,") {
    await browser.press(key);
  }
  const written = await browser.evaluate("written");
  assert.deepEqual(
    written.filter((/** @type {string} */ line) => line.endsWith("copy it")),
    [
      "The root units points at 1: copy it",
      "The root teens points at 11: copy it",
      "The scan reaches 1, which points at 2: copy it",
      "The scan reaches 11, which points at 12: copy it",
      "The scan reaches 1, which points at 2: copy it",
    ],
  );
  assert.ok(written.includes("Leave 6 where it is"));
  assert.ok(written.includes("Move 6, the next in address order"));
});

test("keys change the colours and hide the pointers", async () => {
  await browser.open("lists.html");
  const pictures = new Set([await picture()]);
  for (const key of ["p", "c"]) {
    await browser.press(key);
    pictures.add(await picture());
  }
  assert.equal(pictures.size, 3);
  assert.match(await text("#legend"), /kept by units/);
});

test("a cell shows its value and its path, by click or by key", async () => {
  await browser.open("lists.html");
  await browser.click("section:nth-child(2) canvas", 6, 28);
  assert.match(await text("#inspector"), /Value \(7\).*units -> cdr \(6 times\).*stayed at/);
  await browser.press("j");
  assert.match(await text("#inspector"), /Value \(6 7\).*units -> cdr \(5 times\)/);
  await browser.press("Escape");
  assert.match(await text("#inspector"), /^Select a cell/);
  await browser.click(".roots button");
  assert.match(await text("#inspector"), /\(1 2 3 4 5 6 7\).*moved from from-space .* to to-space/);
});

test("large heaps, long runs and idle programs say so", async () => {
  await browser.open("large.html");
  await browser.press("End");
  assert.match(await text(".caveats"), /each square is a block of \d+ cells/);
  await browser.press("j");
  assert.match(await text("#inspector"), /Block .* live.*Kept alive by/);
  await browser.open("long.html");
  assert.match(await text(".caveats"), /\d+ of \d+ collections were sampled/);
  await browser.open("idle.html");
  for (const key of ["ArrowRight", "j", " ", "c"]) {
    await browser.press(key);
  }
  assert.match(await text(".moment"), /No collection/);
});

test("hostile names stay text in the viewer", async () => {
  await browser.open("hostile.html");
  assert.equal(await text("#program"), HOSTILE);
  await browser.click(".roots button");
  assert.match(await text("#inspector"), /Value \(<\/script> <!-- <img.*Kept alive by <\/script>/);
  assert.deepEqual(await browser.texts("img, h1 b"), []);
});

test("the report shows its charts, keeps names as text, and prints", async () => {
  await browser.open("report/index.html");
  assert.deepEqual(await browser.texts("h3"), Array(5).fill(HOSTILE));
  const drawn = await browser.evaluate("[...document.images].map((img) => img.naturalWidth > 0)");
  assert.deepEqual(drawn, Array(5).fill(true));
  assert.equal((await browser.texts("tbody tr")).length, 4);
  assert.ok((await browser.send("Page.printToPDF")).data.length > 0);
});

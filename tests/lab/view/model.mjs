// The parts of the viewer that touch no page, and the recordings that scenes.sh made for them.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { runInThisContext } from "node:vm";

const PARTS = ["recording", "sentences", "scenes", "between", "replays", "layout"];
const source = PARTS.map((part) =>
  readFileSync(new URL(`../../../src/lab/view/viewer/${part}.js`, import.meta.url), "utf8"),
);
const NAMES = `readRun, mergeSteps, openingStep, scenesOf, whyNoScenes, chooseLayout,
  tellCaveats, tellMoment, tellSelection`;
export const viewer = runInThisContext(`${source.join("")}({ ${NAMES} })`);

/**
 * @param {string} file
 * @returns {any[]}
 */
export function readLines(file) {
  return readFileSync(file, "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/**
 * A run, with each collection's raw record, its pauses in the log, and the viewer's frame and scenes.
 * @param {string} name
 * @param {(record: any) => void} tamper Changes each record before the viewer sees it.
 */
export function load(name, tamper = () => {}) {
  /** @type {any[][]} */
  const logged = [[]];
  for (const pause of readLines(`${name}.log`).filter((line) => "pause_ns" in line && line.kind)) {
    logged[logged.length - 1].push(pause);
    logged.push(...(pause.kind === "step" ? [] : [[]]));
  }
  const records = readLines(`${name}.jsonl`);
  const frames = structuredClone(records);
  frames.forEach(tamper);
  const run = viewer.readRun({ collections: logged.length - 1, frames });
  return /** @type {any[]} */ (run.frames).map((frame, i) => ({
    name: `${name}, collection ${frame.collection}`,
    run,
    frame,
    record: records[i],
    next: records[i + 1],
    pauses: logged[frame.collection - 1],
    earlier: logged[frame.collection - 2]?.at(-1) ?? { live: 0, allocated: 0 },
    /** @type {any[]} */
    scenes: viewer.scenesOf(frame),
  }));
}

export const collections = readdirSync(".")
  .filter((file) => file.endsWith(".jsonl"))
  .flatMap((file) => load(file.replace(".jsonl", "")));

/**
 * The numbers in a sentence's groups; zeros if the text lacks it.
 * @param {string} text
 * @param {string} pattern In it, N stands for a number.
 */
export function said(text, pattern) {
  const groups = text.match(pattern.replace(/\bN\b/g, "([\\d,]*\\d)"))?.slice(1);
  const count = pattern.match(/\bN\b/g)?.length ?? 0;
  return (groups ?? Array(count).fill("0")).map((digits) => Number(digits.replaceAll(",", "")));
}

/** @param {any[]} things Each has `cells`. */
export function cellsIn(things) {
  return things.reduce((total, { cells }) => total + cells, 0);
}

/**
 * Checks each item, of which there must be some, and names the one that fails.
 * @template {{name: string}} T
 * @param {T[]} items
 * @param {(item: T) => void} check
 */
export function each(items, check) {
  assert.ok(items.length > 0, "no recording has such a case");
  for (const item of items) {
    try {
      check(item);
    } catch (cause) {
      throw new Error(`${item.name}: ${cause}`, { cause });
    }
  }
}

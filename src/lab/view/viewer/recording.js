// What was recorded, and the facts that follow from it. Nothing here touches the page.
"use strict";

/**
 * Positions count cells through a picture's spaces; each space starts on a block boundary.
 * @typedef {{name: string, start: number, cells: number}} Space
 *
 * @typedef {object} Picture The heap on one side of a collection.
 * @property {Space[]} spaces
 * @property {number[]} used Cells that are not free, in each block.
 * @property {number[][]} live Reachable cells, for each kind and then each block.
 * @property {number} holes Free stretches with used cells after them.
 *
 * @typedef {object} HeapObject
 * @property {number} from
 * @property {number} to
 * @property {number} cells
 * @property {number} kind
 * @property {string} value
 * @property {string} label A pair's car, unless that is a pointer.
 * @property {string} root
 * @property {string} path
 * @property {number} depth Pointers between the root and here.
 * @property {number} parent The object before this one on the path, or -1.
 * @property {number[]} pointers
 *
 * @typedef {{from: number, cells: number, value: string, label: string}} DeadObject
 *
 * @typedef {object} Frame One collection.
 * @property {number} collection
 * @property {string} kind
 * @property {number} allocated
 * @property {number} block Cells in a block. Above 1, `objects` is a sample.
 * @property {number} moved Cells.
 * @property {boolean} ordered Whether the objects that moved kept their address order.
 * @property {string[]} kinds
 * @property {Picture} before
 * @property {Picture} after
 * @property {HeapObject[]} objects
 * @property {DeadObject[]} garbage Empty when blocks are above 1.
 *
 * @typedef {object} Run
 * @property {string} collector
 * @property {string} summary
 * @property {string} failure
 * @property {number} collections
 * @property {Frame[]} frames
 *
 * @typedef {{program: string, runs: Run[]}} Recording
 * @typedef {"before" | "after"} Side
 * @typedef {{frames: number[], current: boolean[]}} Step
 */

/** @type {Side[]} */
const SIDES = ["before", "after"];
const NUMBERS = new Intl.NumberFormat("en");

/** @param {number[]} numbers */
function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}

/** @param {number} number */
function figure(number) {
  return NUMBERS.format(number);
}

/**
 * @param {number} number
 * @param {string} noun
 */
function counted(number, noun) {
  return `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/**
 * Merges the runs by how much had been allocated, the one clock that they share. The first step shows
 * each one's first collection. After it some collect, and the others still show their latest.
 * @param {Run[]} runs
 */
function mergeSteps(runs) {
  /** @type {Step[]} */
  const steps = [];
  const shown = runs.map(() => 0);
  for (;;) {
    const times = runs.map((run, i) => run.frames[shown[i]]?.allocated ?? Infinity);
    const allocated = Math.min(...times);
    if (allocated === Infinity) {
      return steps;
    }
    const current = times.map((time) => (steps.length > 0 ? time === allocated : time < Infinity));
    current.forEach((collects, i) => (shown[i] += Number(collects)));
    steps.push({ current, frames: shown.map((count) => Math.max(count - 1, 0)) });
  }
}

/**
 * @param {HeapObject} object
 * @param {Side} side
 */
function positionOf(object, side) {
  return side === "before" ? object.from : object.to;
}

/**
 * @param {Frame} frame
 * @param {Space} space
 */
function blocksOf(frame, space) {
  const first = space.start / frame.block;
  return Array.from({ length: Math.ceil(space.cells / frame.block) }, (_, i) => first + i);
}

/**
 * @param {Picture} picture
 * @param {number} position
 */
function spaceAt(picture, position) {
  return picture.spaces.findLast((space) => space.start <= position) ?? picture.spaces[0];
}

/**
 * A collector that swaps its semispaces swaps their names too. Within one collection it is clearer
 * for each to keep the name that it started with.
 * @param {Frame} frame
 */
function keepSpaceNames({ before, after }) {
  for (const space of after.spaces) {
    const same = before.spaces.find(
      (old) => old.start === space.start && old.cells === space.cells,
    );
    space.name = same?.name ?? space.name;
  }
}

/**
 * @param {Frame} frame
 * @param {Side} side
 * @param {number} block
 */
function blockContents(frame, side, block) {
  const space = spaceAt(frame[side], block * frame.block);
  const offset = block * frame.block - space.start;
  const cells = Math.min(frame.block, space.cells - offset);
  const kinds = frame[side].live.map((blocks) => blocks[block]);
  const live = sum(kinds);
  const used = Math.max(frame[side].used[block], live);
  return { space, offset, cells, kinds, live, garbage: used - live, free: cells - used };
}

/**
 * For each block, an object that lies in it.
 * @param {Frame} frame
 * @param {Side} side
 */
function occupants(frame, side) {
  /** @type {(HeapObject | undefined)[]} */
  const found = new Array(frame[side].used.length);
  for (const object of frame.objects.toReversed()) {
    const start = positionOf(object, side);
    const end = Math.ceil((start + object.cells) / frame.block);
    found.fill(object, Math.floor(start / frame.block), end);
  }
  return found;
}

/**
 * The object and then its ancestors, as far as they were recorded.
 * @param {Frame} frame
 * @param {HeapObject | undefined} object
 */
function pathTo(frame, object) {
  const path = [];
  for (let link = object; link; link = frame.objects[link.parent]) {
    path.push(link);
  }
  return path;
}

/** @param {Frame} frame */
function movedBreadthFirst(frame) {
  const inNewOrder = frame.objects.toSorted((a, b) => a.to - b.to);
  return (
    frame.objects.every((object) => object.from !== object.to) &&
    inNewOrder.every((object, i) => i === 0 || inNewOrder[i - 1].depth <= object.depth)
  );
}

/** @param {Frame} frame */
function explainBreadthFirst(frame) {
  const inner = frame.objects.filter((object) => object.depth > 0);
  const depths = new Set(inner.map((object) => object.depth));
  const roots = new Set(inner.map((object) => object.root));
  const effect =
    depths.size < inner.length || roots.size > 1
      ? "Lists take turns, a pair from each"
      : "A list comes out head first";
  return `breadth first: what the roots point at, then what those point at. ${effect}`;
}

/** @param {HeapObject} object */
function shortName(object) {
  return object.label || "an object";
}

/**
 * Why an object is the next to take its place.
 * @param {Frame} frame
 * @param {HeapObject} object
 * @param {boolean} scanned Whether the objects moved breadth first.
 */
function explainTurn(frame, object, scanned) {
  const parent = frame.objects[object.parent];
  if (scanned && object.depth === 0) {
    return `The root ${object.root} points at ${shortName(object)}: copy it`;
  }
  if (scanned && parent) {
    return `The scan reaches ${shortName(parent)}, which points at ${shortName(object)}: copy it`;
  }
  if (object.from === object.to) {
    return `Leave ${shortName(object)} where it is`;
  }
  return `Move ${shortName(object)}${frame.ordered ? ", the next in address order" : ""}`;
}

/**
 * Judged from what the collector did and not from its name, so that it holds for any collector.
 * @param {Frame} frame
 */
function explainMovement(frame) {
  const holes = frame.after.holes;
  if (frame.moved === 0) {
    const gaps = holes > 0 ? `, which leaves ${counted(holes, "hole")} among the survivors` : "";
    return `Nothing moved, so every line is upright. Garbage is freed where it lies${gaps}.`;
  }
  const moved = `${counted(frame.moved, "cell")} moved`;
  const gaps = holes > 0 ? `${counted(holes, "hole")} left` : "no holes left";
  if (frame.ordered) {
    return `${moved}, in address order, so no lines cross: the order is kept, with ${gaps}.`;
  }
  const order = movedBreadthFirst(frame) ? explainBreadthFirst(frame) : "not in address order";
  return `${moved}, ${order}, so the lines cross, with ${gaps}.`;
}

/** @param {Frame} frame */
function tellStory(frame) {
  const live = sum(frame.before.live.map(sum));
  const kept = sum(frame.after.used) - live;
  const census = `Live: ${figure(live)} of ${counted(sum(frame.before.used), "used cell")}.`;
  const floating = kept > 0 ? ` Still held: ${counted(kept, "cell")} of garbage.` : "";
  return `${census} ${live > 0 ? explainMovement(frame) : ""}${floating}`;
}

/**
 * @param {Run} run
 * @param {Frame | undefined} frame
 */
function listCaveats(run, frame) {
  const caveats = run.failure ? [`The run ${run.failure}.`] : [];
  if (frame && frame.block > 1) {
    caveats.push(
      `Large heap: each square is a block of ${counted(frame.block, "cell")}, ` +
        `and the lines follow a sample of ${counted(frame.objects.length, "object")}.`,
    );
  }
  if (run.frames.length < run.collections) {
    const total = counted(run.collections, "collection");
    caveats.push(`Long run: ${run.frames.length} of ${total} were sampled.`);
  }
  return caveats;
}

// What was recorded, joined up into a graph. The manual says what each key of a snapshot means.
"use strict";

/**
 * @typedef {"before" | "after"} Side
 * @typedef {{name: string, start: number, cells: number}} Space
 * @typedef {{spaces: Space[], used: number[], live: number[][], holes: number}} HeapMap
 *
 * @typedef {object} Thing An object, live or dead.
 * @property {number} [from] Missing for garbage that is seen only after the collection.
 * @property {number} [to] Missing for garbage that was freed, and in a collection that failed.
 * @property {number} cells
 * @property {string} value Empty if it is not known.
 * @property {string} label
 * @property {Link[]} links
 * @property {boolean} [live]
 * @property {HeapObject} [former] For a cell with no value, the dead object that was last in it.
 * @property {"counting" | "trial deletion"} [freedBy]
 *
 * @typedef {object} Details The other keys of an object's record.
 * @property {number[]} [pointers]
 * @property {number[]} [targets]
 * @property {string[]} [fields]
 * @property {boolean} [more_pointers]
 * @property {boolean} [moved]
 * @property {boolean} [young]
 * @property {boolean} [remembered]
 * @property {boolean} [promoted]
 * @property {boolean} [ambiguous]
 * @property {number} [count]
 * @property {number} [count_after]
 * @property {string} [colours]
 * @property {number} [same_from]
 *
 * @typedef {Thing & Details} HeapObject
 * @typedef {{kind: number, root: string, path: string, depth: number, parent: number}} Reach
 * @typedef {HeapObject & Reach & {from: number, to: number}} LiveObject
 * @typedef {{field: string, target: HeapObject}} Link
 * @typedef {{pause: number, ended: boolean, allocated: number, work: number}} Moment
 * @typedef {{moment: string, title: string, found: string, mistake: string}} Finding
 *
 * @typedef {object} Frame One record. A failure has no `after`, and may have no `before`.
 * @property {number} collection
 * @property {"major" | "minor" | "failure" | "end"} kind
 * @property {number} allocated
 * @property {string[]} traits
 * @property {number} block
 * @property {string[]} kinds
 * @property {HeapMap} before
 * @property {HeapMap} after
 * @property {LiveObject[]} objects
 * @property {HeapObject[]} garbage
 * @property {{name: string, object: number}[]} roots
 * @property {number} more_roots
 * @property {number} kept
 * @property {number} moved
 * @property {boolean} ordered
 * @property {number} promoted
 * @property {number} remembered
 * @property {number} ambiguous
 * @property {number} pauses
 * @property {Moment[]} moments
 * @property {number} held_new
 * @property {number} held_reachable
 * @property {number} [freed_by_counts]
 * @property {number} [freed_by_trial_deletion]
 * @property {number[]} [swept]
 * @property {number[][]} [filled]
 * @property {Finding} [finding]
 * @property {{path: string, holder: number, object: number}} [pointer]
 * @property {Frame} [next] The record that follows, unless some were left out between them.
 *
 * @typedef {object} Run
 * @property {string} collector
 * @property {string} summary
 * @property {string} failure
 * @property {number} collections
 * @property {Frame[]} frames
 *
 * @typedef {{program: string, runs: Run[]}} Recording
 * @typedef {{frames: number[], current: boolean[]}} Step
 */

/** @param {number[]} numbers */
function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}

/**
 * @param {number} start
 * @param {number} length
 */
function range(start, length) {
  return Array.from({ length }, (_, i) => start + i);
}

/** @param {HeapObject[]} objects */
function cellsIn(objects) {
  return sum(objects.map((object) => object.cells));
}

/**
 * @param {Frame} frame
 * @returns {HeapObject[]}
 */
function everything(frame) {
  return [...frame.objects, ...frame.garbage];
}

/**
 * @param {Frame} frame
 * @returns {Side[]}
 */
function sidesOf(frame) {
  return /** @type {Side[]} */ (["before", "after"]).filter((side) => frame[side]);
}

/**
 * @param {HeapObject} object
 * @param {Side} side
 */
function positionOf(object, side) {
  return side === "before" ? object.from : object.to;
}

/**
 * @param {HeapMap} map
 * @param {number} position
 */
function spaceAt(map, position) {
  return map.spaces.findLast((space) => space.start <= position) ?? map.spaces[0];
}

/** @param {HeapMap} map */
function liveCells(map) {
  return sum(map.live.map(sum));
}

/** @param {HeapMap} map */
function deadCells(map) {
  return sum(map.used) - liveCells(map);
}

/**
 * @param {Frame} frame
 * @param {Side} side
 * @param {number} block
 */
function blockContents(frame, side, block) {
  const space = spaceAt(frame[side], block * frame.block);
  const cells = Math.min(frame.block, space.start + space.cells - block * frame.block);
  const kinds = frame[side].live.map((blocks) => blocks[block]);
  const used = frame[side].used[block];
  return { cells, kinds, live: sum(kinds), garbage: used - sum(kinds), free: cells - used };
}

/**
 * The object and then its ancestors, as far as they were recorded.
 * @param {Frame} frame
 * @param {LiveObject | undefined} object
 */
function pathTo(frame, object) {
  const path = [];
  for (let link = object; link; link = frame.objects[link.parent]) {
    path.push(link);
  }
  return path;
}

/**
 * @param {HeapObject | undefined} object
 * @returns {object is LiveObject}
 */
function isLive(object) {
  return object?.live === true;
}

/** @param {Frame} frame */
function linkObjects(frame) {
  const startingAt = new Map(everything(frame).map((object) => [object.from, object]));
  for (const object of everything(frame)) {
    const targets =
      object.pointers?.map((index) => frame.objects[index]) ??
      object.targets?.map((position) => startingAt.get(position));
    object.live = object.pointers !== undefined;
    object.links = (object.fields ?? []).flatMap((field, i) =>
      targets?.[i] ? [{ field, target: targets[i] }] : [],
    );
  }
}

/**
 * The cells that are in use, but that belong to no object of the record.
 * @param {Frame} frame
 * @param {Side} side
 */
function unexplainedCells(frame, side) {
  const cells = new Set(frame[side].used.flatMap((used, cell) => (used > 0 ? [cell] : [])));
  for (const object of everything(frame)) {
    range(positionOf(object, side) ?? NaN, object.cells).forEach((cell) => cells.delete(cell));
  }
  return cells;
}

/**
 * The position in another map of the same offset in the space of the same name, or NaN.
 * @param {number} position
 * @param {HeapMap} map
 * @param {HeapMap} other
 */
function samePlace(position, map, other) {
  const { name, start } = spaceAt(map, position);
  return position - start + (other.spaces.find((space) => space.name === name)?.start ?? NaN);
}

/**
 * The verifier forgets a dead object after one collection, even if the collector holds on to it.
 * The record before still has its value.
 * @param {Frame} frame
 * @param {Frame} earlier
 */
function inheritGarbage(frame, earlier) {
  const before = unexplainedCells(frame, "before");
  const staysPut = frame.after && (frame.kind === "minor" || frame.moved === 0);
  const after = staysPut ? unexplainedCells(frame, "after") : new Set();
  for (const { to: old, cells, value, label } of earlier.garbage) {
    const from = samePlace(old ?? NaN, earlier.after, frame.before);
    if (value && range(from, cells).every((cell) => before.has(cell))) {
      const to = staysPut ? samePlace(from, frame.before, frame.after) : NaN;
      frame.garbage.push({ from, ...(after.has(to) && { to }), cells, value, label, links: [] });
    }
  }
}

/**
 * The dead object that was last in a cell, if the collection moved nothing that could replace it.
 * @param {Frame | undefined} frame
 * @param {number} position
 * @param {HeapMap} map The one that the position is in.
 */
function lastTenant(frame, position, map) {
  const at = frame?.moved === 0 ? samePlace(position, map, frame.before) : NaN;
  const dead = frame?.garbage.find(({ from = NaN, cells }) => from <= at && at < from + cells);
  return dead?.value ? dead : dead?.former;
}

/**
 * Such a cell is a hole that the allocator skipped, garbage that is not swept yet, or a link of a
 * free list.
 * @param {Frame} frame
 * @param {Frame | undefined} earlier
 */
function addNamelessGarbage(frame, earlier) {
  for (const side of sidesOf(frame)) {
    for (const cell of unexplainedCells(frame, side)) {
      const end = side === "before" ? "from" : "to";
      const former = lastTenant(side === "before" ? earlier : frame, cell, frame[side]);
      frame.garbage.push({ [end]: cell, cells: 1, value: "", label: "", links: [], former });
    }
  }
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
 * Afterwards the frames are the records that can be shown, and in a small heap every used cell
 * belongs to an object.
 * @param {Run} run
 */
function joinUp(run) {
  run.frames.forEach((frame, i) => {
    const earlier =
      run.frames[i - 1]?.collection === frame.collection - 1 ? run.frames[i - 1] : undefined;
    if (earlier) {
      earlier.next = frame;
    }
    if (frame.before) {
      linkObjects(frame);
    }
    if (frame.block === 1 && earlier) {
      inheritGarbage(frame, earlier);
    }
    if (frame.block === 1) {
      addNamelessGarbage(frame, earlier);
    }
  });
  run.frames = run.frames.filter((frame) => frame.kind !== "end");
  run.frames.filter((frame) => frame.after).forEach(keepSpaceNames);
  run.collections = Math.max(
    run.collections,
    run.frames.findLast((frame) => frame.after)?.collection ?? 0,
  );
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
 * The step of the first failure; else the first at which every heap has garbage to collect.
 * @param {Run[]} runs
 * @param {Step[]} steps
 */
function openingStep(runs, steps) {
  const shown = steps.map((step) => runs.flatMap((run, i) => run.frames[step.frames[i]] ?? []));
  const failing = shown.findIndex((frames) => frames.some((frame) => frame.finding));
  if (failing >= 0) {
    return failing;
  }
  const littered = shown.findIndex((frames) => frames.every(({ before }) => deadCells(before) > 0));
  return Math.max(littered, 0);
}

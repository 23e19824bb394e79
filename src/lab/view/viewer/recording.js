// What was recorded. The manual says what each key of a snapshot means; a key that a snapshot lacks
// keeps the value that it has here, with which the page says less.

/**
 * @typedef {"before" | "after"} Side
 * @typedef {{side: Side, at: number}} Place
 * @typedef {{name: string, start: number, cells: number}} Space
 * @typedef {{used: number[], live: number[][], addresses?: number[]}} Blocks
 * @typedef {Blocks & {spaces: Space[], holes: number}} HeapMap
 * @typedef {{slot: number, field: string, target: HeapObject}} Link
 * @typedef {{pause: number, ended: boolean, running?: boolean, allocated: number, work: number}} Moment
 * @typedef {{collector: string, summary: string, failure?: string, collections: number, frames: Frame[]}} Run
 */

/** No room is made in a picture for a longer one. */
const LONGEST_WORD = 7;

/** @param {number[]} numbers */
function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}

/** @type {(start: number, length: number) => number[]} */
const range = (start, length) => Array.from({ length }, (_, i) => start + i);

/** @param {Iterable<{cells: number}>} things */
function cellsIn(things) {
  return sum([...things].map(({ cells }) => cells));
}

class HeapObject {
  from = 0;
  /** NaN unless the object is known to be kept. */
  to = NaN;
  cells = 1;
  value = "";
  label = "";
  /** @type {(string | null)[]} */
  words = [];
  /** @type {Link[]} */
  links = [];
  /** @type {string[]} The names of the roots that point straight at it. */
  roots = [];
  live = false;
  kind = 0;
  root = "";
  path = "";
  parent = -1;
  more_pointers = false;
  moved = false;
  young = false;
  remembered = false;
  promoted = false;
  ambiguous = false;
  count = NaN;
  count_after = NaN;
  colours = "";
  same_from = 0;

  /** @param {Side} side */
  place(side) {
    return { side, at: side === "before" ? this.from : this.to };
  }
}

/** One record. A failure has no heap after it, and may have none before. */
class Frame {
  collection = 0;
  kind = "major";
  allocated = 0;
  /** @type {string[]} */
  traits = [];
  note = "";
  block = 1;
  /** @type {string[]} */
  kinds = [];
  /** @type {HeapMap} */
  before = { spaces: [], used: [], live: [], holes: 0 };
  after = this.before;
  /** @type {{name: string, object: number}[]} */
  roots = [];
  more_roots = NaN;
  occupied = NaN;
  kept = NaN;
  moved = 0;
  garbage_moved = 0;
  ordered = true;
  promoted = 0;
  remembered = 0;
  ambiguous = 0;
  pauses = 1;
  /** @type {Moment[]} */
  moments = [];
  held_new = 0;
  held_reachable = 0;
  freed_by_counts = NaN;
  freed_by_trial_deletion = NaN;
  swept = [NaN, NaN];
  /** @type {number[][]} */
  filled = [];
  /** @type {Record<string, string> | undefined} */
  finding;
  pointer = { path: "", holder: -1, object: -1 };
  /** @type {Frame | undefined} The record that follows, unless some were left out between them. */
  next;

  /** @param {any} record */
  constructor(record) {
    Object.assign(this, record);
    this.sides = /** @type {Side[]} */ (["before", "after"]).filter((side) => record[side]);
    /** @type {any[]} */
    const records = [...(record.objects ?? []), ...(record.garbage ?? [])];
    /** @type {HeapObject[]} */
    this.all = records.map((one) => Object.assign(new HeapObject(), one, { live: "path" in one }));
    this.objects = this.all.filter(({ live }) => live);
    this.garbage = this.all.filter(({ live }) => !live);
    const lengths = this.all.flatMap(({ words, label }) => [label.length, words[1]?.length ?? 0]);
    this.longestWord = Math.max(1, ...lengths.filter((length) => length <= LONGEST_WORD));
    this.live = sum(this.before.live.map(sum));
    const startingAt = new Map(this.all.map((object) => [object.from, object]));
    records.forEach(({ pointers, targets, slots, fields }, i) => {
      this.all[i].links = range(0, (pointers ?? targets ?? []).length).flatMap((n) => {
        const target = pointers ? this.objects[pointers[n]] : startingAt.get(targets[n]);
        return target ? { slot: slots?.[n] ?? 0, field: fields?.[n], target } : [];
      });
    });
    this.roots.forEach(({ name, object }) => this.objects[object].roots.push(name));
    this.keepSpaceNames();
  }

  /** A collector that swaps its semispaces swaps their names too, which would confuse a picture. */
  keepSpaceNames() {
    for (const space of this.after.spaces) {
      const same = this.before.spaces.find(
        ({ start, cells }) => start === space.start && cells === space.cells,
      );
      space.name = same?.name ?? space.name;
    }
  }

  /** @param {string} trait */
  has(trait) {
    return this.traits.includes(trait);
  }

  /** @param {Side} side */
  objectsOn(side) {
    return this.all.filter((object) => object.place(side).at >= 0);
  }

  /** @param {Place} place */
  spaceAt({ side, at }) {
    return this[side].spaces.findLast(({ start }) => start <= at) ?? this[side].spaces[0];
  }

  /** @param {Place} place */
  address({ side, at }) {
    const first = this[side].addresses?.[Math.floor(at / this.block)];
    return first === undefined ? `position ${at}` : `@${first + (at % this.block)}`;
  }

  /** @param {Place} place The start of a block. */
  blockContents({ side, at }) {
    const { start, cells } = this.spaceAt({ side, at });
    const size = Math.min(this.block, start + cells - at);
    const kinds = this[side].live.map((blocks) => blocks[at / this.block]);
    const used = this[side].used[at / this.block];
    return { size, kinds, live: sum(kinds), other: used - sum(kinds), free: size - used };
  }

  /**
   * The object and then its ancestors, as far as they were recorded.
   * @param {HeapObject | undefined} object
   */
  pathTo(object) {
    const path = [];
    for (; object; object = this.objects[object.parent]) {
      path.push(object);
    }
    return path;
  }
}

/**
 * The lab's finding adds to the verifier's last record, or else makes one with no heap.
 * @param {Omit<Run, "frames"> & {frames: any[], finding?: object}} run
 * @returns {Run}
 */
function readRun(run) {
  const { allocated = 0, finding } = run.frames.at(-1) ?? {};
  if (run.finding) {
    run.frames.push({ ...(finding ? run.frames.pop() : { allocated }), finding: run.finding });
  }
  const records = run.frames.map((record) => new Frame(record));
  records.forEach((frame, i) => {
    frame.next = records[i + 1]?.collection === frame.collection + 1 ? records[i + 1] : undefined;
  });
  const frames = records.filter(({ kind }) => kind !== "end");
  const last = frames.findLast(({ finding }) => !finding)?.collection ?? 0;
  return { ...run, frames, collections: Math.max(run.collections, last) };
}

/**
 * Merges the runs by how much had been allocated, the one clock that they share. The first step
 * has each one's first collection. After it some collect, and the others still show their latest.
 * @param {Run[]} runs
 */
function mergeSteps(runs) {
  const steps = [];
  const shown = runs.map(() => 0);
  for (;;) {
    const times = runs.map((run, i) => run.frames[shown[i]]?.allocated ?? Infinity);
    const allocated = Math.min(...times);
    if (allocated === Infinity && steps.length > 0) {
      return steps;
    }
    const isFirst = shown.every((count) => count === 0);
    const current = times.map((time) => time < Infinity && (isFirst || time === allocated));
    current.forEach((collects, i) => (shown[i] += Number(collects)));
    steps.push({ allocated, current, frames: runs.map((run, i) => run.frames.at(shown[i] - 1)) });
  }
}

/**
 * The step of the first failure; else the first at which every heap has garbage to collect.
 * @param {ReturnType<typeof mergeSteps>} steps
 */
function openingStep(steps) {
  const failing = steps.findIndex(({ frames }) => frames.some((frame) => frame?.finding));
  const littered = steps.findIndex(({ frames }) =>
    frames.every((frame) => !frame || frame.occupied > frame.live),
  );
  return failing >= 0 ? failing : Math.max(littered, 0);
}

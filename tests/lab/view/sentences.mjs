// Each sentence that sums up a collection, against figures that the viewer did not compute.
import assert from "node:assert/strict";
import { test } from "node:test";
import { cellsIn, collections, each, load, readLines, said, viewer } from "./model.mjs";

/** @typedef {(object: any) => any} Test */

const stories = collections.map((one) => ({
  ...one,
  story: one.scenes[0].caption,
  last: one.pauses.at(-1),
}));
const small = stories.filter(({ record }) => record.block === 1);

/** @param {string} trait */
const having = (trait, among = stories) =>
  among.filter(({ record }) => record.traits.includes(trait));
/** @type {(record: any, test: Test) => number} */
const liveCells = (record, test) => cellsIn(record.objects.filter(test));
/** @param {RegExp} pattern */
const isEverSaid = (pattern) =>
  assert.ok(
    stories.some(({ story }) => pattern.test(story)),
    `${pattern}`,
  );

test("the heading has the log's number, kind and allocation", () => {
  each(stories, ({ run, frame, record, last }) => {
    const heading = viewer.tellMoment(run, frame);
    const figures = said(heading, "ollection N of N, after N cells");
    assert.deepEqual(figures, [record.collection, run.collections, last.allocated]);
    const kind = heading.match(/^(Minor|Major)/)?.[0].toLowerCase();
    assert.equal(kind, record.traits.includes("generations") ? last.kind : undefined);
  });
});

test("the cells before, the live ones, the freed and the kept are the log's", () => {
  each(stories, ({ story, earlier, last }) => {
    const occupied = earlier.live + last.allocated - earlier.allocated;
    const [live, all] = said(story, "reach N of N");
    assert.deepEqual([all, live + said(story, "keeps N dead")[0]], [occupied, last.live]);
    assert.deepEqual(said(story, "collector frees N"), [occupied - last.live]);
  });
});

test("the picture has an object in each of those cells, garbage of earlier collections too", () => {
  each(small, ({ scenes, story, last }) => {
    /** @type {any[]} */
    const pieces = scenes[0]
      .stage()
      .pieces.filter(/** @type {Test} */ ({ look }) => look !== "gap");
    const cells = ["before", "after"].map((side) =>
      cellsIn(pieces.filter((one) => one.side === side)),
    );
    assert.deepEqual(cells, [said(story, "reach N of N")[1], last.live]);
  });
});

test("garbage that earlier collections kept has its arrows, between samples too", () => {
  const floating = having("floats", small);
  assert.ok(floating.some(({ record }) => record.collection > 66));
  each(floating, ({ frame }) => {
    for (const { words, links } of frame.garbage) {
      assert.equal(links.length, words.filter(/** @type {Test} */ (word) => word === null).length);
    }
  });
});

test("a collector whose work is copying has that trait, as in release 1.0", () => {
  each(stories, ({ name, record }) =>
    assert.equal(record.traits.includes("copies"), /^(copy|generational)-/.test(name)),
  );
});

test("what a copier moves, dead or alive, is the log's work", () => {
  const minors = having("generations").filter(({ last }) => last.kind === "minor");
  each(
    [...having("copies").filter(({ record }) => !record.traits.includes("generations")), ...minors],
    ({ story, last }) => {
      assert.equal(said(story, "moves N live")[0] + said(story, "even moves N")[0], last.work);
      assert.ok(last.work === 0 || !story.includes("nothing"));
    },
  );
  isEverSaid(/moves no live cell.*even moves 3/);
});

test("movement, order and holes are those of the objects", () => {
  each(small, ({ story, record }) => {
    /** @type {any[]} */
    const moved = record.objects.filter(/** @type {Test} */ ({ moved }) => moved);
    assert.deepEqual(said(story, "moves N live"), [cellsIn(moved)]);
    assert.equal(/moves (nothing|no live cell)/.test(story), moved.length === 0);
    const places = moved.toSorted((a, b) => a.from - b.from).map(({ to }) => to);
    assert.equal(
      story.includes("in a new order"),
      places.some((to, i) => to < places[i - 1]),
    );
    /** @type {string[]} */
    const spaces = record.after.spaces.map(
      /** @type {Test} */ ({ start, cells }) =>
        record.after.used.slice(start, start + cells).join(""),
    );
    assert.deepEqual(said(story, "leaves N hole"), [spaces.join(" ").split("01").length - 1]);
  });
  [/in their old order/, /in a new order/, /holes/].forEach(isEverSaid);
});

test("promotion is the log's work, and remembered objects point into the nursery", () => {
  each(having("generations", small), ({ story, record, last }) => {
    const [promoted] = said(story, "promotes N live");
    assert.equal(
      promoted,
      liveCells(record, ({ young }) => young),
    );
    assert.ok(last.kind === "major" || promoted <= last.work);
    const remembered = [...record.objects, ...record.garbage].filter(
      ({ remembered }) => remembered,
    );
    assert.deepEqual(said(story, "remembered N old"), [remembered.length]);
    for (const { young, remembered, pointers } of record.objects) {
      assert.ok(
        young || remembered || !pointers.some(/** @type {Test} */ (i) => record.objects[i].young),
      );
    }
  });
  [/had remembered 1 old object/, /takes every old object to be alive/].forEach(isEverSaid);
});

test("a cycle has the log's pauses, and garbage floats for the reason given", () => {
  each(having("colours"), ({ story, pauses, last }) => {
    const figures = [pauses.length, last.allocated - pauses[0].allocated];
    assert.deepEqual([...said(story, "takes N pause"), ...said(story, "allocates N")], figures);
    const reasons = [
      ...said(story, "N died after"),
      ...said(story, "N (?:was|were) allocated during"),
    ];
    assert.deepEqual([reasons[0] + reasons[1]], said(story, "keeps N dead"));
    assert.ok(reasons[1] <= figures[1]);
  });
  each(having("colours", small), ({ story, record }) => {
    const held = record.garbage.filter(
      /** @type {Test} */ ({ to, colours }) => to >= 0 && colours?.[0] === "-",
    );
    assert.deepEqual(said(story, "N (?:was|were) allocated during"), [cellsIn(held)]);
  });
  [/died after/, /allocated during/, /takes 1 pause/].forEach(isEverSaid);
});

test("only a conservative collector is said to keep by ambiguous words", () => {
  each(small, ({ story, record, scenes }) => {
    const rawPaths = liveCells(record, ({ path }) => path.includes("raw stack word"));
    assert.deepEqual(said(story, "N only through an ambiguous"), [rawPaths]);
    const held = record.traits.includes("conservative") ? said(story, "keeps N dead")[0] : 0;
    assert.equal(story.includes("an ambiguous word, in a stack"), held > 0);
    const marked = scenes[0]
      .stage()
      .pieces.filter(
        /** @type {Test} */ ({ side, marks }) => side === "after" && marks.includes("ambiguous"),
      );
    assert.equal(cellsIn(marked), rawPaths + held);
  });
  isEverSaid(/only through an ambiguous/);
});

test("counting and trial deletion freed what the log says", () => {
  each(having("counts"), ({ story, last }) => {
    const figures = [...said(story, "Counting frees N"), ...said(story, "trial deletion frees N")];
    assert.deepEqual(figures, [last.freed_by_counts, last.freed_by_trial_deletion]);
    assert.equal(story.includes("does not run"), last.kind === "minor");
  });
  [/trial deletion frees [1-9]/, /cannot free a cycle/].forEach(isEverSaid);
});

test("caveats tell of sampling and failure, and advise only a run that ended well", () => {
  const { run } = load("ms-lecture")[0];
  assert.deepEqual(said(viewer.tellCaveats({ ...run, collections: 70 }), "N of N"), [
    run.frames.length,
    70,
  ]);
  assert.match(viewer.tellCaveats({ frames: [], collections: 0, failure: "" }), /Try a smaller/);
  assert.equal(
    viewer.tellCaveats({ frames: [], collections: 0, failure: "hung" }),
    "The run hung.",
  );
  const lostLog = viewer.readRun({ collections: 0, frames: [load("ms-lecture")[1].record] });
  assert.match(viewer.tellMoment(lostLog, lostLog.frames[0]), /^Collection 2 of 2/);
});

test("a selected cell has its value, path and fate, dead or alive", () => {
  /** @type {(name: string, value: string, index?: number) => string} */
  const tell = (name, value, index = 0) => {
    const { frame } = load(name)[index];
    const object = frame.all.find(/** @type {Test} */ (each) => each.value === value);
    const lines = viewer.tellSelection(frame, { side: "before", at: object.from, object });
    return Object.entries(lines)
      .filter(([, text]) => text)
      .join("|");
  };
  assert.match(tell("ms-locals", "(7 8 9)"), /no path leads here.*was at @7$/);
  assert.match(tell("ms-locals", "(b c)"), /by,add -> secret -> cdr\|.*stayed at @1$/);
  assert.match(tell("ms-locals", "(50 51)"), /by,mine in outer\|/);
  assert.match(tell("copy-sharing", "(3)"), /moved from @(0 to @51|48 to @3)$/);
  assert.match(tell("generational-lecture", "(4)"), /young; moved from @\d+ to @\d+; promoted/);
  assert.match(tell("refcount-lecture", "(2 3 4)"), /count 2; stayed/);
  assert.match(tell("refcount-lecture", "(200 . 200)"), /count 0; was at/);
  const { frame, record } = load("ms-large")[0];
  const { Block: block } = viewer.tellSelection(frame, { side: "after", at: 0 });
  const [live, garbage, free] = said(block, "N live, N other used and N free");
  assert.deepEqual([live + garbage, live + garbage + free], [record.after.used[0], record.block]);
});

test("a closure's padding is blank, and no second pointer", () => {
  const { frame } = load("copy-lesson")[0];
  const closures = frame.all.filter(/** @type {Test} */ ({ value }) => value === "<closure>");
  assert.ok(closures.length > 0);
  for (const { words, links } of closures) {
    assert.deepEqual([words.slice(2), links.length], [[null, ""], 1]);
  }
});

test("a skipped hole is drawn as no object, and in no colour of marking", () => {
  const { frame, scenes } = load("ms-holes")[2];
  for (const { stage, title } of scenes.filter(({ title }) => !title.includes("sweep"))) {
    assert.equal(stage().pieces.find(/** @type {Test} */ ({ at }) => at === 3).look, "gap", title);
  }
  assert.match(viewer.tellSelection(frame, { side: "before", at: 3 }).Cell, /@3 holds no known/);
});

test("regions that hide the free cells do not make all garbage float", () => {
  each(load("coarse/run"), ({ record, scenes }) => {
    const held = record.garbage.filter(/** @type {Test} */ ({ to }) => to >= 0);
    assert.ok(cellsIn([...record.objects, ...held]) <= record.kept);
    assert.doesNotMatch(scenes[0].caption, /died after|allocated during/);
  });
});

test("the page opens where every heap has garbage", () => {
  const { run } = load("copy-changing")[0];
  const first = run.frames.findIndex(/** @type {Test} */ (frame) => frame.garbage.length > 0);
  run.frames[first].occupied = run.frames[first].live;
  assert.equal(viewer.openingStep(viewer.mergeSteps([run])), first + 1);
});

test("the snapshots of release 1.0 open whole, and what they lack is not said", () => {
  const records = readLines(`${process.env.srcdir}/tests/release/1.0/snapshots.jsonl`);
  const { frames } = viewer.readRun({ collections: 0, frames: structuredClone(records) });
  records.forEach((record, i) => {
    const [{ caption, stage }] = viewer.scenesOf(frames[i]);
    assert.match(
      caption,
      /^The roots reach 8 cells. The collector moves 8 live cells, in [a-z ]*\.$/,
    );
    const { cells } = viewer.chooseLayout(stage(), { width: 1248, height: 480 });
    assert.equal(cells.size, 64);
    /** @type {any[]} */
    const drawn = stage().pieces.filter(/** @type {Test} */ ({ side }) => side === "after");
    assert.deepEqual(
      drawn.map(({ at, object, pointers }) => [at, object.value, pointers.length]),
      record.objects.map(
        /** @type {Test} */ ({ to, value, pointers }) => [to, value, pointers.length],
      ),
    );
  });
});

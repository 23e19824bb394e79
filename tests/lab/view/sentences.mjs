// Each sentence that sums up a collection, against figures that the viewer did not compute.
import assert from "node:assert/strict";
import { test } from "node:test";
import { cellsIn, collections, each, load, said, viewer } from "./model.mjs";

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

test("live cells and held garbage add up to what the collector kept", () => {
  each(stories, ({ story, last }) => {
    const [live] = said(story, "Live: N of");
    const [held] = said(story, "(?:Floating garbage|still held): N cell");
    assert.equal(live + held, last.live);
  });
  const [withLinks] = load("ms-lecture", (record) => record.after?.used.fill(1));
  assert.doesNotMatch(withLinks.scenes[0].caption, /held/, "a free list's links are no garbage");
});

test("used cells are those kept before and those allocated since, and what a sweep passed over", () => {
  each(stories, ({ story, run, record, last }) => {
    const earlier = stories.find((other) => other.run === run && other.next === record)?.last;
    const objects = (earlier?.live ?? 0) + last.allocated - (earlier?.allocated ?? 0);
    const [used] = said(story, "of N used");
    assert.ok(used === objects || (record.swept && used > objects && used <= last.heap));
  });
});

test("movement, order and holes are those of the objects", () => {
  each(small, ({ story, record }) => {
    /** @type {any[]} */
    const moved = record.objects.filter(/** @type {Test} */ ({ moved }) => moved);
    assert.deepEqual(said(story, "N cells? moved"), [cellsIn(moved)]);
    assert.equal(story.includes("Nothing moved"), moved.length === 0);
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
    assert.deepEqual(said(story, "leaving N hole"), [spaces.join(" ").split("01").length - 1]);
  });
  [/keeping their order/, /in a new order/, /holes/].forEach(isEverSaid);
});

test("promotion is the log's work, and remembered objects point into the nursery", () => {
  each(having("generations", small), ({ story, record, last }) => {
    const [promoted] = said(story, "Promoted: N live");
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
    const figures =
      pauses.length > 1 ? [pauses.length, last.allocated - pauses[0].allocated] : [0, 0];
    assert.deepEqual(said(story, "took N pauses, and the program allocated N"), figures);
    assert.equal(story.includes("took one pause"), pauses.length === 1);
    const reasons = [
      ...said(story, "N died only"),
      ...said(story, "N (?:was|were) allocated during"),
    ];
    assert.deepEqual([reasons[0] + reasons[1]], said(story, "Floating garbage: N"));
    assert.ok(reasons[1] <= figures[1]);
  });
  each(having("colours", small), ({ story, record }) => {
    const held = record.garbage.filter(
      /** @type {Test} */ ({ to, colours }) => to >= 0 && colours[0] === "-",
    );
    assert.deepEqual(said(story, "N (?:was|were) allocated during"), [cellsIn(held)]);
  });
  [/died only after/, /allocated during/, /took one pause/].forEach(isEverSaid);
});

test("only a conservative collector is said to keep by ambiguous words", () => {
  each(small, ({ story, record, scenes }) => {
    const rawPaths = liveCells(record, ({ path }) => path.includes("raw stack word"));
    assert.deepEqual(said(story, "N only through an ambiguous"), [rawPaths]);
    const held = record.traits.includes("conservative") ? said(story, "still held: N")[0] : 0;
    assert.equal(story.includes("only an ambiguous word"), held > 0);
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
    const figures = [...said(story, "Counting freed N"), ...said(story, "trial deletion N")];
    assert.deepEqual(figures, [last.freed_by_counts, last.freed_by_trial_deletion]);
    assert.equal(story.includes("did not run"), last.kind === "minor");
  });
  [/trial deletion [1-9]/, /cannot free a cycle/].forEach(isEverSaid);
});

test("caveats tell of blocks, sampling and failure, and advise only a run that ended well", () => {
  each(stories, ({ run, frame, record }) => {
    const figures = said(viewer.tellCaveats(run, frame), "block of N cells.* N objects");
    assert.deepEqual(figures, record.block > 1 ? [record.block, record.objects.length] : [0, 0]);
  });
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
  const lostLog = { collections: 0, frames: [structuredClone(load("ms-lecture")[1].record)] };
  viewer.joinUp(lostLog);
  assert.match(viewer.tellMoment(lostLog, lostLog.frames[0]), /^Collection 2 of 2/);
});

test("a selected cell has its value, path and fate, dead or alive", () => {
  /** @type {(name: string, value: string, index?: number) => string} */
  const tell = (name, value, index = 0) => {
    const { frame } = load(name)[index];
    const object = [...frame.objects, ...frame.garbage].find((each) => each.value === value);
    return viewer.tellSelection(frame, { side: "before", at: object.from, object }).join("|");
  };
  assert.match(tell("ms-locals", "(7 8 9)"), /no path leads here.*was at heap \+ 7$/);
  assert.match(tell("ms-locals", "(b c)"), /by,add -> secret -> cdr\|.*stayed at heap \+ 1$/);
  assert.match(tell("ms-locals", "(50 51)"), /by,mine in outer\|/);
  assert.match(tell("copy-sharing", "(3)"), /moved from from-space \+ 0 to to-space \+ 3$/);
  assert.match(tell("generational-lecture", "(4)"), /young; moved from nursery .* was promoted/);
  assert.match(tell("refcount-lecture", "(2 3 4)"), /count 2; stayed/);
  assert.match(tell("refcount-lecture", "(200 . 200)"), /count 0; .*freed by counting/);
  const { frame, record } = load("ms-large")[0];
  const [[, block]] = viewer.tellSelection(frame, { side: "after", at: 0 });
  const [live, garbage, free] = said(block, "N live, N garbage and N free");
  assert.deepEqual([live + garbage, live + garbage + free], [record.after.used[0], record.block]);
});

test("garbage that outlives a collection keeps its value", () => {
  /** @type {(frame: any, end: string) => string[]} */
  const values = (frame, end) =>
    frame.garbage.flatMap(
      /** @type {Test} */ (dead) =>
        dead[end] >= 0 && dead.value ? `${dead[end]} ${dead.value}` : [],
    );
  const holding = load("generational-changing").filter(
    ({ frame }) => frame.next && values(frame, "to").length > 0,
  );
  each(holding, ({ frame }) => {
    assert.ok(values(frame, "to").every((value) => values(frame.next, "from").includes(value)));
  });
});

test("a cell that is neither live nor free shows the last object in it", () => {
  const { frame, scenes } = load("ms-holes")[2];
  const hole = scenes[0].stage().pieces.find(/** @type {Test} */ ({ at }) => at === 3);
  assert.deepEqual([hole.look, hole.label], ["unknown", "1"]);
  assert.match(viewer.tellSelection(frame, hole).join(), /\+ 3 is neither .* was \(1 \. 1\)/);
});

test("regions that hide the free cells do not make all garbage float", () => {
  each(load("coarse/run"), ({ record, scenes }) => {
    const held = record.garbage.filter(/** @type {Test} */ ({ to }) => to >= 0);
    assert.ok(cellsIn([...record.objects, ...held]) <= record.kept);
    assert.doesNotMatch(scenes[0].caption, /died only|allocated during/);
    const { pieces } = scenes[0].stage();
    const labels = ["before", "after"].map((side) =>
      record.garbage.map(
        /** @type {Test} */ ({ from }) =>
          pieces.find(/** @type {Test} */ (piece) => piece.side === side && piece.at === from)
            .label,
      ),
    );
    assert.deepEqual(labels[1], labels[0]);
  });
});

test("the page opens where every heap has garbage", () => {
  const { run } = load("copy-changing")[0];
  const first = run.frames.findIndex((frame) => frame.garbage.length > 0);
  run.frames[first].before.used = run.frames[first].before.live[0];
  assert.equal(viewer.openingStep([run], viewer.mergeSteps([run])), first + 1);
});

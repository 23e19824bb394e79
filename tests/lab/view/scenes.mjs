// Each scene keeps its algorithm's invariant, and its caption says what its stage shows.
import assert from "node:assert/strict";
import { test } from "node:test";
import { cellsIn, collections, each, load, said, viewer } from "./model.mjs";
// These run in this process, so that the recordings are read once.
import "./layouts.mjs";
import "./sentences.mjs";

/** @typedef {(object: any) => any} Test */

const FEW = collections.filter(({ name }) =>
  /(changing, collection 2|(lesson|sliding), collection [12])$/.test(name),
);

/**
 * The collections that have scenes with such a title, each with just those, staged.
 * @param {string} title
 */
function showing(title, among = FEW) {
  return among.flatMap((one) => {
    const scenes = one.scenes.filter((scene) => scene.title.includes(title));
    const staged = scenes.map(({ caption, stage }) => ({ caption, stage: stage() }));
    return scenes.length > 0 ? [{ ...one, scenes: staged }] : [];
  });
}

/** @type {(stage: any, look: string) => any[]} */
const piecesOf = (stage, look) =>
  stage.pieces.filter(/** @type {Test} */ (piece) => piece.look === look);
/** @type {(stage: any, place: any) => any} */
const pieceAt = (stage, { side, at }) =>
  stage.pieces.find(/** @type {Test} */ (piece) => piece.side === side && piece.at === at);
/** @type {(stage: any) => any[]} */
const arrowsOf = ({ pieces }) =>
  pieces.flatMap(
    /** @type {Test} */ (from) => from.pointers.map(/** @type {Test} */ ({ to }) => ({ from, to })),
  );
/** @type {(name: string, title: string) => string[]} */
const captions = (name, title) =>
  showing(title, load(name))[0].scenes.map(({ caption }) => caption);

test("Cheney's scan has a scene for each root and each pointer", () => {
  const copy = ": copy it to top, and leave a forwarding pointer behind.";
  const follow = ": already copied, so follow its forwarding pointer.";
  assert.deepEqual(captions("copy-sharing", "Replay"), [
    "Nothing is copied yet, so scan and top stand together.",
    `Root xs points at (1 2 3)${copy}`,
    `Root ys points at (10 1 2 3)${copy}`,
    `Root alias points at (1 2 3)${follow}`,
    `Scanning: the cdr of (1 2 3) points at (2 3)${copy}`,
    `Scanning: the cdr of (10 1 2 3) points at (1 2 3)${follow}`,
    `Scanning: the cdr of (2 3) points at (3)${copy}`,
    "Scanning: (3) holds no pointer.",
    "Scan has met top, with 4 cells copied. The rest is never looked at.",
  ]);
});

test("a copy points into from-space until the scan reaches it", () => {
  const minors = showing("Cheney", [
    ...load("generational-changing"),
    ...load("generational-dead-box"),
  ]);
  each([...showing("Cheney"), ...minors], ({ scenes, pauses, record }) => {
    const base = scenes[0].stage.cursors[0].at;
    for (const scene of scenes) {
      const stage = scene.stage;
      const [scan, top] = [stage.cursors[0].at, stage.cursors.at(-1).at];
      assert.equal(cellsIn(piecesOf(stage, "forwarded")), top - base);
      for (const { object, words } of piecesOf(stage, "forwarded")) {
        assert.equal(pieceAt(stage, object.place("after")).object, object);
        assert.deepEqual(words, [`→ @${record.after.addresses[object.to]}`]);
      }
      for (const { from, to } of arrowsOf(stage)) {
        if (from.side === "after" && from.at >= base && from.at !== scan) {
          const isStale = from.at > scan && pieceAt(stage, to).object.moved;
          assert.equal(to.side, isStale ? "before" : "after");
        }
      }
      assert.equal(scene.caption.includes("copy it"), stage.flight !== undefined);
    }
    assert.deepEqual(said(scenes[scenes.length - 1].caption, "N cells? copied"), [pauses[0].work]);
  });
  const minor = load("generational-changing").flatMap(({ scenes }) =>
    scenes.map(({ caption }) => caption),
  );
  assert.match(
    minor.join("\n"),
    /Root long .* is old: leave it.\n(.*\n)?Remembered: the contents of <box/,
  );
  const dead = load("generational-dead-box").flatMap(({ scenes }) => scenes);
  assert.ok(dead.some(({ caption }) => /though dead.*\(7 8 9\): copy it/.test(caption)));
});

test("in marking, no black object points at a white one", () => {
  each(showing("marking"), ({ scenes, pauses, record }) => {
    scenes.slice(1, -1).forEach((scene, i) => {
      const [earlier, stage] = [scenes[i].stage, scene.stage];
      for (const { from, to } of arrowsOf(stage)) {
        assert.ok(from.look !== "black" || pieceAt(stage, to).look !== "white");
      }
      const subject = pieceAt(stage, stage.focus[0]);
      assert.equal(subject.look, scene.caption.includes("turns black") ? "black" : "grey");
      assert.ok(scene.caption.includes(subject.object.value.slice(0, 20)));
      const shaded = piecesOf(earlier, "white").length - piecesOf(stage, "white").length;
      assert.equal(scene.caption.split("turns grey").length - 1, shaded);
    });
    const end = scenes[scenes.length - 1];
    assert.equal(cellsIn(piecesOf(end.stage, "black")), pauses[0].work);
    assert.deepEqual(said(end.caption, "garbage: N"), [cellsIn(piecesOf(end.stage, "white"))]);
    assert.equal(scenes.length, 2 + record.roots.length + record.objects.length);
  });
});

test("sliding is never called copying, and closes just the gaps", () => {
  assert.doesNotMatch(captions("compact-sliding", "Replay").join(), /cop(y|ied)/);
  assert.match(captions("compact-sliding", "sliding")[1], /^\(3 \. 4\) slides down by 10 cells/);
  each(showing("sliding"), ({ scenes }) => {
    for (const { caption, stage } of scenes) {
      const below = piecesOf(stage, "white").filter(({ at }) => at < stage.flight[0].at);
      assert.deepEqual(said(caption, "down by N"), [cellsIn(below)]);
    }
  });
});

test("the sweep's cursor passes marked cells, and the program fills the others", () => {
  const swept = showing("sweep");
  assert.equal(showing("sweep", load("ms-lecture")).length, load("ms-lecture").length);
  each(
    swept.filter(({ name }) => /lesson/.test(name)),
    ({ scenes, record, next }) => {
      let [cursor, filled] = [0, 0];
      for (const scene of scenes) {
        const stage = scene.stage;
        const { at } = stage.cursors[0];
        const passed = piecesOf(stage, "black").filter(
          (piece) => cursor <= piece.at && piece.at < at,
        );
        const [marked, free, fills] = ["N marked", "N free", "fills N"].flatMap((pattern) =>
          said(scene.caption, pattern),
        );
        assert.deepEqual([marked, marked + free + fills], [cellsIn(passed), at - cursor]);
        [cursor, filled] = [at, filled + fills];
        assert.equal(cellsIn(piecesOf(stage, "new")), filled);
        assert.ok(piecesOf(stage, "new").every(({ at }) => !record.after.used[at]));
      }
      assert.equal(
        filled,
        Math.min(next.allocated - record.allocated, record.after.used.length - record.kept),
      );
    },
  );
});

test("a cycle's scenes have the log's pauses, and the colours that they speak of", () => {
  each(
    showing(
      "cycle",
      collections.filter(({ record }) => record.collection <= 6),
    ),
    ({ scenes, pauses }) => {
      let [ended, allocated] = [0, pauses[0].allocated];
      scenes.forEach(({ caption, stage }, i) => {
        const census = ["black", "grey", "white"].map((look) => cellsIn(piecesOf(stage, look)));
        assert.deepEqual(said(caption, "N black, N grey, N white"), census);
        if (caption.startsWith("Pause")) {
          const pause = pauses[ended++];
          const figures = [...said(caption, "Pause N of N"), ...said(caption, "does N"), allocated];
          assert.deepEqual(figures, [ended, pauses.length, pause.work, pause.allocated]);
        } else {
          allocated += said(caption, "allocates N")[0];
          const wereWhite = piecesOf(scenes[i - 1].stage, "white");
          const shaded = wereWhite.filter((piece) => pieceAt(stage, piece).look !== "white");
          assert.deepEqual(said(caption, "marks N"), [cellsIn(shaded)]);
        }
        const dead = stage.pieces.filter(/** @type {Test} */ ({ marks }) => marks.includes("dead"));
        assert.ok([0, cellsIn(dead)].includes(said(caption, "unreachable: N")[0]));
      });
      assert.ok(allocated <= pauses[ended].allocated);
    },
  );
});

test("a recorded marker advances beside the program, in every cycle, and the page says so", () => {
  each(showing("cycle", load("concurrent-sort")), ({ scenes, run, frame }) => {
    assert.match(scenes[0].caption, /^Pause 1 of 2 begins the cycle. Cells now: 0 black/);
    assert.ok(scenes.some(({ caption }) => caption.includes("with no pause, the collector marks")));
    assert.match(viewer.tellCaveats(run, frame), /advances as the program allocates/);
  });
});

test("a count is the arrows that lead to its object, and only cycles wait for trial deletion", () => {
  assert.equal(
    showing("counting", load("refcount-changing")).length,
    load("refcount-changing").length,
  );
  each(showing("counting"), ({ scenes, pauses }) => {
    scenes.forEach(({ caption, stage }, i) => {
      const { pieces, focus } = stage;
      const arrows = arrowsOf(stage);
      for (const { at, count } of pieces) {
        assert.equal(count, arrows.filter(/** @type {Test} */ ({ to }) => to.at === at).length);
      }
      if (caption.startsWith("Count 0")) {
        const earlier = scenes[i - 1].stage;
        assert.ok(focus.every(/** @type {Test} */ (place) => pieceAt(earlier, place).count === 0));
        assert.equal(said(caption, "free N objects")[0] || 1, focus.length);
        assert.deepEqual(said(caption, "away N pointer"), [
          arrowsOf(earlier).length - arrows.length,
        ]);
      } else if (caption.includes("Left over")) {
        assert.deepEqual(said(caption, "Left over: N"), [cellsIn(piecesOf(stage, "garbage"))]);
      }
    });
    assert.deepEqual(said(scenes[scenes.length - 1].caption, "the group: N"), [
      pauses[0].freed_by_trial_deletion,
    ]);
  });
});

test("there is no replay of what the collector did not do", () => {
  /** @type {Test} */
  const swapTwo = ({ objects: [a, b] }) => ([a.to, b.to] = [b.to, a.to]);
  /** @type {[string, string, Test][]} */
  const cases = [
    ["copy-lecture", "Replay", swapTwo],
    ["copy-lecture", "Replay", (record) => (record.traits = [])],
    ["copy-lecture", "Replay", (record) => (record.more_roots = 1)],
    ["generational-lecture", "Cheney", (record) => (record.kind = "major")],
    ["compact-sliding", "Replay", swapTwo],
    ["ms-lecture", "Replay", (record) => record.kept++],
    ["ms-lecture", "sweep", (record) => record.swept[1]++],
    ["ms-lecture", "sweep", (record) => record.after?.used.fill(1)],
    ["ms-lecture", "sweep", (record) => record.kept--],
    ["refcount-lecture", "Replay", (record) => record.freed_by_counts--],
  ];
  for (const [name, title, tamper] of cases) {
    const isShown = [load(name), load(name, tamper)].map((run) =>
      run.some(({ scenes }) => scenes.some((scene) => scene.title.includes(title))),
    );
    assert.deepEqual(isShown, [true, false], `${name}: ${tamper}`);
  }
  each(load("copy-large"), ({ scenes, frame }) => {
    assert.equal(scenes.length, 1);
    assert.match(viewer.whyNoScenes(frame), /too large/);
  });
});

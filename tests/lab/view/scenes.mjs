// Each scene keeps its algorithm's invariant, and its caption says what its stage shows.
import assert from "node:assert/strict";
import { test } from "node:test";
import { cellsIn, collections, each, load, said } from "./model.mjs";
import "./sentences.mjs"; // in this process, so that the recordings are read once

/** @typedef {(object: any) => any} Test */

/**
 * The collections that have scenes with such a title, each with just those, staged.
 * @param {string} title
 */
function showing(title, among = collections.filter(({ record }) => record.collection <= 2)) {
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
    "Scan has met top, with 4 cells copied. What was not copied is never looked at.",
  ]);
});

test("a copy points into from-space until the scan reaches it", () => {
  const minors = showing("Cheney", load("generational-changing"));
  each([...showing("Cheney"), ...minors], ({ scenes, pauses }) => {
    const base = scenes[0].stage.cursors[0].at;
    for (const scene of scenes) {
      const stage = scene.stage;
      const [scan, top] = stage.cursors.map(/** @type {Test} */ ({ at }) => at);
      assert.equal(cellsIn(piecesOf(stage, "forwarded")), top - base);
      for (const { from, to, kind } of stage.arrows) {
        if (kind === "forwarding") {
          assert.equal(pieceAt(stage, from).object, pieceAt(stage, to).object);
        } else if (from.side === "after" && from.at >= base && from.at !== scan) {
          assert.equal(
            to.side,
            from.at > scan && pieceAt(stage, to).object.moved ? "before" : "after",
          );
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
});

test("in marking, no black object points at a white one", () => {
  each(showing("marking"), ({ scenes, pauses, record }) => {
    scenes.slice(1, -1).forEach((scene, i) => {
      const [earlier, stage] = [scenes[i].stage, scene.stage];
      for (const { from, to } of stage.arrows) {
        assert.ok(pieceAt(stage, from).look !== "black" || pieceAt(stage, to).look !== "white");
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
      const below = piecesOf(stage, "white").filter(({ at }) => at < stage.flight.from.at);
      assert.deepEqual(said(caption, "down by N"), [cellsIn(below)]);
    }
  });
});

test("the sweep's cursor passes marked cells, and the program fills the others", () => {
  const swept = showing("sweep");
  assert.equal(showing("sweep", load("ms-lecture")).length, load("ms-lecture").length);
  each(swept, ({ scenes, record, next }) => {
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
    assert.equal(filled, next.allocated - record.allocated);
  });
});

test("a cycle's scenes have the log's pauses, and the colours that they speak of", () => {
  each(showing("cycle"), ({ scenes, pauses }) => {
    scenes.forEach(({ caption, stage }, i) => {
      const [pause, next] = pauses.slice(Math.floor(i / 2));
      const census = ["black", "grey", "white"].map((look) => cellsIn(piecesOf(stage, look)));
      assert.deepEqual(said(caption, "N black, N grey, N white"), census);
      if (i % 2 === 0) {
        assert.deepEqual(said(caption, "Pause N of N reports N"), [
          i / 2 + 1,
          pauses.length,
          pause.work,
        ]);
      } else {
        assert.deepEqual(said(caption, "allocates N"), [next.allocated - pause.allocated]);
        const shaded = cellsIn(
          piecesOf(scenes[i - 1].stage, "white").filter(
            (piece) => pieceAt(stage, piece).look !== "white",
          ),
        );
        assert.deepEqual(said(caption, "marks N cells? meanwhile"), [shaded]);
      }
      const marked = [...piecesOf(stage, "black"), ...piecesOf(stage, "grey")];
      assert.deepEqual(said(caption, "floating: N"), [
        cellsIn(marked.filter(({ marks }) => marks.includes("dead"))),
      ]);
    });
  });
});

test("a count is the arrows that lead to its object, and only cycles wait for trial deletion", () => {
  assert.equal(
    showing("counting", load("refcount-changing")).length,
    load("refcount-changing").length,
  );
  each(showing("counting"), ({ scenes, pauses, frame }) => {
    scenes.forEach(({ caption, stage }, i) => {
      const { pieces, arrows, focus } = stage;
      for (const { at, count } of pieces) {
        assert.equal(count, arrows.filter(/** @type {Test} */ ({ to }) => to.at === at).length);
      }
      if (caption.startsWith("Count 0")) {
        const earlier = scenes[i - 1].stage;
        assert.ok(focus.every(/** @type {Test} */ (place) => pieceAt(earlier, place).count === 0));
        assert.equal(said(caption, "free N objects")[0] || 1, focus.length);
        assert.deepEqual(said(caption, "away N pointer"), [earlier.arrows.length - arrows.length]);
      } else if (caption.includes("Left over")) {
        assert.deepEqual(said(caption, "Left over: N"), [cellsIn(piecesOf(stage, "garbage"))]);
      }
    });
    assert.deepEqual(said(scenes[scenes.length - 1].caption, "the group: N"), [
      pauses[0].freed_by_trial_deletion,
    ]);
    for (const { freedBy, value } of frame.garbage) {
      assert.ok(freedBy !== "trial deletion" || value.startsWith("<"));
    }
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
    ["generational-lecture", "Replay", (record) => (record.kind = "major")],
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
  each(load("copy-large"), ({ scenes }) => assert.equal(scenes.length, 1));
});

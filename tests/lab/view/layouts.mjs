// Pictures fit their room, and arrows can be followed.
import assert from "node:assert/strict";
import { test } from "node:test";
import { collections, each, viewer } from "./model.mjs";

const ROOMS = [
  { width: 1248, height: 480 },
  { width: 400, height: 480 },
];

const layouts = collections
  .filter(({ record }) => record.collection <= 2)
  .flatMap(({ name, scenes }) =>
    ROOMS.map((room) => ({ name, room, layout: viewer.chooseLayout(scenes[0].stage(), room) })),
  );
const boxes = layouts.filter(({ layout }) => layout.hasBoxes);

/**
 * Whether two upright rectangles, each given by opposite corners, share more than a point.
 * @param {any[]} a
 * @param {any[]} b
 */
function overlap(a, b) {
  const shared = ["x", "y"].map((axis) => {
    const [p, q] = [a, b].map((ends) => ends.map((end) => end[axis]).sort((m, n) => m - n));
    return Math.min(p[1], q[1]) - Math.max(p[0], q[0]);
  });
  return Math.min(...shared) >= 0 && Math.max(...shared) > 0;
}

test("a picture fits its room, and leaves out nothing that is kept", () => {
  each(layouts, ({ layout, room }) => {
    assert.ok(layout.width * layout.scale < room.width + 1);
    assert.ok(layout.height * layout.scale < room.height + 1);
    for (const piece of layout.stage.pieces) {
      assert.ok(!(piece.object.to >= 0) || layout.corner(piece));
    }
  });
});

test("no lane or channel crosses a cell, or runs along one that leads elsewhere", () => {
  each(boxes, ({ layout }) => {
    const { width, height } = layout.form;
    const cells = [...layout.cells.values()].map((at) => [
      at,
      { x: at.x + width, y: at.y + height },
    ]);
    /** @type {{points: any[]}[]} */
    const arrows = layout.route(layout.legiblePieces()).arrows;
    const stretches = arrows.flatMap(({ points }) =>
      points.slice(2, -1).map((end, i) => ({ ends: [points[i + 1], end], goal: points.at(-1) })),
    );
    for (const { ends, goal } of stretches) {
      assert.ok(!cells.some((cell) => overlap(cell, ends)));
      for (const other of stretches.filter((other) => overlap(other.ends, ends))) {
        assert.deepEqual(other.goal, goal);
      }
    }
  });
});

test("a small heap has boxes and every arrow; a large one has neither", () => {
  const alone = layouts.filter(({ room }) => room === ROOMS[0]);
  each(
    alone.filter(({ name }) => /^(copy|ms|compact)-(lecture|sharing|sliding)/.test(name)),
    ({ layout }) => assert.equal(layout.legiblePieces(), layout.stage.pieces),
  );
  each(
    alone.filter(({ name }) => name.includes("large")),
    ({ layout }) => assert.deepEqual(layout.legiblePieces(), []),
  );
});

// Where things go on a collector's canvas: a grid before, a band of moves, and a grid after.
"use strict";

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {{text: string, y: number}} Caption
 *
 * @typedef {object} Grid
 * @property {Caption[]} captions
 * @property {Map<number, Point>} corners The top left of each block that is drawn.
 *
 * @typedef {{size: number, width: number, height: number}} Scale `size` is a square's side.
 * @typedef {Scale & {bandTop: number, before: Grid, after: Grid}} Layout
 */

const BAND_HEIGHT = 104;
const CAPTION_HEIGHT = 20;
const LARGEST_SQUARE = 48;

/**
 * A wholly free space, such as an idle semispace, gets no squares unless it is the only one.
 * @param {Frame} frame
 * @param {Side} side
 */
function spacesToDraw(frame, side) {
  const { spaces, used } = frame[side];
  const busy = spaces.filter((space) => blocksOf(frame, space).some((block) => used[block] > 0));
  return busy.length > 0 ? busy : spaces.slice(0, 1);
}

/**
 * @param {Frame} frame
 * @param {Side} side
 * @param {Scale} scale
 * @param {number} top
 * @returns {Grid}
 */
function layOutGrid(frame, side, { size, width }, top) {
  const columns = Math.max(Math.floor(width / size), 1);
  const unit = frame.block > 1 ? `, ${figure(frame.block)} to a square` : "";
  const captions = [];
  const corners = new Map();
  let y = top;
  for (const space of spacesToDraw(frame, side)) {
    const blocks = blocksOf(frame, space);
    const name = `${side === "before" ? "Before" : "After"}: ${space.name}`;
    captions.push({ text: `${name}, ${counted(space.cells, "cell")}${unit}`, y });
    y += CAPTION_HEIGHT;
    blocks.forEach((block, i) => {
      corners.set(block, { x: (i % columns) * size, y: y + Math.floor(i / columns) * size });
    });
    y += Math.ceil(blocks.length / columns) * size;
  }
  return { captions, corners };
}

/**
 * The largest squares with which a grid fits.
 * @param {Frame} frame
 * @param {Side} side
 * @param {number} width
 * @param {number} height
 */
function squareSize(frame, side, width, height) {
  const counts = spacesToDraw(frame, side).map((space) => Math.ceil(space.cells / frame.block));
  for (let size = LARGEST_SQUARE; ; size--) {
    const rows = sum(counts.map((count) => Math.ceil(count / Math.floor(width / size))));
    if (size === 2 || rows * size + counts.length * CAPTION_HEIGHT <= height) {
      return size;
    }
  }
}

/**
 * @param {Frame} frame
 * @param {number} width
 * @param {number} height
 * @returns {Layout}
 */
function layOut(frame, width, height) {
  const bandTop = Math.floor((height - BAND_HEIGHT) / 2);
  const size = Math.min(...SIDES.map((side) => squareSize(frame, side, width, bandTop)));
  const scale = { size, width, height };
  const before = layOutGrid(frame, "before", scale, 0);
  const after = layOutGrid(frame, "after", scale, bandTop + BAND_HEIGHT);
  return { ...scale, bandTop, before, after };
}

/**
 * @param {Layout} layout
 * @param {Point} point
 */
function blockAt(layout, { x, y }) {
  for (const side of SIDES) {
    for (const [block, corner] of layout[side].corners) {
      const inside = [x - corner.x, y - corner.y].every((gap) => gap >= 0 && gap < layout.size);
      if (inside) {
        return { side, block };
      }
    }
  }
  return undefined;
}

/**
 * The band of moves unrolls each grid into one row. Returns the left edge of each block in the row,
 * and the width of a block.
 * @param {Layout} layout
 * @param {Side} side
 */
function unroll(layout, side) {
  const pitch = layout.width / Math.max(layout.before.corners.size, layout.after.corners.size, 1);
  const edges = new Map([...layout[side].corners.keys()].map((block, i) => [block, i * pitch]));
  return { edges, pitch };
}

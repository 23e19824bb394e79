// Where things go on a collector's canvas: a grid before, a band of moves, and a grid after.
"use strict";

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {{text: string, y: number}} Caption
 *
 * @typedef {object} Grid
 * @property {Caption[]} captions
 * @property {Map<number, Point>} corners The top left of each block that is drawn.
 * @property {number} bottom
 *
 * @typedef {{size: number, width: number, before: Grid, after: Grid}} Layout
 */

const GRID_HEIGHT = 190;
const BAND_HEIGHT = 104;
const CANVAS_HEIGHT = 2 * GRID_HEIGHT + BAND_HEIGHT;
const CAPTION_HEIGHT = 18;
const LARGEST_SQUARE = 40;

/**
 * A wholly free space, such as an idle semispace, gets a caption and no squares.
 * @param {Frame} frame
 * @param {Side} side
 * @param {number} size
 * @param {number} width
 * @returns {Grid}
 */
function layOutGrid(frame, side, size, width) {
  const columns = Math.max(Math.floor(width / size), 1);
  const captions = [];
  const corners = new Map();
  let y = side === "before" ? 0 : GRID_HEIGHT + BAND_HEIGHT;
  for (const space of frame[side].spaces) {
    const blocks = blocksOf(frame, space);
    const idle = blocks.every((block) => frame[side].used[block] === 0);
    const name = `${side === "before" ? "Before" : "After"}: ${space.name}`;
    captions.push({
      text: `${name}, ${counted(space.cells, "cell")}${idle ? ", all free" : ""}`,
      y,
    });
    y += CAPTION_HEIGHT;
    if (!idle) {
      blocks.forEach((block, i) => {
        corners.set(block, { x: (i % columns) * size, y: y + Math.floor(i / columns) * size });
      });
      y += Math.ceil(blocks.length / columns) * size;
    }
  }
  return { captions, corners, bottom: y };
}

/**
 * Uses the largest squares with which both grids fit.
 * @param {Frame} frame
 * @param {number} width
 * @returns {Layout}
 */
function layOut(frame, width) {
  for (let size = LARGEST_SQUARE; ; size--) {
    const before = layOutGrid(frame, "before", size, width);
    const after = layOutGrid(frame, "after", size, width);
    if (size === 2 || (before.bottom <= GRID_HEIGHT && after.bottom <= CANVAS_HEIGHT)) {
      return { size, width, before, after };
    }
  }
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

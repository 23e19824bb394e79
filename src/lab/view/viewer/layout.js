// Where the squares of a stage go. Its grids stand one above another, and addresses run like text.
"use strict";

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {Grid & {titleTop: number, top: number, first: number, count: number}} PlacedGrid
 *   `first` and `count` are in squares.
 */

const TITLE_HEIGHT = 19;
const TAG_HEIGHT = 13;
const BAND_HEIGHT = 68;
const LARGEST_SQUARE = 56;

class Layout {
  /** @type {PlacedGrid[]} */
  grids = [];
  size = LARGEST_SQUARE;
  columns = 1;
  bandTop = 0;

  /**
   * Takes the largest squares with which the stage fits.
   * @param {Stage} stage
   * @param {number} block Cells in a square.
   * @param {number} width
   * @param {number} height
   */
  constructor(stage, block, width, height) {
    this.block = block;
    this.width = width;
    while (this.stack(stage) > height && this.size > 2) {
      this.size--;
    }
  }

  /**
   * Places the grids, and returns their height.
   * @param {Stage} stage
   */
  stack({ grids, cursors, hasBand }) {
    this.columns = Math.max(Math.floor(this.width / this.size), 1);
    let y = 0;
    this.grids = grids.map((grid, i) => {
      if (hasBand && grid.side === "after" && grids[i - 1]?.side === "before") {
        this.bandTop = y;
        y += BAND_HEIGHT;
      }
      const margin = cursors?.some(({ side }) => side === grid.side) ? TAG_HEIGHT : 0;
      const count = Math.ceil(grid.space.cells / this.block);
      const top = y + TITLE_HEIGHT + margin;
      y = top + Math.ceil(count / this.columns) * this.size + margin;
      return { ...grid, top, first: grid.space.start / this.block, count, titleTop: top - margin };
    });
    return y;
  }

  /**
   * The top left of the square that holds a place, if that is on the stage.
   * @param {Place} place
   * @returns {Point | undefined}
   */
  corner({ side, at }) {
    const block = Math.floor(at / this.block);
    const grid = this.grids.find(
      ({ first, count, ...grid }) => grid.side === side && block >= first && block < first + count,
    );
    const index = block - (grid?.first ?? 0);
    const [column, row] = [index % this.columns, Math.floor(index / this.columns)];
    return grid && { x: column * this.size, y: grid.top + row * this.size };
  }

  /**
   * The edge just before a place, which may be the end of a grid.
   * @param {Place} place
   */
  edge({ side, at }) {
    const last = this.corner({ side, at: at - 1 });
    return this.corner({ side, at }) ?? (last && { x: last.x + this.size, y: last.y });
  }

  /**
   * @param {Point} point
   * @returns {Place | undefined}
   */
  placeAt({ x, y }) {
    const grid = this.grids.findLast(({ top }) => top <= y);
    const column = Math.floor(x / this.size);
    const index = Math.floor((y - (grid?.top ?? 0)) / this.size) * this.columns + column;
    const isInside = grid && column < this.columns && index < grid.count;
    return isInside ? { side: grid.side, at: (grid.first + index) * this.block } : undefined;
  }

  /**
   * The band unrolls each side's grids into one row. This is how far along it a place is.
   * @param {Place} place
   */
  along({ side, at }) {
    /** @param {Side} which */
    const spaces = (which) =>
      this.grids.filter((grid) => grid.side === which).map(({ space }) => space);
    const below = spaces(side).map(({ start, cells }) => Math.min(Math.max(at - start, 0), cells));
    const longest = Math.max(
      ...[spaces("before"), spaces("after")].map((all) => sum(all.map(({ cells }) => cells))),
    );
    return (sum(below) * this.width) / longest;
  }
}

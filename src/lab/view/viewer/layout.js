// Where a stage's cells and arrows go. Its grids stand one above another, and addresses run like
// text. Lengths are in the picture's own units, and `scale` turns them into pixels.

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {{width: number, height: number}} Size
 * @typedef {{points: Point[], piece: Piece, isActive?: boolean}} Arrow
 */

/** A cell, and the room around it. */
const BOX = { width: 72, height: 34, left: 26, above: 19, below: 27 };
const SQUARE = { width: 22, height: 22, left: 2, above: 2, below: 0 };
/** Boxes are legible from the least scale, and a grid is cut short to reach the good one. */
const SCALES = { least: 0.62, good: 0.85, most: 1.7, mostForSquares: 2.8 };
const PIXELS = { title: 26, cursor: 16, band: 52 };
const [MOST_COLUMNS, LETTER_WIDTH] = [200, 0.63];
/** How far arrows keep from a cell, and from each other. */
const TRACKS = { first: 12, closest: 3.9, widest: 7 };

class Layout {
  /** @type {Map<string, Place & Point>} The top left of each square or box that is shown. */
  cells = new Map();
  height = 0;

  /**
   * Takes the number of columns with which the cells are largest. Spare height goes to the arrows.
   * @param {Stage} stage
   * @param {Size} room In pixels.
   */
  constructor(stage, room, form = SQUARE, isCut = false) {
    const { frame, grids, cursors } = stage;
    this.stage = stage;
    this.form = form;
    this.hasBoxes = form !== SQUARE;
    this.hasBand = stage.isSummary && !this.hasBoxes;
    const [across, down] = [form.left + form.width, form.above + form.height + form.below];
    const heading = PIXELS.title + (cursors ? PIXELS.cursor : 0);
    const height = room.height - grids.length * heading - (this.hasBand ? PIXELS.band : 0);
    const counts = grids.map(({ needed, space }) => (isCut ? needed : space.cells / frame.block));
    const most = this.hasBoxes ? SCALES.most : SCALES.mostForSquares;
    /** @param {number} columns */
    const rowsIn = (columns) => counts.map((count) => Math.ceil(count / columns));
    const scales = range(1, Math.min(Math.max(...counts) + 1, MOST_COLUMNS)).map((n) =>
      Math.min(room.width / (n * across + 10), height / (sum(rowsIn(n)) * down), most),
    );
    const columns = scales.lastIndexOf(Math.max(...scales)) + 1;
    const rows = rowsIn(columns);
    this.scale = Math.max(...scales, 0.1);
    this.width = columns * across + 10;
    const slack = Math.max(height / this.scale / sum(rows) - down, 0);
    this.spare = this.hasBoxes ? Math.min(slack, BOX.below) : 0;
    this.grids = grids.map((grid, i) => {
      const { side, space } = grid;
      const hasBand = this.hasBand && i > 0 && side !== grids[i - 1].side;
      const top = this.height + (hasBand ? PIXELS.band / this.scale : 0);
      const shown = Math.min(rows[i] * columns, Math.ceil(space.cells / frame.block));
      const first = top + heading / this.scale;
      for (const n of range(0, shown)) {
        const at = space.start + n * frame.block;
        const y = first + form.above + Math.floor(n / columns) * (down + this.spare);
        this.cells.set(side + at, { side, at, x: form.left + (n % columns) * across, y });
      }
      this.height = first + rows[i] * (down + this.spare);
      return { ...grid, top, shown };
    });
  }

  /** @param {Place} place */
  corner({ side, at }) {
    return this.cells.get(side + (at - (at % this.stage.frame.block)));
  }

  /**
   * An arrow drops into a lane under its row, and follows that. To reach another row it takes a
   * channel to the left of its target. Only arrows with one target share a lane or a channel.
   * @param {Piece[]} pieces
   */
  route(pieces) {
    const arrows = pieces.flatMap((piece) =>
      piece.pointers.flatMap(({ slot, to: target, isActive }) => {
        const from = this.corner({ side: piece.side, at: piece.at + Math.floor(slot / 2) });
        const to = this.corner(target);
        return from && to ? { points: this.path(from, slot % 2, to), piece, isActive } : [];
      }),
    );
    const lanes = spreadOut(arrows, 0, this.form.below + this.spare - TRACKS.first + 1);
    const channels = spreadOut(arrows, 1, BOX.left - TRACKS.first - 2);
    return { arrows, isLegible: Math.min(lanes, channels) >= TRACKS.closest };
  }

  /**
   * From a word of one cell to another cell, by the first lane and the first channel.
   * @param {Point} from
   * @param {number} word
   * @param {Point} to
   */
  path(from, word, to) {
    const { width, height, left } = this.form;
    const middle = height * (this.hasBoxes ? 0.5 : 0.85); // in a square, below the label
    const start = { x: from.x + width * (word ? 0.75 : 0.25), y: from.y + middle };
    const end = { x: to.x, y: to.y + middle };
    const isNext = word === 1 && to.y === from.y && to.x === from.x + width + left;
    if (isNext || !this.hasBoxes) {
      return [start, this.hasBoxes ? end : { ...end, x: to.x + width / 2 }];
    }
    const y = from.y + height + TRACKS.first;
    const x = to.y === from.y ? to.x + width / 2 : to.x - TRACKS.first;
    const approach = to.y === from.y ? [{ x, y: to.y + height }] : [{ x, y: end.y }, end];
    return [start, { x: start.x, y }, { x, y }, ...approach];
  }

  /** The pieces whose arrows can be told apart: all, the live ones, or none. */
  legiblePieces() {
    const { pieces } = this.stage;
    const choices = this.hasBoxes ? [pieces, pieces.filter(({ object }) => object.live)] : [];
    return choices.find((some) => this.route(some).isLegible) ?? [];
  }
}

/**
 * Moves each arrow, shortest first, to the first track in which it overlaps none with another end.
 * @param {Arrow[]} arrows
 * @param {number} leg 0 for the lanes, and 1 for the channels.
 * @param {number} room From the first track to the last.
 * @returns The distance between tracks.
 */
function spreadOut(arrows, leg, room) {
  const [along, across] = /** @type {("x" | "y")[]} */ (leg ? ["y", "x"] : ["x", "y"]);
  const stretches = arrows
    .filter(({ points }) => points.length > 3 + leg)
    .map(({ points }) => {
      const ends = points.slice(1 + leg, 3 + leg);
      const [low, high] = ends.map((end) => end[along]).sort((a, b) => a - b);
      return {
        ends,
        low,
        high: high + TRACKS.first,
        goal: JSON.stringify(points.at(-1)),
        track: 0,
      };
    })
    .sort((a, b) => a.high - a.low - (b.high - b.low));
  stretches.forEach((own, i) => {
    const inLine = stretches
      .slice(0, i)
      .filter(({ ends }) => ends[0][across] === own.ends[0][across]);
    const rivals = inLine.filter(
      (one) => one.goal !== own.goal && one.low < own.high && own.low < one.high,
    );
    while (rivals.some(({ track }) => track === own.track)) {
      own.track++;
    }
  });
  const step = Math.min(room / Math.max(0, ...stretches.map(({ track }) => track)), TRACKS.widest);
  for (const { ends, track } of stretches) {
    ends.forEach((end) => (end[across] += (leg ? -step : step) * track));
  }
  return step;
}

/**
 * The textbook's boxes if they can be read: of the whole heap if they fit, and with wide gutters
 * for the arrows if those do. Otherwise, a square for each cell or block.
 * @param {Stage} stage
 * @param {Size} room
 */
function chooseLayout(stage, room, mayCut = true) {
  const { all, block, longestWord: longest } = stage.frame;
  const width = Math.max(BOX.width, Math.round(32 * longest * LETTER_WIDTH) + 12);
  const choices = [false, mayCut].flatMap((isCut) =>
    [2 * BOX.below, BOX.below].map(
      (below) => new Layout(stage, room, { ...BOX, width, below }, isCut),
    ),
  );
  const good = Math.max(Math.min(SCALES.good, 0.8 * choices[3].scale), SCALES.least);
  const boxes = choices.find(({ scale }) => scale >= good) ?? choices[3];
  const hasWords = block === 1 && all.every(({ words }) => words.length > 0);
  return hasWords && boxes.scale >= SCALES.least ? boxes : new Layout(stage, room);
}

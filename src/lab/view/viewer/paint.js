// Paints one collection on a canvas.
"use strict";

const INK = "#1c2330";
const FADED_INK = "#9097a3";
const GARBAGE = "#d9dce1";
const FREE = "#ffffff";
const OUTLINE = "#dde1e7";
const HIGHLIGHT = "#e4002b";
const HUES = [210, 32, 150, 315, 52, 265, 185, 5, 95];
const MOST_SOLO_FLIGHTS = 40;
const LEAST_SQUARE_FOR_ARROWS = 9;

/** Gives each name a hue when it is first seen, and the same one ever after. */
class Palette {
  /** @type {Map<string, number>} */
  hues = new Map();

  /**
   * @param {string} name
   * @param {number} shade From 0, light, to 1, dark.
   */
  colour(name, shade) {
    const hue = this.hues.get(name) ?? HUES[this.hues.size % HUES.length];
    this.hues.set(name, hue);
    return `hsl(${hue} 78% ${87 - 39 * shade}%)`;
  }
}

/**
 * @typedef {object} Look
 * @property {boolean} byRoot
 * @property {boolean} pointers
 * @property {Palette} palette
 * @property {number} progress How far the objects have flown to their new places, from 0 to 1.
 * @property {{side: Side, block: number, object?: HeapObject}} [selection]
 */

class Painter {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Frame} frame
   * @param {Layout} layout
   */
  constructor(context, frame, layout) {
    this.context = context;
    this.frame = frame;
    this.layout = layout;
    this.scanned = movedBreadthFirst(frame);
    this.occupants = { before: occupants(frame, "before"), after: occupants(frame, "after") };
    this.rows = { before: unroll(this.layout, "before"), after: unroll(this.layout, "after") };
    this.oldRanks = this.rank("before");
    this.newRanks = this.rank("after");
  }

  /**
   * Each object's place in address order, from 0.
   * @param {Side} side
   */
  rank(side) {
    const sorted = this.frame.objects.toSorted((a, b) => positionOf(a, side) - positionOf(b, side));
    return new Map(sorted.map((object, i) => [object, i]));
  }

  /** @param {Look} look */
  paint(look) {
    this.context.clearRect(0, 0, this.layout.width, this.layout.height);
    this.paintMoves(look);
    for (const side of SIDES) {
      this.paintCaptions(side);
      this.paintBlocks(side, look);
      this.paintLinks(side, look);
    }
    for (const { from, label } of this.frame.garbage) {
      this.paintLabel(label, FADED_INK, this.layout.before.corners.get(from) ?? { x: 0, y: 0 });
    }
    this.paintFlights(look);
    this.paintTurn(look);
    if (look.selection) {
      this.paintSelection(look.selection);
    }
  }

  /**
   * Shade follows the old address, so a shuffled heap looks speckled.
   * @param {Look} look
   * @param {HeapObject | undefined} object
   * @param {number} kind
   */
  colourOf(look, object, kind) {
    const name = look.byRoot ? (object?.root ?? "") : this.frame.kinds[kind];
    const rank = object && this.oldRanks.get(object);
    return look.palette.colour(name, rank === undefined ? 0.5 : rank / this.oldRanks.size);
  }

  /**
   * How far an object has flown, from 0 to 1. They set off in the order of their new addresses: one
   * at a time if they are few, and else in a stream.
   * @param {Look} look
   * @param {HeapObject | undefined} object
   */
  flown(look, object) {
    const count = this.newRanks.size;
    const aloft = count <= MOST_SOLO_FLIGHTS ? 1 : count / 10;
    const rank = (object && this.newRanks.get(object)) ?? 0;
    const share = (look.progress * (count - 1 + aloft) - rank) / aloft;
    return look.progress === 1 || share > 0.999 ? 1 : Math.max(share, 0);
  }

  /**
   * @param {HeapObject} object
   * @param {Side} side
   */
  blockOf(object, side) {
    return Math.floor(positionOf(object, side) / this.frame.block);
  }

  /**
   * @param {HeapObject} object
   * @param {Side} side
   */
  cornerOf(object, side) {
    return this.layout[side].corners.get(this.blockOf(object, side)) ?? { x: 0, y: 0 };
  }

  /**
   * @param {string} text
   * @param {number} y
   */
  paintCaption(text, y) {
    Object.assign(this.context, { font: "13px system-ui", textAlign: "left", fillStyle: INK });
    this.context.fillText(text, 0, y + 15, this.layout.width);
  }

  /** @param {Side} side */
  paintCaptions(side) {
    for (const { text, y } of this.layout[side].captions) {
      this.paintCaption(text, y);
    }
  }

  /**
   * @param {Side} side
   * @param {Look} look
   */
  paintBlocks(side, look) {
    const { size, bandTop } = this.layout;
    const { edges, pitch } = this.rows[side];
    const rowY = bandTop + (side === "before" ? CAPTION_HEIGHT : BAND_HEIGHT - 10);
    for (const [block, { x, y }] of this.layout[side].corners) {
      const object = this.occupants[side][block];
      const arrived = side === "before" || this.flown(look, object) === 1;
      const layers = this.layersOf(side, block, look, arrived);
      this.fill(OUTLINE, x, y, size - 1, size - 1);
      this.fill(FREE, x + 1, y + 1, size - 3, size - 3);
      const goesOn = object && arrived && object === this.occupants[side][block + 1];
      this.paintLayers(layers, x, y, goesOn ? size : size - 1, size - 1);
      this.paintLayers(layers, edges.get(block) ?? 0, rowY, pitch + 0.3, 8);
      if (object && arrived && this.frame.block === 1) {
        this.paintLabel(object.label, INK, { x, y });
      }
    }
    Object.assign(this.context, { strokeStyle: GARBAGE, lineWidth: 1 });
    this.context.strokeRect(0.5, rowY - 0.5, edges.size * pitch - 1, 9);
  }

  /**
   * What a block holds, as colours with the share that each takes.
   * @param {Side} side
   * @param {number} block
   * @param {Look} look
   * @param {boolean} withLive
   */
  layersOf(side, block, look, withLive) {
    const { kinds, garbage, cells } = blockContents(this.frame, side, block);
    const live = kinds.map((count, kind) => ({
      colour: this.colourOf(look, this.occupants[side][block], kind),
      share: withLive ? count / cells : 0,
    }));
    return [...live, { colour: GARBAGE, share: garbage / cells }];
  }

  /**
   * @param {{colour: string, share: number}[]} layers
   * @param {[number, number, number, number]} box
   */
  paintLayers(layers, ...[x, y, width, height]) {
    let top = y + height;
    for (const { colour, share } of layers.filter((layer) => layer.share > 0)) {
      top -= share * height;
      this.fill(colour, x, top, width, share * height);
    }
  }

  /**
   * @param {string} colour
   * @param {[number, number, number, number]} box
   */
  fill(colour, ...box) {
    this.context.fillStyle = colour;
    this.context.fillRect(...box);
  }

  /**
   * @param {string} label
   * @param {string} colour
   * @param {Point} corner
   */
  paintLabel(label, colour, { x, y }) {
    const { size } = this.layout;
    if (size < 20) {
      return;
    }
    const height = Math.min(size * 0.45, 15);
    const room = Math.floor(size / (height * 0.62));
    const characters = [...label];
    const text = characters.length > room ? `${characters.slice(0, room - 1).join("")}…` : label;
    Object.assign(this.context, {
      font: `${height}px system-ui`,
      textAlign: "center",
      fillStyle: colour,
    });
    this.context.fillText(text, x + size / 2 - 0.5, y + size * 0.52, size - 4);
  }

  /**
   * Pointers between objects, and a black corner on each object that a root points at.
   * @param {Side} side
   * @param {Look} look
   */
  paintLinks(side, look) {
    const { objects } = this.frame;
    const alpha = Math.min(Math.max(5 / Math.sqrt(objects.length), 0.15), 0.7);
    const isLegible = this.layout.size >= LEAST_SQUARE_FOR_ARROWS;
    const shown = new Set(
      objects.filter((each) => side === "before" || this.flown(look, each) === 1),
    );
    Object.assign(this.context, { strokeStyle: INK, fillStyle: INK, lineWidth: 1 });
    for (const object of shown) {
      const targets =
        look.pointers && isLegible ? object.pointers.map((index) => objects[index]) : [];
      this.context.globalAlpha = look.selection?.object ? alpha / 3 : alpha;
      for (const target of targets.filter((each) => shown.has(each))) {
        this.paintArrow(this.cornerOf(object, side), this.cornerOf(target, side));
      }
      this.context.globalAlpha = 1;
      if (object.depth === 0) {
        const { x, y } = this.cornerOf(object, side);
        const leg = Math.max(this.layout.size * 0.33, 5);
        this.context.fill(new Path2D(`M${x} ${y}h${leg}l${-leg} ${leg}z`));
      }
    }
  }

  /**
   * @param {Point} from The corner of a square.
   * @param {Point} to
   */
  paintArrow(from, to) {
    const { size } = this.layout;
    const inset = 0.2 * size * Math.sign(to.x - from.x);
    const [x0, y0] = [from.x + size / 2 + inset, from.y + size * 0.72];
    const [x1, y1] = [to.x + size / 2 - inset, to.y + size * 0.72];
    const bendX = (x0 + x1) / 2 + (y1 - y0) * 0.15;
    const bendY = (y0 + y1) / 2 + Math.min(Math.abs(x1 - x0) * 0.15, size * 0.5);
    this.context.stroke(new Path2D(`M${x0} ${y0}Q${bendX} ${bendY} ${x1} ${y1}`));
    const angle = Math.atan2(y1 - bendY, x1 - bendX);
    const barb = Math.min(size / 3, 6);
    const barbs = [angle - 0.5, angle + 0.5].map(
      (turn) => `L${x1 - barb * Math.cos(turn)} ${y1 - barb * Math.sin(turn)}`,
    );
    this.context.fill(new Path2D(`M${x1} ${y1}${barbs.join("")}z`));
  }

  /** @param {Look} look */
  paintMoves(look) {
    this.context.lineWidth = Math.min(Math.max(this.rows.before.pitch * 0.4, 0.7), 2);
    for (const object of this.frame.objects) {
      this.context.strokeStyle = this.colourOf(look, object, object.kind);
      this.paintMove(object, this.flown(look, object));
    }
  }

  /**
   * @param {HeapObject} object
   * @param {number} share
   */
  paintMove(object, share) {
    const [from, to] = SIDES.map((side) => {
      const { edges, pitch } = this.rows[side];
      const within = (positionOf(object, side) % this.frame.block) + 0.5;
      return (edges.get(this.blockOf(object, side)) ?? 0) + (pitch * within) / this.frame.block;
    });
    const drop = BAND_HEIGHT - CAPTION_HEIGHT - 18;
    const top = this.layout.bandTop + CAPTION_HEIGHT + 8;
    this.context.stroke(new Path2D(`M${from} ${top}l${(to - from) * share} ${drop * share}`));
  }

  /** @param {Look} look */
  paintFlights(look) {
    const side = this.layout.size - 1;
    for (const object of this.frame.objects) {
      const share = this.flown(look, object);
      if (share > 0 && share < 1) {
        const [from, to] = SIDES.map((end) => this.cornerOf(object, end));
        const corner = { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
        this.fill(this.colourOf(look, object, object.kind), corner.x, corner.y, side, side);
        this.paintLabel(this.frame.block === 1 ? object.label : "", INK, corner);
      }
    }
  }

  /**
   * Captions the band. Part way through a small collection, it shows whose turn is next, and why.
   * @param {Look} look
   */
  paintTurn(look) {
    const next = [...this.newRanks.keys()].find((object) => this.flown(look, object) < 1);
    if (!next || this.frame.block > 1 || this.newRanks.size > MOST_SOLO_FLIGHTS) {
      this.paintCaption("Where each live object went", this.layout.bandTop);
      return;
    }
    const parent = this.frame.objects[next.parent];
    Object.assign(this.context, { strokeStyle: HIGHLIGHT, fillStyle: HIGHLIGHT, lineWidth: 2 });
    this.paintFrame(this.cornerOf(next, "before"));
    if (this.scanned && parent) {
      this.paintFrame(this.cornerOf(parent, "after"));
      this.paintArrow(this.cornerOf(parent, "after"), this.cornerOf(next, "before"));
    }
    this.paintCaption(explainTurn(this.frame, next, this.scanned), this.layout.bandTop);
  }

  /** @param {NonNullable<Look["selection"]>} selection */
  paintSelection({ side, block, object }) {
    Object.assign(this.context, { strokeStyle: HIGHLIGHT, fillStyle: HIGHLIGHT, lineWidth: 2 });
    this.paintFrame(this.layout[side].corners.get(block));
    if (!object) {
      return;
    }
    this.paintMove(object, 1);
    const path = pathTo(this.frame, object);
    for (const end of SIDES) {
      this.paintFrame(this.cornerOf(object, end));
      const corners = path.map((link) => this.cornerOf(link, end));
      corners.slice(1).forEach((parent, i) => this.paintArrow(parent, corners[i]));
    }
  }

  /** @param {Point | undefined} corner */
  paintFrame(corner) {
    if (corner) {
      this.context.strokeRect(
        corner.x + 1,
        corner.y + 1,
        this.layout.size - 3,
        this.layout.size - 3,
      );
    }
  }
}

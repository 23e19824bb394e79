// Draws a stage as SVG. How each look and mark appears is in style.css.
"use strict";

const HUES = [210, 32, 150, 315, 52, 265, 185, 5];
const LEAST_SQUARE_FOR_ARROWS = 9;
const LEAST_SQUARE_FOR_TEXT = 15;

/** @type {Partial<Record<Mark, string>>} */
const BADGES = { promoted: "↑", ambiguous: "?", dead: "×", trial: "T" };

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, String(value)));
  node.append(...children);
  return node;
}

/** Gives the first few names a hue and a letter each. The rest share a grey, so no hue is used twice. */
class Palette {
  /** @param {string[]} names */
  constructor(names) {
    this.names = [...new Set(names)];
  }

  /**
   * @param {string} name
   * @param {number} shade From 0, light, to 1, dark.
   */
  colour(name, shade) {
    const hue = HUES[this.names.indexOf(name)];
    return `hsl(${hue ?? 0} ${hue === undefined ? 0 : 78}% ${82 - 26 * shade}%)`;
  }

  /** @param {string} name */
  letter(name) {
    return "ABCDEFGH"[this.names.indexOf(name)] ?? "";
  }
}

/**
 * @param {Point} corner
 * @param {number} size
 * @param {{look: string, marks: string[], label?: string, badge?: string, fill?: string}} piece
 * @param {(Point & {width: number})[]} rows The object's part of each row that it lies in.
 */
function drawObject(
  { x, y },
  size,
  { look, marks, label, badge, fill },
  rows = [{ x, y, width: size }],
) {
  const gap = size > 6 ? 1 : 0.25;
  const rx = marks.includes("young") ? size / 3 : 0;
  const group = svg("g", { class: [look, ...marks].join(" ") });
  for (const row of rows) {
    const [width, height] = [row.width - 2 * gap, size - 2 * gap];
    const box = { x: row.x + gap, y: row.y + gap, width, height, rx };
    group.append(svg("rect", fill ? { ...box, fill } : box));
  }
  if (marks.includes("rooted")) {
    const leg = Math.max(size * 0.3, 4);
    group.append(svg("path", { d: `M${x + gap} ${y + gap}h${leg}l${-leg} ${leg}z` }));
  }
  const { width } = rows[0];
  const height = Math.min(size * 0.42, 15);
  if (label && size >= LEAST_SQUARE_FOR_TEXT * (badge ? 1.3 : 1)) {
    const text = cut(label, Math.max(Math.floor((width - 2) / (height * 0.66)), 3));
    const baseline = y + size * (badge ? 0.8 : 0.58);
    group.append(svg("text", { x: x + width / 2, y: baseline, "font-size": height }, text));
  }
  if (badge && size >= LEAST_SQUARE_FOR_ARROWS) {
    const small = Math.min(Math.max(size * 0.36, 9), 13);
    group.append(
      svg("text", { class: "badge", x: x + width - 2, y: y + small, "font-size": small }, badge),
    );
  }
  return group;
}

/**
 * @typedef {object} Options
 * @property {Palette} kinds
 * @property {Palette} [roots] Set to colour by root.
 * @property {boolean} pointers
 * @property {Choice} [choice]
 */

class Drawing {
  /**
   * @param {Frame} frame
   * @param {Stage} stage
   * @param {Layout} layout
   * @param {Options} options
   */
  constructor(frame, stage, layout, options) {
    this.frame = frame;
    this.stage = stage;
    this.layout = layout;
    this.options = options;
    this.ranks = new Map(
      frame.objects.toSorted((a, b) => a.from - b.from).map((object, i) => [object, i]),
    );
  }

  nodes() {
    const { stage, layout } = this;
    const isSmall = this.frame.block === 1;
    return [
      ...layout.grids.flatMap((grid) => this.grid(grid)),
      ...(isSmall ? stage.pieces.flatMap((piece) => this.piece(piece)) : this.blocks()),
      ...(stage.hasBand ? this.band() : []),
      ...this.allArrows(),
      ...this.frames(stage.focus ?? [], "focus"),
      ...this.selection(),
      ...(stage.cursors ?? []).flatMap((cursor) => this.cursor(cursor)),
    ];
  }

  /**
   * Shade follows the old address, so a shuffled heap looks speckled.
   * @param {LiveObject} object
   */
  colourOf(object) {
    const { roots, kinds } = this.options;
    const shade = (this.ranks.get(object) ?? 0) / this.ranks.size;
    return roots && this.frame.block === 1
      ? roots.colour(object.root, 0.5)
      : kinds.colour(this.frame.kinds[object.kind], shade);
  }

  /** @param {PlacedGrid} grid */
  grid({ title, titleTop, side, first, count }) {
    const { size, block } = this.layout;
    const squares = range(first, count).map((square) => {
      const { x, y } = this.layout.corner({ side, at: square * block }) ?? { x: 0, y: 0 };
      return `M${x + 1} ${y + 1}h${size - 2}v${size - 2}h${2 - size}z`;
    });
    return [
      svg("text", { class: "title", y: titleTop - 5 }, title),
      svg("path", { class: "free", d: squares.join("") }),
    ];
  }

  /**
   * @param {Place} place
   * @param {number} cells
   */
  rows({ side, at }, cells) {
    /** @type {(Point & {width: number})[]} */
    const rows = [];
    for (const corner of range(at, cells).flatMap(
      (cell) => this.layout.corner({ side, at: cell }) ?? [],
    )) {
      if (rows.at(-1)?.y !== corner.y) {
        rows.push({ ...corner, width: 0 });
      }
      rows[rows.length - 1].width += this.layout.size;
    }
    return rows;
  }

  /** @param {Piece} piece */
  piece(piece) {
    const rows = this.rows(piece, piece.cells);
    if (rows.length === 0) {
      return [];
    }
    const live = piece.look === "live" && isLive(piece.object) ? piece.object : undefined;
    const letter = live && this.options.roots?.letter(live.root);
    const badge = joined(
      [letter, ...piece.marks.map((mark) => BADGES[mark]), piece.count?.toString()],
      "",
    );
    const fill = live && this.colourOf(live);
    const node = drawObject(rows[0], this.layout.size, { ...piece, badge, fill }, rows);
    const { from, to } = this.stage.flight ?? {};
    const start = to?.side === piece.side && to.at === piece.at && from && this.layout.corner(from);
    if (start) {
      node.classList.add("flying");
      node.style.setProperty("--from", `${start.x - rows[0].x}px ${start.y - rows[0].y}px`);
    }
    return [node];
  }

  /** Each square of a large heap fills from below: live cells by kind, and then garbage. */
  blocks() {
    const { frame, layout } = this;
    return layout.grids.flatMap(({ side, first, count }) =>
      range(first, count).flatMap((block) => {
        const { kinds, garbage, cells } = blockContents(frame, side, block);
        const { x, y } = layout.corner({ side, at: block * frame.block }) ?? { x: 0, y: 0 };
        let top = y + layout.size - 0.5;
        return [...kinds, garbage].flatMap((share, kind) => {
          const height = ((layout.size - 1) * share) / cells;
          const fill =
            kind < kinds.length ? this.options.kinds.colour(frame.kinds[kind], 0.8) : "url(#hatch)";
          top -= height;
          return share > 0
            ? [svg("rect", { x: x + 0.5, y: top, width: layout.size - 1, height, fill })]
            : [];
        });
      }),
    );
  }

  /** @param {HeapObject} object */
  journey(object) {
    const [from, to] = sidesOf(this.frame).map((side) =>
      this.layout.along({ side, at: placeOf(object, side).at + object.cells / 2 }),
    );
    return `M${from} ${this.layout.bandTop + TITLE_HEIGHT + 3}L${to} ${this.layout.bandTop + BAND_HEIGHT - 2}`;
  }

  band() {
    const { bandTop } = this.layout;
    const rails = sidesOf(this.frame).map((side, i) => {
      const y = bandTop + (i === 0 ? TITLE_HEIGHT + 3 : BAND_HEIGHT - 2);
      return `M0 ${y}H${this.layout.along({ side, at: Infinity })}`;
    });
    const width = Math.min(Math.max(160 / this.frame.objects.length, 0.7), 2);
    const which = this.frame.block > 1 ? "some live objects" : "each live object";
    return [
      svg("text", { class: "title", y: bandTop + TITLE_HEIGHT - 3 }, `Where ${which} went`),
      svg("path", { class: "rail", d: rails.join("") }),
      ...this.frame.objects.map((object) =>
        svg("path", {
          d: this.journey(object),
          stroke: this.colourOf(object),
          "stroke-width": width,
        }),
      ),
    ];
  }

  /** @param {{from: Place, to: Place}} arrow */
  arrowPath(arrow) {
    const { size } = this.layout;
    const [from, to] = [this.layout.corner(arrow.from), this.layout.corner(arrow.to)];
    if (!from || !to) {
      return "";
    }
    const inset = 0.2 * size * (Math.sign(to.x - from.x) || 1);
    const [x0, y0] = [from.x + size / 2 + inset, from.y + size * (to.y < from.y ? 0.2 : 0.8)];
    const [x1, y1] = [to.x + size / 2 - inset, to.y + size * (to.y > from.y ? 0.2 : 0.8)];
    const bendX = (x0 + x1) / 2 + Math.min(Math.max((y1 - y0) * 0.1, -size / 2), size / 2);
    const bendY =
      (y0 + y1) / 2 + (to.y === from.y ? Math.min(Math.abs(x1 - x0) * 0.2, size * 0.6) : 0);
    const angle = Math.atan2(y1 - bendY, x1 - bendX);
    const barb = Math.min(size / 4, 7);
    const [left, right] = [-0.45, 0.45].map(
      (turn) => `${x1 - barb * Math.cos(angle + turn)} ${y1 - barb * Math.sin(angle + turn)}`,
    );
    return `M${x0} ${y0}Q${bendX} ${bendY} ${x1} ${y1}M${left}L${x1} ${y1}L${right}`;
  }

  /**
   * A pale outline keeps them visible on black squares.
   * @param {{from: Place, to: Place}[]} arrows
   * @param {string} kind
   */
  arrows(arrows, kind) {
    const d = arrows.map((arrow) => this.arrowPath(arrow)).join("");
    const opacity = Math.min(Math.max(8 / Math.sqrt(arrows.length), 0.25), 1);
    return d
      ? [svg("g", { class: `arrows ${kind}`, opacity }, svg("path", { d }), svg("path", { d }))]
      : [];
  }

  allArrows() {
    const isLegible = this.layout.size >= LEAST_SQUARE_FOR_ARROWS && this.frame.block === 1;
    const kinds = isLegible && this.options.pointers ? ["dead", "forwarding", "pointer"] : [];
    return [...kinds, "active"].flatMap((kind) => {
      const arrows = this.stage.arrows.filter((arrow) => arrow.kind === kind);
      return this.arrows(arrows, kind);
    });
  }

  /**
   * @param {Place[]} places
   * @param {string} kind
   */
  frames(places, kind) {
    const { size } = this.layout;
    return places
      .flatMap((place) => this.layout.corner(place) ?? [])
      .map((corner) => svg("rect", { class: kind, ...corner, width: size, height: size }));
  }

  /** The path from a root is drawn only where the stage shows the heap as it was recorded. */
  selection() {
    const { choice } = this.options;
    const pieces = this.stage.pieces.filter(({ object }) => object && object === choice?.object);
    const nodes = this.frames(choice ? (choice.object ? pieces : [choice]) : [], "selected");
    if (this.stage.hasBand && isLive(choice?.object)) {
      const path = pathTo(this.frame, choice.object);
      const arrows = sidesOf(this.frame).flatMap((side) =>
        path
          .slice(1)
          .map((parent, i) => ({ from: placeOf(parent, side), to: placeOf(path[i], side) })),
      );
      nodes.push(
        svg("path", { class: "selected", d: this.journey(choice.object) }),
        ...this.arrows(arrows, "active"),
      );
    }
    return nodes;
  }

  /**
   * Top's tag hangs below, so that it can stand in the same place as another.
   * @param {Place & {name: string}} cursor
   */
  cursor(cursor) {
    const edge = this.layout.edge(cursor);
    if (!edge) {
      return [];
    }
    const { size } = this.layout;
    const width = 7 * cursor.name.length + 4;
    const x = Math.min(edge.x, this.layout.width - width);
    const y = cursor.name === "top" ? edge.y + size : edge.y - TAG_HEIGHT;
    const parts = [
      svg("path", { d: `M${edge.x} ${edge.y - 1}v${size + 2}` }),
      svg("rect", { x: x - 1, y, width, height: TAG_HEIGHT }),
      svg("text", { x: x - 1 + width / 2, y: y + 10 }, cursor.name),
    ];
    return [svg("g", { class: "cursor" }, ...parts)];
  }
}

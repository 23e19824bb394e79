// Draws a stage as SVG. How each look and mark appears is in style.css.

/** They differ in lightness too, so that they can be told apart in grey. */
const HUES = [250, 80, 150, 345, 105, 300, 195, 30];
const LIGHTNESS = [0.78, 0.92, 0.85, 0.71, 0.96, 0.74, 0.89, 0.81];
/** What the keys P and C turn on and off. */
const showing = { pointers: true, colours: true };
const LEAST_TEXT_PIXELS = 9;
/** @type {Record<string, string | undefined>} */
const BADGES = { promoted: "↑", ambiguous: "?", dead: "×" };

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

/** @param {number} index Of a root, or a kind. The first few get a hue each; the rest share one. */
function colour(index, lightness = LIGHTNESS[index] ?? 0.8) {
  return `oklch(${lightness} ${index < HUES.length ? `0.11 ${HUES[index]}` : "0.04 125"})`;
}

/** @param {Size} size Lines, since a browser takes minutes to print many patterns. */
function hatch({ width, height }) {
  const lines = range(1, Math.floor((width + height) / 8)).map((n) => {
    const [x, y] = [Math.min(8 * n, width), Math.min(8 * n, height)];
    return `M${x} ${8 * n - x}L${8 * n - y} ${y}`;
  });
  return svg("path", { class: "hatch", d: lines.join("") });
}

class Drawing {
  /**
   * The chosen object's own pointers, and those that keep it alive, are always drawn.
   * @param {Layout} layout
   * @param {string[]} names In the order of their colours: roots, or in a large heap kinds.
   * @param {Choice} [choice]
   */
  constructor(layout, names, choice) {
    const { stage } = layout;
    const legible = new Set(showing.pointers ? layout.legiblePieces() : []);
    const path = stage.path ?? (stage.isSummary ? stage.frame.pathTo(choice?.object) : []);
    const nextOnPath = new Map(path.slice(1).map((holder, i) => [holder, path[i]]));
    this.isPartial = stage.pieces.some((piece) => piece.pointers[0] && !legible.has(piece));
    this.pieces = stage.pieces.map((piece) => {
      const next = nextOnPath.get(piece.object)?.place(piece.side).at;
      const all = piece.pointers.map((one) => ({ isActive: one.to.at === next, ...one }));
      const showsAll = legible.has(piece) || piece.object === choice?.object;
      return { ...piece, pointers: all.filter(({ isActive }) => showsAll || isActive) };
    });
    this.layout = layout;
    this.frame = stage.frame;
    this.form = layout.form;
    this.names = names;
    this.choice = choice;
  }

  /** @param {(choice: Choice) => void} choose */
  picture(choose) {
    const { layout, frame, choice } = this;
    const { width, height, scale, stage } = layout;
    const tenants = new Map(
      this.pieces.flatMap((piece) =>
        range(piece.at, piece.cells).map((at) => [layout.corner({ ...piece, at }), piece]),
      ),
    );
    const focus = new Set(stage.focus?.map((place) => layout.corner(place)));
    const cells = [...layout.cells.values()].map((cell) => {
      const piece = tenants.get(cell);
      const object = piece?.object.value ? piece.object : undefined;
      const isChosen =
        choice && (object ? choice.object === object : layout.corner(choice) === cell);
      const [body, ...labels] = frame.block > 1 ? this.block(cell) : this.cell(cell, piece);
      body.classList.toggle("focus", focus.has(cell));
      body.classList.toggle("selected", Boolean(isChosen));
      const group = svg("g", { transform: `translate(${cell.x} ${cell.y})` }, body, ...labels);
      group.onclick = () => choose({ ...cell, object });
      return group;
    });
    /** @param {Arrow} arrow */
    const rank = ({ isActive, piece }) => (isActive ? 2 : Number(piece.object.live));
    const arrows = layout.route(this.pieces).arrows.sort((a, b) => rank(a) - rank(b));
    const style = joined([layout.hasBoxes ? "boxes" : "squares", this.isPartial && "partial"]);
    const size = { viewBox: `0 0 ${width} ${height}`, width: Math.floor(width * scale) };
    return svg(
      "svg",
      { class: style, role: "img", "aria-label": "The heap", "font-size": 15 / scale, ...size },
      ...layout.grids.map((grid) => this.title(grid)),
      ...cells,
      ...(layout.hasBand ? this.band() : []),
      ...arrows.map((arrow) => this.arrow(arrow)),
      ...(stage.cursors ?? []).flatMap((cursor) => this.cursor(cursor)),
    );
  }

  /** @param {Layout["grids"][0]} grid */
  title({ heading, space, top, shown }) {
    const { block } = this.frame;
    const part = shown * block < space.cells ? `the first ${shown} of ` : "";
    const at = { class: "title", x: this.form.left, y: top, dy: "1.35em" };
    const name = svg("tspan", { "font-weight": "bold" }, heading && `${heading}: `);
    return svg("text", at, name, `${space.name}, ${part}${counted(space.cells)}`);
  }

  /**
   * Text is shrunk to fit, and left out if it would then be too small to read.
   * @param {string} text
   * @param {number} x Of its middle.
   * @param {number} width
   */
  label(text, x, width, y = this.form.height / 2, largest = 0.56 * this.form.height) {
    const size = Math.min(largest, (width - 3) / ([...text].length * LETTER_WIDTH));
    const isLegible = text && size * this.layout.scale >= LEAST_TEXT_PIXELS;
    return isLegible ? [svg("text", { x, y: y + size * 0.36, "font-size": size }, text)] : [];
  }

  /** @param {Place} place A block fills from below: live cells by kind, and then the others. */
  block(place) {
    const { kinds, other, size } = this.frame.blockContents(place);
    const { width, height } = this.form;
    const parts = [...kinds, other].flatMap((cells, kind, all) => {
      const name = this.frame.kinds[kind];
      const y = height * (1 - sum(all.slice(0, kind + 1)) / size);
      const style = `stroke: none; ${name ? `--fill: ${this.colourOf(name)}` : ""}`;
      const share = { y, width, height: (height * cells) / size, style };
      return cells > 0 ? svg("rect", { class: name ? "kind" : "unreached", ...share }) : [];
    });
    return [svg("g", { class: "free" }, svg("rect", { width, height })), ...parts];
  }

  /**
   * The cell's body, and then what is written around it.
   * @param {Place} place
   * @param {Piece | undefined} piece
   */
  cell(place, piece) {
    const { width, height, left } = this.form;
    const { hasBoxes, stage } = this.layout;
    const body = svg("g", { class: joined([piece?.look ?? "free", ...(piece?.marks ?? [])]) });
    const address = svg("text", { class: "address", y: -4 }, this.frame.address(place));
    const parts = hasBoxes ? [body, address] : [body];
    body.append(svg("rect", { width, height }), piece?.look === "garbage" ? hatch(this.form) : "");
    if (!piece) {
      return parts;
    }
    if (piece.look === "live") {
      body.style.setProperty("--fill", this.colourOf(piece.object.root));
    }
    if (place.at > piece.at) {
      body.prepend(svg("rect", { x: -left, y: height / 4, width: left, height: height / 2 }));
    }
    const [from, to] = (stage.flight ?? []).map((end) => this.layout.corner(end));
    if (from && to && to === this.layout.corner(piece)) {
      body.classList.add("flying");
      body.style.setProperty("--from", `${from.x - to.x}px ${from.y - to.y}px`);
    }
    // A square has room for a pair's car, if the longest would fit.
    const { look, words, object } = piece;
    const car = look === "forwarded" ? "→" : words === object.words ? object.label : "";
    const room = 3 + (width - 3) * Math.min([...car].length / this.frame.longestWord, 1);
    body.append(
      ...(hasBoxes ? this.words(piece, place.at - piece.at) : this.label(car, width / 2, room)),
    );
    return place.at === piece.at ? [...parts, ...this.tags(piece)] : parts;
  }

  /**
   * @param {string} name
   * @param {number} [lightness]
   */
  colourOf(name, lightness) {
    return colour(Math.max(this.names.indexOf(name), 0), lightness);
  }

  /**
   * A cell's two words. A header takes the whole cell if the word after it is too long to show.
   * @param {Piece} piece
   * @param {number} cell
   */
  words({ words, object }, cell) {
    const { width, height } = this.form;
    const [first, second] = words.slice(2 * cell);
    const isHeader = cell === 0 && !object.label && first !== null;
    if (second === undefined || (isHeader && (second?.length ?? 0) > 4)) {
      return this.label(first ?? "", width / 2, width - 4);
    }
    const contents = [first, second].flatMap((word, i) => {
      const x = width * (i ? 0.75 : 0.25);
      if (word === null) {
        return svg("circle", { cx: x, cy: height / 2, r: 3.2 });
      }
      if (word === "()") {
        return svg("path", {
          class: "word",
          d: `M${x - width / 4} ${height}l${width / 2} ${-height}`,
        });
      }
      return this.label(word, x, width / 2)[0] ?? this.label(word && "…", x, width / 2);
    });
    return [svg("path", { class: "word", d: `M${width / 2} 0v${height}` }), ...contents];
  }

  /** @param {Piece} piece Its roots' names stand beside its address, or if long, over it. */
  tags({ roots, marks, count }) {
    const { width, left } = this.form;
    const { hasBoxes } = this.layout;
    const room = Math.floor((width + left - 10) / (13 * LETTER_WIDTH));
    const more = roots.length > 1 ? ` +${roots.length - 1}` : "";
    const all = roots.join(", ");
    const names = all.length <= room ? all : cut(roots[0], room - more.length) + more;
    const rooted = hasBoxes
      ? drawTag(names, { x: names.length > room - 4 ? 10 : 45, y: 0 }, 13)
      : svg("path", { class: "rooted", d: "M0 0h8l-8 8z" });
    const signs = joined([...marks.map((mark) => BADGES[mark]), count >= 0 && `${count}`], "");
    const [cx, cy, r] = hasBoxes ? [width + 2, 1, 10] : [width - 6, 6, 6.5];
    const [text] = this.label(signs, cx, 2.6 * r, cy, 1.5 * r);
    const style = { class: count >= 0 ? "badge counted" : "badge" };
    const badge = text ? [svg("g", style, svg("circle", { cx, cy, r }), text)] : [];
    return [...(names ? [rooted] : []), ...badge];
  }

  /** @param {Place & {name: string}} cursor It may stand at the very end of a grid. */
  cursor({ side, at, name }) {
    const { layout, form } = this;
    const [here, last] = [at, at - 1].map((cell) => layout.corner({ side, at: cell }));
    const edge = here ?? (last && { x: last.x + form.width, y: last.y });
    if (!edge) {
      return [];
    }
    const tip = { x: edge.x - 2, y: edge.y - form.above };
    const bar = svg("path", { d: `M${tip.x} ${tip.y}V${edge.y + form.height}` });
    return svg("g", { class: "cursor" }, bar, drawTag(name, tip, 13 / layout.scale, layout.width));
  }

  /** @param {Arrow} arrow Round corners tell a turn from a crossing. */
  arrow({ points, piece, isActive }) {
    /** @type {(from: Point, to: Point) => string} */
    const near = (from, to) => {
      const share = Math.min(
        Math.min(7 / this.layout.scale, 6) / Math.hypot(to.x - from.x, to.y - from.y),
        0.5,
      );
      return `${from.x + share * (to.x - from.x)} ${from.y + share * (to.y - from.y)}`;
    };
    const [last, end] = points.slice(-2);
    const turns = points.slice(1, -1).map((turn, i) => {
      return `L${near(turn, points[i])}Q${turn.x} ${turn.y} ${near(turn, points[i + 2])}`;
    });
    const d = `M${points[0].x} ${points[0].y}${turns.join("")}L${near(end, last)}`;
    const angle = (Math.atan2(end.y - last.y, end.x - last.x) * 180) / Math.PI;
    const size = Math.min(1.3 / this.layout.scale, 1);
    const transform = `translate(${end.x} ${end.y}) rotate(${angle}) scale(${size})`;
    const head = svg("polygon", { points: "0,0 -7.5,-3.8 -7.5,3.8", transform });
    const kind = isActive ? "active" : piece.object.live ? "pointer" : "stale";
    // A blue arrow shows on a black cell too.
    const hue = piece.look === "live" ? this.colourOf(piece.object.root, 0.45) : colour(0, 0.62);
    return svg("g", { class: `arrow ${kind}`, style: `--hue: ${hue}` }, svg("path", { d }), head);
  }

  /** The band unrolls each side's grids into one row, and joins each live object's two places. */
  band() {
    const { frame, layout } = this;
    /** @param {Place} place */
    const along = ({ side, at }) => {
      const spaces = layout.grids.filter((grid) => grid.side === side).map(({ space }) => space);
      return sum(spaces.map(({ start, cells }) => Math.min(Math.max(at - start, 0), cells)));
    };
    const longest = Math.max(...frame.sides.map((side) => along({ side, at: Infinity })));
    const bottom = layout.grids.find(({ side }) => side === "after")?.top ?? 0;
    const top = bottom - (PIXELS.band - 21) / layout.scale;
    const thickness = Math.min(Math.max(120 / frame.objects.length, 0.4), 2);
    const lines = frame.objects.map((object) => {
      const [from, to] = frame.sides.map((side) => (along(object.place(side)) + 0.5) / longest);
      const stroke = this.colourOf(frame.block > 1 ? frame.kinds[object.kind] : object.root, 0.62);
      const style = object === this.choice?.object ? "band selected" : "band";
      const d = `M${from * layout.width} ${top}L${to * layout.width} ${bottom}`;
      return svg("path", { class: style, d, stroke, "stroke-width": thickness });
    });
    const title = `Where ${frame.block > 1 ? "some live objects" : "each live object"} went`;
    return [svg("text", { class: "title", y: top, dy: "-0.4em" }, title), ...lines];
  }
}

/**
 * A name on a dark tag, which points down.
 * @param {string} text
 * @param {Point} tip
 * @param {number} size
 */
function drawTag(text, tip, size, right = Infinity) {
  const [width, height] = [[...text].length * LETTER_WIDTH * size + 8, 1.25 * size];
  const [x, y] = [Math.min(tip.x - Math.min(width / 2, 12), right - width), tip.y - height - 4];
  return svg(
    "g",
    { class: "tag" },
    svg("rect", { x, y, width, height, rx: 3 }),
    svg("path", { d: `M${tip.x} ${tip.y + 1}l-5 -6h10z` }),
    svg("text", { x: x + width / 2, y: y + 0.95 * size, "font-size": size }, text),
  );
}

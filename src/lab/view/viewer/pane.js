// One collector's card, and the legend. Text from the program reaches the page only as text nodes.
"use strict";

/** @type {Record<string, string>} */
const MEANINGS = {
  garbage: "garbage",
  unreached: "in use, but not live",
  white: "white: unmarked",
  grey: "grey: to be scanned",
  black: "black: marked",
  forwarded: "forwarding pointer",
  new: "newly allocated",
  young: "young",
  remembered: "remembered",
  promoted: "promoted",
  ambiguous: "kept only by an ambiguous word",
  dead: "marked, but unreachable",
  counted: "reference count",
  rooted: "a root points here",
  gap: "not free, but no known object: a skipped hole, say",
  free: "free",
  partial: "Select a cell to see the arrows that are left out.",
};

/**
 * @param {string} selector
 * @param {ParentNode} parent
 */
function find(selector, parent = document) {
  return /** @type {HTMLInputElement} */ (parent.querySelector(selector));
}

/**
 * @param {string} tag
 * @param {(Node | string)[]} children
 */
function element(tag, ...children) {
  const node = document.createElement(tag);
  node.append(...children);
  return node;
}

/** @param {Record<string, string | false | undefined>} lines A text for each heading that is shown. */
function headedLines(lines) {
  return Object.entries(lines).flatMap(([heading, text]) =>
    text ? element("p", element("b", heading), ` ${text}`) : [],
  );
}

/**
 * The legend explains what has been drawn, and nothing else.
 * @param {string[]} roots
 * @param {string[]} kinds
 */
function legendOf(roots, kinds) {
  /** @param {string} look */
  const isDrawn = (look) => find(`main .${look}`) !== null;
  /** @type {(look: string, text: string, fill?: string) => HTMLElement} */
  const entry = (look, text, fill) => {
    const sign = { ...BADGES, counted: "1", rooted: "◤", partial: "→" }[look] ?? "";
    const style = fill ? `--fill: ${fill}` : "";
    const parts = [svg("rect", { width: 20, height: 17 }), svg("text", { x: 10, y: 13 }, sign)];
    return element("li", svg("svg", { class: look, style }, ...parts), text);
  };
  const others = roots.length > HUES.length && counted(roots.length - HUES.length, "other root");
  const keepers = [
    ...roots.slice(0, HUES.length).map((name) => cut(name)),
    ...(others ? [others] : []),
  ];
  return [
    ...(isDrawn("live")
      ? [
          element("li", "Live, and kept by"),
          ...keepers.map((name, i) => entry("live", name, colour(i))),
        ]
      : []),
    ...kinds.map((kind, i) => entry("live", `live ${kind}`, colour(i))),
    ...Object.keys(MEANINGS)
      .filter(isDrawn)
      .map((look) => entry(look, MEANINGS[look])),
  ];
}

class Pane {
  /** @type {Frame | undefined} */
  frame;
  /** @type {Scene[]} */
  scenes = [];
  /** @type {Scene | undefined} */
  scene;
  /** @type {Stage | undefined} */
  stage;
  card = /** @type {HTMLElement} */ (find("#pane section").cloneNode(true));

  /** @param {Run} run */
  constructor(run) {
    this.run = run;
    find("h2", this.card).append(run.collector);
    find(".summary", this.card).append(run.summary);
  }

  /**
   * @param {Frame | undefined} frame
   * @param {boolean} isCurrent Whether this collector is one that has just collected.
   */
  showFrame(frame, isCurrent) {
    this.frame = frame;
    this.scenes = frame ? scenesOf(frame) : [];
    this.card.className = joined([isCurrent && "current", frame?.finding && "failed"]);
    find(".caveats", this.card).textContent = tellCaveats(this.run, frame);
    find(".finding", this.card).replaceChildren(...headedLines(tellFinding(this.run, frame)));
  }

  /** @param {number} wanted A collection with fewer scenes stays at its last. */
  showScene(wanted) {
    const { frame, card } = this;
    this.scene = this.scenes.at(Math.min(wanted, this.scenes.length - 1));
    this.stage = frame?.before.used.length ? this.scene?.stage() : undefined;
    find(".moment", card).textContent =
      this.scene?.title || (frame ? tellMoment(this.run, frame) : "");
    find(".story", card).textContent = this.scene?.caption ?? "";
  }

  /** The height that the page leaves; or if that is too little, one for which it scrolls. */
  room() {
    const { clientWidth: width, clientHeight: height } = find(".stage", this.card);
    return { width, height: height >= 240 ? height - 2 : Math.min(1.6 * width, 600) };
  }

  /**
   * The next live object in address order, from wherever the selection is.
   * @param {Choice | undefined} choice
   * @param {number} direction
   */
  neighbour(choice, direction) {
    const live = this.stage?.pieces.filter(({ object }) => object.live) ?? [];
    const side = live.some((piece) => piece.side === choice?.side) ? choice?.side : "before";
    const row = live.filter((piece) => piece.side === side);
    const here = row.find(({ object }) => object === choice?.object)?.at ?? choice?.at ?? NaN;
    row.sort((a, b) => direction * (a.at - b.at));
    return row.find(({ at }) => direction * (at - here) > 0) ?? row.at(0);
  }
}

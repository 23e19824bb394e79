// One collector's card, and the legend. Text from the program reaches the page only as text nodes.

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
  partial: "some arrows are left out: select a cell",
};

/** @param {string} selector */
function find(selector, parent = document.documentElement) {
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

/** @param {Record<string, string | false | undefined>} lines A text for each heading. */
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
    const size = { width: 20, height: 17, overflow: "visible" };
    const parts = [
      svg("rect", size),
      look === "garbage" ? hatch(size) : svg("text", { x: 10, y: 13 }, sign),
    ];
    return element("li", svg("svg", { class: look, style, ...size }, ...parts), text);
  };
  const others = counted(roots.length - HUES.length, "other root");
  const keepers = roots.slice(0, isDrawn("live") ? HUES.length + 1 : 0);
  const looks = Object.keys(MEANINGS).filter(isDrawn);
  return [
    keepers.length > 0 ? "Live, and kept by" : "",
    ...keepers.map((name, i) => entry("live", i < HUES.length ? cut(name) : others, colour(i))),
    ...kinds.map((kind, i) => entry("live", `live ${kind}`, colour(i))),
    ...looks.map((look) => entry(look, MEANINGS[look])),
  ];
}

class Pane {
  /** @type {Frame | undefined} */
  frame;
  /** @type {Scene[]} */
  scenes = [];
  /** @type {Scene | undefined} */
  scene;
  /** @type {Choice | undefined} */
  choice;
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
    this.choice = undefined;
    this.card.className = joined(["column", isCurrent && "current", frame?.finding && "failed"]);
    find(".caveats", this.card).textContent = tellCaveats(this.run, frame);
    find(".finding", this.card).replaceChildren(...headedLines(frame ? tellFinding(frame) : {}));
  }

  /** @param {number} wanted A collection with fewer scenes stays at its last. */
  showScene(wanted) {
    const { run, frame, card } = this;
    this.scene = this.scenes.at(Math.min(wanted, this.scenes.length - 1));
    find(".moment", card).textContent = this.scene?.title || (frame ? tellMoment(run, frame) : "");
    find(".story", card).textContent = this.scene?.caption ?? "";
  }

  /**
   * The picture has the height that the page leaves; or if that is little, the page scrolls.
   * @param {string[]} names In the order of their colours.
   * @param {(choice: Choice) => void} choose
   */
  picture(names, choose) {
    const { clientWidth: width, clientHeight: left } = find(".stage", this.card);
    const height = left >= 240 ? left - 2 : Math.min(1.6 * width, 600);
    const stage = this.frame?.before.used.length ? this.scene?.stage() : undefined;
    const layout = stage && chooseLayout(stage, { width, height }, !this.scene?.isBetween);
    return layout ? new Drawing(layout, names, this.choice).picture(choose) : "";
  }

  /** @param {number} direction To the next live object in address order, from the selection. */
  neighbour(direction) {
    const row = this.frame?.objects.toSorted((a, b) => direction * (a.from - b.from)) ?? [];
    const here = this.choice?.object?.from ?? NaN;
    const object = row.find(({ from }) => direction * (from - here) > 0) ?? row.at(0);
    return object && { ...object.place("before"), object };
  }
}

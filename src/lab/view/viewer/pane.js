// One collector's card. Text from the program reaches the page only as text nodes.
"use strict";

/**
 * @template {Element} T
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => T} type
 */
function find(parent, selector, type) {
  const found = parent.querySelector(selector);
  if (!(found instanceof type)) {
    throw new Error(`the page has no ${selector}`);
  }
  return found;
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

/** @param {string[][]} lines A heading and a text for each. */
function headedLines(lines) {
  return lines.map(([heading, text]) => element("p", element("b", heading), ` ${text}`));
}

class Pane {
  /** @type {Frame | undefined} */
  frame;
  /** @type {Scene[]} */
  scenes = [];
  /** @type {Stage | undefined} */
  stage;
  /** @type {Layout | undefined} */
  layout;
  isBetween = false;

  /**
   * @param {Run} run
   * @param {(pane: Pane, choice: Choice | undefined) => void} choose
   */
  constructor(run, choose) {
    const card = document.importNode(find(document, "#pane", HTMLTemplateElement).content, true);
    this.run = run;
    this.choose = (/** @type {Choice | undefined} */ choice) => choose(this, choice);
    this.card = find(card, "section", HTMLElement);
    this.picture = find(card, "svg", SVGSVGElement);
    this.picture.onclick = (event) => this.click(event);
    this.part("h2").append(run.collector);
    this.part(".summary").append(run.summary);
  }

  /** @param {string} selector */
  part(selector) {
    return find(this.card, selector, HTMLElement);
  }

  /**
   * @param {Frame | undefined} frame
   * @param {boolean} isCurrent Whether this collector is one that has just collected.
   */
  showFrame(frame, isCurrent) {
    this.frame = frame;
    this.scenes = frame ? scenesOf(frame) : [];
    this.card.classList.toggle("current", isCurrent);
    this.card.classList.toggle("failed", frame?.finding !== undefined);
    this.part(".moment").textContent = frame ? tellMoment(this.run, frame) : "";
    this.part(".caveats").textContent = tellCaveats(this.run, frame);
    this.part(".finding").replaceChildren(
      ...headedLines(frame?.finding ? tellFinding(frame, frame.finding) : []),
    );
    this.part(".stage").hidden = !frame?.before;
    this.part(".roots").replaceChildren(...(frame?.before ? this.rootButtons(frame) : []));
  }

  /** @param {Frame} frame */
  rootButtons(frame) {
    const buttons = frame.roots.map(({ name, object }) => {
      const button = element("button", name);
      button.onclick = () =>
        this.choose({ ...placeOf(frame.objects[object], "before"), object: frame.objects[object] });
      return button;
    });
    const more = frame.more_roots > 0 ? ` and ${figure(frame.more_roots)} more` : "";
    return buttons.length + frame.more_roots > 0
      ? ["Roots:", ...buttons, more]
      : ["No root holds a pointer."];
  }

  /** @param {number} wanted A collection with fewer scenes stays at its last. */
  showScene(wanted) {
    const last = this.scenes.length - 1;
    const index = Math.min(wanted, last);
    const scene = this.scenes.at(index);
    const count = index > 0 ? `${index} of ${last}` : `${counted(last, "scene")} to follow`;
    this.part(".basis").textContent = joined([scene?.title, last > 0 && `(${count})`]);
    this.isBetween = scene?.isBetween ?? false;
    this.part(".roots").style.visibility = this.isBetween ? "hidden" : "";
    this.part(".story").textContent = scene?.caption ?? "";
    this.picture.ariaLabel = `The heap of ${this.run.collector}. ${scene?.caption}`;
    this.stage = this.frame?.before ? scene?.stage() : undefined;
    this.card.querySelectorAll(".roots button").forEach((button, i) => {
      button.classList.toggle("active", i === scene?.root);
      if (i === scene?.root && button instanceof HTMLElement) {
        this.part(".roots").scrollTop = button.offsetTop;
      }
    });
  }

  /** @param {Options} options */
  draw(options) {
    if (this.frame && this.stage) {
      const { clientWidth: width, clientHeight: height } = this.part(".stage");
      this.layout = new Layout(this.stage, this.frame.block, width, height);
      this.picture.setAttribute("viewBox", `0 0 ${width} ${height}`);
      this.picture.replaceChildren(
        ...new Drawing(this.frame, this.stage, this.layout, options).nodes(),
      );
    }
  }

  /** @param {MouseEvent} event */
  click({ clientX, clientY }) {
    const point = new DOMPoint(clientX, clientY).matrixTransform(
      this.picture.getScreenCTM()?.inverse(),
    );
    const place = this.layout?.placeAt(point);
    const block = this.frame?.block ?? 1;
    const piece = this.stage?.pieces.find(
      ({ side, at, cells }) =>
        side === place?.side && at < place.at + block && place.at < at + cells,
    );
    this.choose(place && { ...place, object: piece?.object });
  }

  /**
   * Moves the selection to the next live object in address order, from wherever it is.
   * @param {Choice | undefined} choice
   * @param {number} direction
   */
  chooseNeighbour(choice, direction) {
    const live = this.stage?.pieces.filter(({ object }) => object?.live) ?? [];
    const side = live.some((piece) => piece.side === choice?.side) ? choice?.side : "before";
    const row = live
      .filter((piece) => piece.side === side)
      .sort((a, b) => direction * (a.at - b.at));
    const here = row.find(({ object }) => object === choice?.object)?.at ?? choice?.at ?? NaN;
    const next = row.find(({ at }) => direction * (at - here) > 0) ?? row.at(0);
    if (next) {
      this.choose({ side: next.side, at: next.at, object: next.object });
    }
  }
}

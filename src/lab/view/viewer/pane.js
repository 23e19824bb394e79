// One collector's card. Text from the program reaches the page only through textContent.
"use strict";

const ROOTS_LISTED = 12;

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
 * @param {string} text
 */
function element(tag, text) {
  return Object.assign(document.createElement(tag), { textContent: text });
}

/** @typedef {{pane: Pane, side: Side, block: number, object?: HeapObject}} Choice */

class Pane {
  /** @type {Painter | undefined} */
  painter;

  /**
   * @param {Run} run
   * @param {(choice: Choice | undefined) => void} choose
   */
  constructor(run, choose) {
    const card = document.importNode(find(document, "#pane", HTMLTemplateElement).content, true);
    this.run = run;
    this.choose = choose;
    this.card = find(card, "section", HTMLElement);
    this.canvas = find(card, "canvas", HTMLCanvasElement);
    this.canvas.hidden = run.frames.length === 0;
    this.canvas.onclick = (event) => this.click({ x: event.offsetX, y: event.offsetY });
    this.write("h2", run.collector);
    this.write(".summary", run.summary);
    find(this.card, ".summary", HTMLElement).title = run.summary;
    this.write(".moment", "No collection was recorded. Try a smaller --heap, or a longer program.");
    this.write(".caveats", listCaveats(run, undefined).join(" "));
  }

  /**
   * @param {string} selector
   * @param {string} text
   */
  write(selector, text) {
    find(this.card, selector, HTMLElement).textContent = text;
  }

  /**
   * @param {Frame} frame
   * @param {boolean} current Whether this collector is the one that has just collected.
   */
  show(frame, current) {
    const number = `${figure(frame.collection)} of ${figure(this.run.collections)}`;
    const kind = frame.kind === "minor" ? "Minor collection" : "Collection";
    this.card.classList.toggle("current", current);
    this.write(".moment", `${kind} ${number}, after ${counted(frame.allocated, "cell")} allocated`);
    this.write(".story", tellStory(frame));
    this.write(".caveats", listCaveats(this.run, frame).join(" "));
    this.canvas.ariaLabel = `The heap of ${this.run.collector}. ${tellStory(frame)}`;
    this.listRoots(frame);
    this.painter = this.makePainter(frame);
  }

  /** @param {Frame} frame */
  makePainter(frame) {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    this.canvas.width = width * devicePixelRatio;
    this.canvas.height = height * devicePixelRatio;
    const context = this.canvas.getContext("2d");
    context?.scale(devicePixelRatio, devicePixelRatio);
    return context ? new Painter(context, frame, layOut(frame, width, height)) : undefined;
  }

  /** @param {Frame} frame */
  listRoots(frame) {
    const held = frame.objects.filter((object) => object.depth === 0);
    const buttons = held.slice(0, ROOTS_LISTED).map((object) => {
      const button = element("button", object.root);
      button.onclick = () => this.chooseObject(object, "before");
      return button;
    });
    const more = held.length > ROOTS_LISTED ? ` and ${held.length - ROOTS_LISTED} more` : "";
    const title = frame.block > 1 ? "Some roots:" : "Roots:";
    find(this.card, ".roots", HTMLElement).replaceChildren(
      held.length ? title : "",
      ...buttons,
      more,
    );
  }

  /** @param {Point} point */
  click(point) {
    const hit = this.painter && blockAt(this.painter.layout, point);
    this.choose(
      hit && { pane: this, ...hit, object: this.painter?.occupants[hit.side][hit.block] },
    );
  }

  /**
   * @param {HeapObject} object
   * @param {Side} side
   */
  chooseObject(object, side) {
    this.choose({ pane: this, side, block: this.painter?.blockOf(object, side) ?? 0, object });
  }

  /**
   * Moves the selection through the live objects in address order.
   * @param {Choice | undefined} choice
   * @param {number} direction
   */
  chooseNeighbour(choice, direction) {
    const side = choice?.side ?? "before";
    const sorted = [...(this.painter?.rank(side).keys() ?? [])];
    const index = choice?.object ? sorted.indexOf(choice.object) + direction : 0;
    const object = sorted.at(index % sorted.length);
    if (object) {
      this.chooseObject(object, side);
    }
  }
}

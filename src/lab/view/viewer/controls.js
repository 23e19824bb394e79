// The controls, the legend and the account of the selected cell.
"use strict";

const FLIGHT_MS = 4000;
const REST_MS = 1000;

/**
 * @param {Picture} picture
 * @param {number} position
 */
function nameAddress(picture, position) {
  const space = spaceAt(picture, position);
  return `${space.name} + ${figure(position - space.start)}`;
}

/**
 * @param {Frame} frame
 * @param {HeapObject} object
 */
function describeObject(frame, object) {
  const [from, to] = SIDES.map((side) => nameAddress(frame[side], positionOf(object, side)));
  const what = `${frame.kinds[object.kind]} of ${counted(object.cells, "cell")}`;
  return [
    [frame.block > 1 ? "One object" : "Value", object.value],
    ["Kept alive by", object.path],
    [
      "Address",
      object.from === object.to
        ? `${what}, stayed at ${to}`
        : `${what}, moved from ${from} to ${to}`,
    ],
  ];
}

/**
 * @param {Frame} frame
 * @param {Choice} choice
 * @returns {string[][]} A heading and a text for each line.
 */
function describeChoice(frame, { side, block, object }) {
  const { live, garbage, free } = blockContents(frame, side, block);
  const address = nameAddress(frame[side], block * frame.block);
  const lines = object ? describeObject(frame, object) : [];
  if (frame.block > 1) {
    const census = `${figure(live)} live, ${figure(garbage)} garbage and ${figure(free)} free cells`;
    return [["Block", `${address}: ${census}`], ...lines];
  }
  if (object) {
    return lines;
  }
  const dead = frame.garbage.find(({ from, cells }) => from <= block && block < from + cells);
  const value = dead && side === "before" ? [["Value", dead.value]] : [];
  return garbage > 0
    ? [...value, ["Garbage", `${address}: no path leads here from any root.`]]
    : [["Free", `${address}: this cell holds nothing.`]];
}

/**
 * @param {string} background
 * @param {string} text
 */
function legendEntry(background, text) {
  const swatch = element("span", "");
  swatch.style.background = background;
  const entry = element("li", text);
  entry.prepend(swatch);
  return entry;
}

class Viewer {
  step = 0;
  progress = 1;
  /** @type {number | undefined} When the step that is playing began. */
  playingSince;
  animation = 0;
  /** @type {Choice | undefined} */
  choice;
  kindPalette = new Palette();
  rootPalette = new Palette();
  slider = find(document, "#slider", HTMLInputElement);
  progressSlider = find(document, "#progress", HTMLInputElement);
  byRoot = find(document, "#by-root", HTMLInputElement);
  pointers = find(document, "#pointers", HTMLInputElement);
  playButton = find(document, "#play", HTMLElement);

  /** @param {Recording} recording */
  constructor({ program, runs }) {
    document.title = `Collections in ${program}`;
    find(document, "#program", HTMLElement).textContent = program;
    runs.forEach((run) => run.frames.forEach(keepSpaceNames));
    this.steps = mergeSteps(runs);
    this.panes = runs.map((run) => new Pane(run, (choice) => this.choose(choice)));
    find(document, "#panes", HTMLElement).append(...this.panes.map((pane) => pane.card));
    this.slider.max = String(Math.max(this.steps.length - 1, 0));
    this.kindPalette.colour("pair", 0); // the same hue on every page
    this.listen();
    this.show(0);
  }

  listen() {
    find(document, "#back", HTMLElement).onclick = () => this.goTo(this.step - 1);
    find(document, "#forward", HTMLElement).onclick = () => this.goTo(this.step + 1);
    this.playButton.onclick = () => this.togglePlay();
    this.slider.oninput = () => this.goTo(this.slider.valueAsNumber);
    this.progressSlider.oninput = () => this.hold(this.progressSlider.valueAsNumber);
    this.byRoot.onchange = this.pointers.onchange = () => this.refresh();
    window.onresize = () => this.show(this.step);
    document.onkeydown = (event) => this.press(event);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      arrowleft: () => this.goTo(this.step - 1),
      arrowright: () => this.goTo(this.step + 1),
      home: () => this.goTo(0),
      end: () => this.goTo(this.steps.length - 1),
      " ": () => this.togglePlay(),
      ",": () => this.moveOneObject(-1),
      ".": () => this.moveOneObject(1),
      j: () => this.chooseNeighbour(1),
      k: () => this.chooseNeighbour(-1),
      c: () => this.byRoot.click(),
      p: () => this.pointers.click(),
      escape: () => this.choose(undefined),
    };
    const action = actions[event.key.toLowerCase()];
    if (
      action &&
      !this.belongsToControl(event) &&
      !event.ctrlKey &&
      !event.metaKey &&
      !event.altKey
    ) {
      event.preventDefault();
      action();
    }
  }

  /**
   * Space ticks a box that has the focus, and presses a root's button.
   * @param {KeyboardEvent} event
   */
  belongsToControl({ key, target }) {
    return key === " " && target instanceof Element && target.matches("[type=checkbox], .roots *");
  }

  activePane() {
    const focused = this.panes.find((pane) => pane.card.contains(document.activeElement));
    return focused ?? this.choice?.pane ?? this.panes.find((pane) => pane.painter);
  }

  /** @param {number} direction */
  chooseNeighbour(direction) {
    const pane = this.activePane();
    pane?.chooseNeighbour(this.choice?.pane === pane ? this.choice : undefined, direction);
  }

  /**
   * Going on from the end starts the collection again.
   * @param {number} direction
   */
  moveOneObject(direction) {
    const count = this.activePane()?.painter?.frame.objects.length || 1;
    const moved = Math.round(this.progress * count) + direction;
    this.hold(moved > count ? 0 : Math.max(moved, 0) / count);
  }

  /**
   * Stops part way through the collections that are shown.
   * @param {number} progress
   */
  hold(progress) {
    this.pause();
    this.progress = progress;
    this.choice = undefined;
    this.refresh();
  }

  /** @param {Choice | undefined} choice */
  choose(choice) {
    this.pause();
    this.progress = 1;
    this.choice = choice;
    this.refresh();
  }

  /** @param {number} step */
  goTo(step) {
    this.pause();
    this.progress = 1;
    this.choice = undefined;
    this.show(step);
  }

  /** @param {number} wanted */
  show(wanted) {
    this.step = Math.max(Math.min(wanted, this.steps.length - 1), 0);
    this.slider.valueAsNumber = this.step;
    const position = `Step ${Math.min(this.step + 1, this.steps.length)} of ${this.steps.length}`;
    find(document, "#position", HTMLElement).textContent = position;
    const step = this.steps[this.step];
    this.panes.forEach((pane, i) => {
      if (pane.run.frames.length > 0) {
        pane.show(pane.run.frames[step.frames[i]], step.current[i]);
      }
    });
    this.refresh();
  }

  refresh() {
    this.showLegend();
    this.showChoice();
    this.paint();
  }

  palette() {
    return this.byRoot.checked ? this.rootPalette : this.kindPalette;
  }

  paint() {
    this.progressSlider.valueAsNumber = this.progress;
    this.panes.forEach((pane, i) => {
      const rests = this.playingSince !== undefined && !this.steps[this.step]?.current[i];
      pane.painter?.paint({
        byRoot: this.byRoot.checked,
        pointers: this.pointers.checked,
        palette: this.palette(),
        progress: rests ? 1 : this.progress,
        selection: this.choice?.pane === pane ? this.choice : undefined,
      });
    });
  }

  colourEntries() {
    const byRoot = this.byRoot.checked;
    const frames = this.panes.flatMap((pane) => pane.painter?.frame ?? []);
    const names = frames.flatMap((frame) =>
      byRoot ? frame.objects.map((object) => object.root) : frame.kinds,
    );
    return [...new Set(names)].slice(0, HUES.length).map((name) => {
      const shades = [0, 1].map((shade) => this.palette().colour(name, shade));
      return legendEntry(
        `linear-gradient(to right, ${shades.join()})`,
        `${byRoot ? "kept by" : "live"} ${name}`,
      );
    });
  }

  showLegend() {
    find(document, "#legend", HTMLElement).replaceChildren(
      ...this.colourEntries(),
      legendEntry(GARBAGE, "garbage"),
      legendEntry(FREE, "free"),
      legendEntry(`linear-gradient(135deg, ${INK} 30%, ${FREE} 30%)`, "a root points here"),
      element(
        "li",
        "Addresses run like text. Darker means a higher address before the collection.",
      ),
    );
  }

  showChoice() {
    const frame = this.choice?.pane.painter?.frame;
    const hint = [
      "Select a cell",
      "to see its value and the path from a root that keeps it alive.",
    ];
    const lines = this.choice && frame ? describeChoice(frame, this.choice) : [hint];
    const paragraphs = lines.map(([heading, text]) => {
      const paragraph = element("p", ` ${text}`);
      paragraph.prepend(element("b", heading));
      return paragraph;
    });
    find(document, "#inspector", HTMLElement).replaceChildren(...paragraphs);
  }

  togglePlay() {
    if (this.playingSince !== undefined) {
      this.hold(this.progress);
      return;
    }
    if (this.progress === 1) {
      this.goTo(this.step === this.steps.length - 1 ? 0 : this.step);
      this.progress = 0;
    }
    this.playButton.textContent = "Pause";
    this.playingSince = performance.now() - this.progress * FLIGHT_MS;
    this.animate();
  }

  pause() {
    cancelAnimationFrame(this.animation);
    this.playingSince = undefined;
    this.playButton.textContent = "Play";
  }

  animate() {
    const elapsed = performance.now() - (this.playingSince ?? 0);
    const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.progress = still ? 1 : Math.min(elapsed / FLIGHT_MS, 1);
    if (elapsed < FLIGHT_MS + REST_MS) {
      this.paint();
    } else if (this.step < this.steps.length - 1) {
      this.playingSince = performance.now();
      this.progress = still ? 1 : 0;
      this.show(this.step + 1);
    } else {
      this.hold(1);
      return;
    }
    this.animation = requestAnimationFrame(() => this.animate());
  }
}

new Viewer(JSON.parse(find(document, "#recording", HTMLScriptElement).text));

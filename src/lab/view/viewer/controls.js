// The controls. The page is at one step, which is a collection, and at one scene of that.
"use strict";

const REST_MS = 2500;
const COLLECTION_MS = 30000;
const [LEAST_SCENE_MS, MOST_SCENE_MS] = [250, 1800];

class Viewer {
  step = 0;
  scene = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} Set while the page plays. */
  timer;
  /** @type {{pane: Pane, choice: Choice} | undefined} */
  selected;
  slider = find(document, "#slider", HTMLInputElement);
  progress = find(document, "#progress", HTMLInputElement);
  byRoot = find(document, "#by-root", HTMLInputElement);
  pointers = find(document, "#pointers", HTMLInputElement);
  playButton = find(document, "#play", HTMLElement);

  /** @param {Recording} recording */
  constructor({ program, runs }) {
    document.title = `Collections in ${program}`;
    find(document, "#program", HTMLElement).textContent = program;
    runs.forEach(joinUp);
    this.steps = mergeSteps(runs);
    this.kinds = new Palette([
      "pair",
      ...runs.flatMap((run) => run.frames.flatMap((frame) => frame.kinds ?? [])),
    ]);
    this.panes = runs.map((run) => new Pane(run, (pane, choice) => this.choose(pane, choice)));
    find(document, "#panes", HTMLElement).append(...this.panes.map((pane) => pane.card));
    this.slider.max = String(Math.max(this.steps.length - 1, 0));
    this.listen();
    this.goTo(openingStep(runs, this.steps));
    document.querySelector(".failed")?.scrollIntoView({ block: "nearest" });
  }

  listen() {
    find(document, "#back", HTMLElement).onclick = () => this.goTo(this.step - 1);
    find(document, "#forward", HTMLElement).onclick = () => this.goTo(this.step + 1);
    find(document, "#earlier", HTMLElement).onclick = () => this.hold(this.scene - 1);
    find(document, "#later", HTMLElement).onclick = () => this.hold(this.scene + 1);
    this.playButton.onclick = () => this.togglePlay();
    this.slider.oninput = () => this.goTo(this.slider.valueAsNumber);
    this.progress.oninput = () => this.hold(this.progress.valueAsNumber);
    this.byRoot.onchange = this.pointers.onchange = window.onresize = () => this.draw();
    matchMedia("print").onchange = () => this.draw();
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
      ",": () => this.hold(this.scene - 1),
      ".": () => this.hold(this.scene + 1),
      j: () => this.chooseNeighbour(1),
      k: () => this.chooseNeighbour(-1),
      c: () => this.byRoot.click(),
      p: () => this.pointers.click(),
      escape: () => this.selected?.pane.choose(undefined),
    };
    const action = actions[event.key.toLowerCase()];
    const isModified = event.ctrlKey || event.metaKey || event.altKey;
    if (action && !isModified && !this.belongsToControl(event)) {
      event.preventDefault();
      action();
    }
  }

  /**
   * Space works the control that has the focus, and the arrows move a slider.
   * @param {KeyboardEvent} event
   */
  belongsToControl({ key, target }) {
    const controls = key === " " ? "button, summary, [type=checkbox]" : "#progress";
    return (
      /^( |Arrow.*|Home|End)$/.test(key) && target instanceof Element && target.matches(controls)
    );
  }

  /** @param {number} direction */
  chooseNeighbour(direction) {
    const focused = this.panes.find((pane) => pane.card.contains(document.activeElement));
    const pane = focused ?? this.selected?.pane ?? this.panes.find(({ stage }) => stage);
    pane?.chooseNeighbour(
      this.selected?.pane === pane ? this.selected.choice : undefined,
      direction,
    );
  }

  /**
   * @param {Pane} pane
   * @param {Choice | undefined} choice
   */
  choose(pane, choice) {
    this.pause();
    this.selected = choice && { pane, choice };
    this.draw();
  }

  /** @param {number} step */
  goTo(step) {
    this.pause();
    this.showStep(step);
  }

  /**
   * Going past either end of the scenes comes round to the other.
   * @param {number} scene
   */
  hold(scene) {
    const count = this.sceneCount(this.panes);
    this.pause();
    this.showScene((scene + count) % count);
  }

  /** @param {Pane[]} panes */
  sceneCount(panes) {
    return Math.max(1, ...panes.map((pane) => pane.scenes.length));
  }

  /** @param {number} wanted */
  showStep(wanted) {
    this.step = Math.max(Math.min(wanted, this.steps.length - 1), 0);
    this.selected = undefined;
    const step = this.steps.at(this.step);
    this.panes.forEach((pane, i) =>
      pane.showFrame(pane.run.frames[step?.frames[i] ?? 0], step?.current[i] ?? false),
    );
    this.slider.valueAsNumber = this.step;
    find(document, "#position", HTMLElement).textContent = step
      ? `Step ${this.step + 1} of ${this.steps.length}`
      : "";
    this.progress.max = String(this.sceneCount(this.panes) - 1);
    find(document, "#scenes", HTMLFieldSetElement).disabled = this.sceneCount(this.panes) === 1;
    this.showScene(0);
  }

  /**
   * @param {number} scene
   * @param {Pane[]} panes Those that follow it; the others show their before and after.
   */
  showScene(scene, panes = this.panes) {
    this.scene = this.progress.valueAsNumber = scene;
    this.panes.forEach((pane) => pane.showScene(panes.includes(pane) ? scene : 0));
    this.draw();
  }

  /** The texts come first, since the pictures take the room that they leave. */
  draw() {
    const small = this.panes.flatMap(({ frame }) => (frame?.block === 1 ? frame.objects : []));
    const roots = this.byRoot.checked ? new Palette(small.map(({ root }) => root)) : undefined;
    const options = { kinds: this.kinds, roots, pointers: this.pointers.checked };
    const { pane: chosen, choice } = this.selected ?? {};
    const lines = chosen?.frame && choice ? tellSelection(chosen.frame, choice) : [];
    if (chosen?.isBetween) {
      lines.unshift(["At the collection's last pause:", ""]);
    }
    find(document, "#legend", HTMLElement).replaceChildren(...legendOf(this.panes, options));
    find(document, "#inspector", HTMLElement).replaceChildren(...headedLines(lines));
    this.panes.forEach((pane) =>
      pane.draw({ ...options, choice: pane === chosen ? choice : undefined }),
    );
  }

  togglePlay() {
    if (this.timer !== undefined) {
      this.pause();
    } else {
      this.playButton.textContent = "Pause";
      this.advance();
    }
  }

  pause() {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.playButton.textContent = "Play";
  }

  /** Plays the scenes of those that have just collected, and then goes on to the next step. */
  advance() {
    const playing = this.panes.filter((_, i) => this.steps.at(this.step)?.current[i]);
    const count = this.sceneCount(playing);
    let delay = REST_MS;
    if (this.scene + 1 < count) {
      this.showScene(this.scene + 1, playing);
      delay = Math.min(Math.max(COLLECTION_MS / count, LEAST_SCENE_MS), MOST_SCENE_MS);
    } else if (this.step + 1 < this.steps.length) {
      this.showStep(this.step + 1);
    } else {
      this.hold(0);
      return;
    }
    this.timer = setTimeout(() => this.advance(), delay);
  }
}

new Viewer(JSON.parse(find(document, "#recording", HTMLScriptElement).text));

// The controls. The page is at one step, which is a collection, and at one scene of that.

/** Playing rests between collections, and hurries through one that has many scenes. */
const MS = { rest: 2500, scene: 1800, collection: 30000, least: 250 };
const SAVED_SCALE = 2;

class Viewer {
  /** @type {Pane[]} Those that are shown: all, or one. */
  panes = [];
  steps = mergeSteps([]);
  step = 0;
  scene = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} Set while the page plays. */
  timer;

  /** @param {{program: string, opens_alone: boolean, runs: any[]}} recording */
  constructor({ program, opens_alone: opensAlone, runs }) {
    document.title = `Collections in ${program}`;
    find("#program").textContent = program;
    const all = runs.map((run) => new Pane(readRun(run)));
    this.views = [...all.map((pane) => [pane]), ...(all.length > 1 ? [all] : [])];
    this.tabs = this.views.map((panes) => {
      const tab = element("button", panes[1] ? "side by side" : panes[0].run.collector);
      tab.onclick = () => this.showView(panes);
      return tab;
    });
    find("#views").append(...(all.length > 1 ? this.tabs : []));
    this.listen();
    this.showView(this.views[opensAlone ? 0 : this.views.length - 1], true);
    document.querySelector(".failed")?.scrollIntoView({ block: "nearest" });
  }

  listen() {
    const focused = () => this.panes.find(({ card }) => card.matches(":focus")) ?? this.panes[0];
    /** @type {Record<string, (() => void) | undefined>} By the key, or by a button's data-key. */
    const actions = {
      arrowleft: () => this.showStep(this.step - 1),
      arrowright: () => this.showStep(this.step + 1),
      home: () => this.showStep(0),
      end: () => this.showStep(Infinity),
      " ": () => (this.timer === undefined ? this.play() : this.pause()),
      ",": () => this.showScene(this.scene - 1),
      ".": () => this.showScene(this.scene + 1),
      v: () => this.showView(this.views[this.views.indexOf(this.panes) + 1] ?? this.views[0]),
      j: () => this.choose(focused(), focused().neighbour(1)),
      k: () => this.choose(focused(), focused().neighbour(-1)),
      c: () => this.toggle("colours"),
      p: () => this.toggle("pointers"),
      s: () => this.save(),
      escape: () => this.choose(this.panes[0], undefined),
    };
    document.querySelectorAll("button").forEach((button) => {
      button.onclick ??= actions[button.dataset.key ?? ""] ?? null;
    });
    document.onkeydown = (event) => {
      const action = actions[event.key.toLowerCase()];
      const isModified = event.ctrlKey || event.metaKey || event.altKey;
      // Space works the control that has the focus, and the arrows move a slider.
      const owners = event.key === " " ? "button" : "#progress";
      const isOwned = /^( |Arrow.*|Home|End)$/.test(event.key) && find(":focus")?.matches(owners);
      if (action && !isModified && !isOwned) {
        event.preventDefault();
        action();
      }
    };
    find("#slider").oninput = () => this.showStep(find("#slider").valueAsNumber);
    find("#progress").oninput = () => this.showScene(find("#progress").valueAsNumber);
    window.onresize = matchMedia("print").onchange = () => this.draw();
  }

  /**
   * @param {Pane} pane
   * @param {Choice | undefined} choice
   */
  choose(pane, choice) {
    this.pause();
    this.panes.forEach((each) => (each.choice = each === pane ? choice : undefined));
    this.draw();
  }

  /** @param {keyof showing} part */
  toggle(part) {
    showing[part] = !showing[part];
    this.draw();
  }

  /** @param {Pane[]} panes They stay as near as they can to the same point of the program. */
  showView(panes, isOpening = false) {
    const now = this.steps[this.step].allocated;
    this.panes = panes;
    this.steps = mergeSteps(panes.map(({ run }) => run));
    this.tabs.forEach((tab, i) => (tab.ariaPressed = String(this.views[i] === panes)));
    find("main").replaceChildren(...panes.map(({ card }) => card));
    const latest = this.steps.findLastIndex(({ allocated }) => allocated <= now);
    this.showStep(isOpening ? openingStep(this.steps) : latest);
  }

  /** @param {number} wanted */
  showStep(wanted) {
    const last = this.steps.length - 1;
    this.step = Math.max(Math.min(wanted, last), 0);
    const { frames, current } = this.steps[this.step];
    this.panes.forEach((pane, i) => pane.showFrame(frames[i], current[i]));
    Object.assign(find("#slider"), { max: last, value: this.step });
    find("#position").textContent = `${this.step + 1} of ${last + 1}`;
    disable("#back", this.step === 0 && "No collection comes before this.");
    disable("#forward", this.step === last && "No collection comes after this.");
    this.showScene(0);
  }

  /**
   * Going past either end of the scenes comes round to the other.
   * @param {number} wanted
   * @param {Pane[]} panes Those that follow it; the others show their before and after.
   */
  showScene(wanted, panes = this.panes) {
    const count = sceneCount(this.panes);
    const reasons = new Set(this.panes.map(({ frame }) => whyNoScenes(frame)));
    const excuse = count === 1 && `No scenes: ${[...reasons].join("; ")}.`;
    this.pause();
    this.scene = (wanted + count) % count;
    Object.assign(find("#progress"), { max: count - 1, value: this.scene, hidden: count === 1 });
    const position = this.scene ? `${this.scene} of ${count - 1}` : `${count - 1} to follow`;
    find("#scene").textContent = excuse || position;
    ["#earlier", "#later"].forEach((button) => disable(button, excuse));
    this.panes.forEach((pane) => pane.showScene(panes.includes(pane) ? this.scene : 0));
    this.draw();
  }

  /** The pictures take the room that the texts leave. If the legend then grows, they yield. */
  draw(legendHeight = find("#legend").offsetHeight) {
    const { scrollY } = window;
    const frames = this.panes.flatMap(({ frame }) => frame ?? []);
    const small = frames.flatMap(({ block, objects }) => (block === 1 ? objects : []));
    const roots = [...new Set(small.map(({ root }) => (showing.colours ? root : "a root")))];
    const kinds = [...new Set(frames.flatMap(({ block, kinds }) => (block > 1 ? kinds : [])))];
    const { frame, scene, choice } = this.panes.find((pane) => pane.choice) ?? {};
    const lines = frame && choice ? tellSelection(frame, choice) : {};
    const time = scene?.isBetween && "the collection's last pause:";
    find("footer").replaceChildren(...headedLines({ At: time, ...lines }));
    this.panes.forEach(({ card }) => find(".stage", card).replaceChildren());
    const pictures = this.panes.map((pane) =>
      pane.picture(pane.frame?.block === 1 ? roots : kinds, (next) => this.choose(pane, next)),
    );
    this.panes.forEach(({ card }, i) => find(".stage", card).append(pictures[i]));
    find("#legend").replaceChildren(...legendOf(roots, kinds));
    scrollTo(0, scrollY);
    if (find("#legend").offsetHeight > legendHeight) {
      this.draw(Infinity);
    }
  }

  /** Lays the scene out as a slide, whatever the window's size, and has the browser paint that. */
  async save() {
    const slide = find("#slide");
    slide.classList.add("saved");
    this.draw();
    const size = { width: slide.offsetWidth, height: slide.offsetHeight };
    const copies = [find("style"), slide].map((node) => node.cloneNode(true));
    const picture = svg("svg", size, svg("foreignObject", size, ...copies));
    slide.classList.remove("saved");
    this.draw();
    const image = new Image();
    const source = new XMLSerializer().serializeToString(picture);
    image.src = `data:image/svg+xml,${encodeURIComponent(source)}`;
    await image.decode();
    const canvas = document.createElement("canvas");
    [canvas.width, canvas.height] = Object.values(size).map((n) => n * SAVED_SCALE);
    canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
    const names = this.panes.map(({ run }) => run.collector);
    const download = `${[...names, this.step + 1, this.scene].join("-")}.png`;
    Object.assign(element("a"), { download, href: canvas.toDataURL() }).click();
  }

  pause() {
    clearTimeout(this.timer);
    this.timer = undefined;
    find("#play").textContent = "Play";
  }

  /** Plays the scenes of those that have just collected, and then goes on to the next step. */
  play() {
    const playing = this.panes.filter((_, i) => this.steps[this.step].current[i]);
    const count = sceneCount(playing);
    let delay = MS.rest;
    if (this.scene + 1 < count) {
      this.showScene(this.scene + 1, playing);
      delay = Math.min(Math.max(MS.collection / count, MS.least), MS.scene);
    } else if (this.step + 1 < this.steps.length) {
      this.showStep(this.step + 1);
    } else {
      this.showScene(0);
      return;
    }
    find("#play").textContent = "Pause";
    this.timer = setTimeout(() => this.play(), delay);
  }
}

/** @param {Pane[]} panes */
function sceneCount(panes) {
  return Math.max(1, ...panes.map(({ scenes }) => scenes.length));
}

/**
 * @param {string} selector
 * @param {string | false} reason False enables the control.
 */
function disable(selector, reason) {
  Object.assign(find(selector), { disabled: Boolean(reason), title: reason || "" });
}

new Viewer(JSON.parse(find("#recording").textContent ?? ""));

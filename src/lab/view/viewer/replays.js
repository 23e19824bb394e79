// Nobody outside a collector can see the order of its work. So these run the textbook's algorithms
// on the recorded heap, and a replay is offered only if it ends just as the real collection did.

/**
 * A replay yields a caption and a stage for each scene, and returns whether it was faithful. A
 * stage shows the replay's state, so it must be made before the replay goes on.
 * @typedef {Generator<[string, () => Stage], boolean>} Replay
 */

const MOST_REPLAYED = 200;

/**
 * Cheney's scan. In a minor collection only young objects are copied.
 * @param {Frame} frame
 * @returns {Replay}
 */
function* copying(frame) {
  const kept = frame.objectsOn("after");
  const condemned = new Set(kept.filter(({ young }) => young || frame.kind === "major"));
  /** @type {Set<HeapObject>} In the order of their new addresses. */
  const copied = new Set();
  /** @type {Set<object>} The roots and links that have been brought up to date. */
  const updated = new Set();
  let top = Math.min(...[...condemned].map(({ to }) => to));
  let scan = top;
  let isFaithful = kept.every((object) => object.moved === condemned.has(object));

  /** @type {(slot: object, target: HeapObject) => Place} */
  const aim = (slot, target) =>
    target.place(target.to >= 0 && (updated.has(slot) || !target.moved) ? "after" : "before");

  /** @type {(object: HeapObject, side: Side, active?: object) => Piece} */
  const piece = (object, side, active) => {
    const roots = frame.roots.filter(
      (root) => frame.objects[root.object] === object && aim(root, object).side === side,
    );
    const pointers = object.links.map((link) => {
      return { slot: link.slot, to: aim(link, link.target), isActive: link === active };
    });
    const shown = { ...pieceOf(frame, object, side), roots: roots.map(({ name }) => name) };
    const words = [`→ ${frame.address(object.place("after"))}`];
    return side === "before" && copied.has(object)
      ? { ...shown, look: "forwarded", words, pointers: [] }
      : { ...shown, pointers, marks: object.remembered ? ["remembered"] : shown.marks };
  };

  /** @type {(extras?: Partial<Stage>, active?: object) => () => Stage} */
  const stage = (extras, active) => () => {
    const sources = [...condemned].map((object) => frame.spaceAt(object.place("before")));
    const arrived = kept.filter((object) => copied.has(object) || !condemned.has(object));
    const cursors = Object.entries(scan === top ? { "scan, top": top } : { scan, top });
    return {
      frame,
      grids: [
        ...gridsOf(frame, "before").filter(({ space }) => sources.includes(space)),
        ...gridsOf(frame, "after"),
      ],
      pieces: [
        ...frame.all.map((object) => piece(object, "before")),
        ...arrived.map((object) => piece(object, "after", active)),
      ],
      cursors: cursors.map(([name, at]) => ({ name, side: "after", at })),
      ...extras,
    };
  };

  /** @type {(subject: string, slot: object, target: HeapObject) => [string, () => Stage]} */
  const forward = (subject, slot, target) => {
    const [from, to] = [target.place("before"), target.place("after")];
    const found = `${subject} points at ${cut(target.value)}`;
    updated.add(slot);
    if (!condemned.has(target)) {
      return [`${found}, which is old: leave it.`, stage({ focus: [to] }, slot)];
    }
    const focus = [from, to];
    if (copied.has(target)) {
      return [
        `${found}: already copied, so follow its forwarding pointer.`,
        stage({ focus }, slot),
      ];
    }
    isFaithful &&= target.to === top;
    copied.add(target);
    top += target.cells;
    const caption = `${found}: copy it to top, and leave a forwarding pointer behind.`;
    return [caption, stage({ focus, flight: focus }, slot)];
  };

  /** @type {(holder: HeapObject, link: Link) => string} */
  const field = (holder, link) => `the ${link.field} of ${cut(holder.value)}`;
  /** @type {(holder: HeapObject) => number} The textbook takes them in any order. */
  const lastCopy = ({ links }) =>
    Math.max(-1, ...links.map(({ target }) => (target.moved ? target.to : -1)));

  yield ["Nothing is copied yet, so scan and top stand together.", stage()];
  for (const root of frame.roots) {
    yield forward(`Root ${root.name}`, root, frame.objects[root.object]);
  }
  const remembered = kept.filter((object) => object.remembered && !condemned.has(object));
  for (const holder of remembered.sort((a, b) => lastCopy(a) - lastCopy(b))) {
    const subject = holder.live ? "Remembered" : "Remembered, though dead";
    for (const link of holder.links) {
      yield forward(`${subject}: ${field(holder, link)}`, link, link.target);
    }
  }
  for (const copy of copied) {
    for (const link of copy.links) {
      yield forward(`Scanning: ${field(copy, link)}`, link, link.target);
    }
    if (copy.links.length === 0) {
      const focus = [copy.place("after")];
      yield [`Scanning: ${cut(copy.value)} holds no pointer.`, stage({ focus })];
    }
    scan += copy.cells;
  }
  const cells = counted(cellsIn(copied));
  yield [`Scan has met top, with ${cells} copied. The rest is never looked at.`, stage()];
  return (
    isFaithful && copied.size === condemned.size && cellsIn(kept) === frame.kept && top < Infinity
  );
}

/**
 * Tri-colour marking, with a stack of grey objects.
 * @param {Frame} frame
 * @returns {Replay}
 */
function* marking(frame) {
  /** @type {Map<HeapObject, Look>} */
  const colours = new Map();
  /** @type {HeapObject[]} */
  const greys = [];
  /** @type {(subject?: HeapObject) => () => Stage} */
  const stage = (subject) => () => ({
    ...heapOn(frame, "before", (object) => ({ look: colours.get(object) ?? "white" })),
    focus: subject && [subject.place("before")],
  });
  /** @param {HeapObject} object */
  const shade = (object) => {
    if (colours.has(object)) {
      return `${cut(object.value)}, which is marked already`;
    }
    colours.set(object, "grey");
    greys.push(object);
    return `${cut(object.value)}, which turns grey`;
  };

  yield ["Every object starts white. The marker does not yet know which are garbage.", stage()];
  for (const { name, object } of frame.roots) {
    yield [`Root ${name} points at ${shade(frame.objects[object])}.`, stage(frame.objects[object])];
  }
  for (let object; (object = greys.pop());) {
    const targets = object.links.map(({ target }) => shade(target));
    const few = targets[0] ? `points at ${targets.join(", and at ")}` : "holds no pointer";
    const many = `holds ${targets.length} pointers, and what they lead to is now marked`;
    colours.set(object, "black");
    yield [`${cut(object.value)} turns black. It ${targets[2] ? many : few}.`, stage(object)];
  }
  const garbage = counted(cellsIn(frame.garbage));
  yield [
    `No object is grey, so marking is over. Still white, and so garbage: ${garbage}.`,
    stage(),
  ];
  return cellsIn(colours.keys()) === frame.kept;
}

/**
 * Slides the marked objects down, in address order.
 * @param {Frame} frame
 * @returns {Replay}
 */
function* sliding(frame) {
  const inOrder = frame.objects.toSorted((a, b) => a.from - b.from);
  for (const [i, object] of inOrder.entries()) {
    const places = frame.sides.map((side) => object.place(side));
    const stage = () => {
      const { pieces } = heapOn(frame, "before", ({ live }) => ({
        look: live ? "black" : "white",
      }));
      const slid = inOrder.slice(0, i + 1).map((each) => pieceOf(frame, each, "after"));
      const { grids } = beforeAndAfter(frame);
      return { frame, grids, pieces: [...pieces, ...slid], focus: places, flight: places };
    };
    const fate = object.moved
      ? `slides down by ${counted(object.from - object.to)}: as many as are unmarked below it`
      : "stays, since every cell below it is marked";
    yield [`${cut(object.value)} ${fate}.`, stage];
  }
  return inOrder.every(({ to }, i) => to === cellsIn(inOrder.slice(0, i)));
}

/**
 * Frees what has a count of zero and no root, and lowers the counts of what that points at.
 * @param {Frame} frame
 * @returns {Replay}
 */
function* counting(frame) {
  const counts = new Map(frame.all.map((object) => [object, object.count]));
  const dead = () => frame.garbage.filter((object) => counts.has(object));
  /** @param {HeapObject[]} victims */
  const free = (victims) => {
    for (const { target } of victims.flatMap(({ links }) => links)) {
      counts.set(target, (counts.get(target) ?? NaN) - 1);
    }
    victims.forEach((victim) => counts.delete(victim));
    return () => ({
      ...heapOn(frame, "before", (one) =>
        counts.has(one) ? { count: counts.get(one) } : undefined,
      ),
      focus: victims.map((victim) => victim.place("before")),
    });
  };

  yield ["Each count is the pointers to an object from the heap. Roots are not counted.", free([])];
  for (let zeros; (zeros = dead().filter((object) => counts.get(object) === 0))[0];) {
    const links = sum(zeros.map(({ links }) => links.length));
    const what = zeros.length === 1 ? cut(zeros[0].value) : counted(zeros.length, "object");
    const fall = links > 0 && `That takes away ${counted(links, "pointer")}, so counts fall.`;
    yield [joined([`Count 0 and no root: free ${what}.`, fall]), free(zeros)];
  }
  const stuck = dead();
  const byTrial = stuck.filter(({ to }) => !(to >= 0));
  if (stuck.length > 0) {
    const left = `${counted(cellsIn(stuck))} of garbage that other garbage points at`;
    yield [`Counting can free no more. Left over: ${left}.`, free([])];
  }
  if (byTrial.length > 0) {
    const trial = "Trial deletion takes away the pointers from within a group.";
    const end = `With no count and no root left, it frees the group: ${counted(cellsIn(byTrial))}.`;
    yield [`${trial} ${end}`, free(byTrial)];
  }
  return (
    cellsIn(frame.garbage) - cellsIn(stuck) === frame.freed_by_counts &&
    cellsIn(byTrial) === frame.freed_by_trial_deletion &&
    frame.objectsOn("after").every((object) => counts.get(object) === object.count_after)
  );
}

/**
 * None, unless the replay is faithful. To stage a scene, the replay is run again as far as that.
 * @param {string} name
 * @param {() => Replay} start
 * @returns {Scene[]}
 */
function replayScenes(name, start) {
  /** @type {Scene[]} */
  const scenes = [];
  for (const replay = start(); ;) {
    const { done, value } = replay.next();
    if (done) {
      return value ? scenes : [];
    }
    const earlier = scenes.length;
    const stage = () => {
      const again = start();
      range(0, earlier).forEach(() => again.next());
      return /** @type {typeof value} */ (again.next().value)[1]();
    };
    scenes.push({ title: `Replay of the textbook's ${name}`, caption: value[0], stage });
  }
}

/** @param {Frame} frame */
function isReplayable({ objects, more_roots }) {
  const isWhole = more_roots === 0 && !objects.some(({ more_pointers }) => more_pointers);
  return isWhole && objects.length <= MOST_REPLAYED;
}

/**
 * The replay that suits the collector's profile; or none.
 * @param {Frame} frame
 */
function replayOf(frame) {
  if (frame.has("counts")) {
    return replayScenes("counting", () => counting(frame));
  }
  if (!isReplayable(frame) || frame.pauses > 1) {
    return [];
  }
  if (frame.kind === "minor" || (frame.has("copies") && !frame.has("generations"))) {
    return frame.has("copies") ? replayScenes("Cheney scan", () => copying(frame)) : [];
  }
  const marks = replayScenes("marking", () => marking(frame));
  const slides = frame.has("slides") ? replayScenes("sliding", () => sliding(frame)) : [];
  const isExplained = frame.has("slides") ? slides.length === frame.objects.length : !frame.moved;
  return marks.length > 0 && isExplained ? [...marks, ...slides] : [];
}

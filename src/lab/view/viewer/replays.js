// Nobody outside a collector can see the order of its work. So these run the textbook's algorithms
// on the recorded heap, and a replay is offered only if it ends just as the real collection did.
//
// Each notes the index of the scene in which something happens, from which any scene can be staged.
"use strict";

const MOST_REPLAYED = 200;

/**
 * @template T
 * @param {Map<T, number>} times
 * @param {T} key
 * @param {number} now
 */
function hasHappened(times, key, now) {
  return (times.get(key) ?? Infinity) <= now;
}

/**
 * Tri-colour marking, with a stack of grey objects.
 * @param {Frame} frame
 */
function replayMarking(frame) {
  /** @type {Scene[]} */
  const scenes = [];
  /** @type {Map<HeapObject, number>[]} */
  const [greyed, blackened] = [new Map(), new Map()];
  /** @type {HeapObject[]} */
  const greys = [];

  /**
   * @param {string} caption
   * @param {HeapObject} [object]
   * @param {number} [root]
   */
  function add(caption, object, root) {
    const now = scenes.length;
    /** @param {HeapObject} each */
    const lookOf = (each) => {
      const marked = hasHappened(blackened, each, now) ? "black" : "grey";
      return hasHappened(greyed, each, now) ? marked : "white";
    };
    const stage = () => ({
      grids: gridsOf(frame, "before"),
      pieces: objectsOn(frame, "before").map((each) =>
        pieceOf(frame, each, "before", { look: lookOf(each) }),
      ),
      arrows: arrowsOf(everything(frame), "before"),
      focus: object ? [placeOf(object, "before")] : [],
    });
    scenes.push({ title: "Replay of the textbook's marking", caption, root, stage });
  }

  /** @param {HeapObject} object */
  function shade(object) {
    if (greyed.has(object)) {
      return `${nameOf(object)}, which is marked already`;
    }
    greyed.set(object, scenes.length);
    greys.push(object);
    return `${nameOf(object)}, which turns grey`;
  }

  add("Every object starts white. The marker does not yet know which are garbage.");
  frame.roots.forEach(({ name, object }, index) => {
    add(`Root ${name} points at ${shade(frame.objects[object])}.`, frame.objects[object], index);
  });
  for (let object; (object = greys.pop());) {
    const targets = object.links.map(({ target }) => shade(target));
    const found =
      targets.length > 2
        ? `holds ${targets.length} pointers, and what they lead to is now marked`
        : `points at ${targets.join(", and at ")}`;
    blackened.set(object, scenes.length);
    add(`${nameOf(object)} turns black. It ${targets[0] ? found : "holds no pointer"}.`, object);
  }
  add(
    `No object is grey, so marking is over. Still white, and so garbage: ${counted(cellsIn(frame.garbage.filter(({ value }) => value)))}.`,
  );
  return cellsIn([...blackened.keys()]) === frame.kept ? scenes : [];
}

/**
 * Slides the marked objects down, in address order.
 * @param {Frame} frame
 * @returns {Scene[]}
 */
function replaySliding(frame) {
  const inOrder = frame.objects.toSorted((a, b) => a.from - b.from);
  if (!inOrder.every(({ to }, i) => to === cellsIn(inOrder.slice(0, i)))) {
    return [];
  }
  return inOrder.map((object, i) => {
    const [from, to] = [placeOf(object, "before"), placeOf(object, "after")];
    const gap = object.from - object.to;
    const stage = () => ({
      grids: [...gridsOf(frame, "before", "Before: "), ...gridsOf(frame, "after", "After: ")],
      pieces: [
        ...objectsOn(frame, "before").map((each) =>
          pieceOf(frame, each, "before", { look: each.live ? "black" : "white" }),
        ),
        ...inOrder.slice(0, i + 1).map((each) => pieceOf(frame, each, "after")),
      ],
      arrows: [],
      focus: [from, to],
      flight: { from, to },
    });
    const caption =
      gap > 0
        ? `${nameOf(object)} slides down by ${counted(gap)}: as many as are unmarked below it.`
        : `${nameOf(object)} stays, since every cell below it is marked.`;
    return { title: "Replay of the textbook's sliding", caption, stage };
  });
}

/**
 * Frees what has a count of zero and no root, and lowers the counts of what that points at. If
 * this accounts for what the collector did, it also tells each dead object what freed it.
 * @param {Frame} frame
 */
function replayCounting(frame) {
  /** @type {Scene[]} */
  const scenes = [];
  /** @type {Map<HeapObject, number>} */
  const freed = new Map();
  /**
   * @param {HeapObject} object
   * @param {number} now
   */
  const countAt = (object, now) =>
    (object.count ?? NaN) -
    (holders.get(object) ?? []).filter((holder) => hasHappened(freed, holder, now)).length;
  /** @type {Map<HeapObject, HeapObject[]>} */
  const holders = new Map(everything(frame).map((object) => [object, []]));
  frame.garbage.forEach((holder) =>
    holder.links.forEach(({ target }) => holders.get(target)?.push(holder)),
  );

  /**
   * @param {string} caption
   * @param {HeapObject[]} victims
   */
  function add(caption, victims = []) {
    const now = scenes.length;
    victims.forEach((victim) => freed.set(victim, now));
    const stage = () => {
      const left = objectsOn(frame, "before").filter((object) => !hasHappened(freed, object, now));
      return {
        grids: gridsOf(frame, "before"),
        pieces: left.map((each) => pieceOf(frame, each, "before", { count: countAt(each, now) })),
        arrows: arrowsOf(left, "before", true),
        focus: victims.map((victim) => placeOf(victim, "before")),
      };
    };
    scenes.push({ title: "Replay of the textbook's counting", caption, stage });
  }

  add(
    "Each count is the pointers to an object from the heap. Roots are not counted, so they are looked at now.",
  );
  for (;;) {
    const zeros = frame.garbage.filter(
      (object) => !freed.has(object) && countAt(object, scenes.length) === 0,
    );
    if (zeros.length === 0) {
      break;
    }
    const links = sum(zeros.map((object) => object.links.length));
    const what = zeros.length === 1 ? nameOf(zeros[0]) : counted(zeros.length, "object");
    const fall = links > 0 && `That takes away ${counted(links, "pointer")}, so counts fall.`;
    add(joined([`Count 0 and no root: free ${what}.`, fall]), zeros);
  }
  const byCounts = [...freed.keys()];
  const stuck = frame.garbage.filter((object) => !freed.has(object) && object.value);
  const byTrial = stuck.filter(({ to }) => to === undefined);
  if (stuck.length > 0) {
    add(
      `Counting can free no more. Left over: ${counted(cellsIn(stuck))} of garbage that other garbage points at.`,
    );
  }
  if (byTrial.length > 0) {
    add(
      `Trial deletion takes away the pointers from within a group. Where no count and no root is left, it frees the group: ${counted(cellsIn(byTrial))}.`,
      byTrial,
    );
  }
  const isFaithful =
    cellsIn(byCounts) === frame.freed_by_counts &&
    cellsIn(byTrial) === frame.freed_by_trial_deletion &&
    objectsOn(frame, "after").every(
      (object) => !freed.has(object) && countAt(object, scenes.length) === object.count_after,
    );
  if (isFaithful) {
    byCounts.forEach((object) => (object.freedBy = "counting"));
    byTrial.forEach((object) => (object.freedBy = "trial deletion"));
  }
  return isFaithful ? scenes : [];
}

/**
 * The replay that suits what the collector declares; or none. That a collector with generations
 * copies says nothing of its major collections.
 * @param {Frame} frame
 * @returns {Scene[]}
 */
function replayOf(frame) {
  const { traits, objects } = frame;
  if (traits.includes("counts")) {
    return replayCounting(frame);
  }
  const isWhole = frame.more_roots === 0 && !objects.some((object) => object.more_pointers);
  if (!isWhole || objects.length > MOST_REPLAYED || frame.pauses > 1) {
    return [];
  }
  if (traits.includes("generations")) {
    return frame.kind === "minor" ? new Copying(frame).replay() : [];
  }
  if (traits.includes("copies")) {
    return new Copying(frame).replay();
  }
  const marking = frame.kind === "major" && !traits.includes("copies") ? replayMarking(frame) : [];
  if (!traits.includes("slides")) {
    return frame.moved === 0 ? marking : [];
  }
  const sliding = replaySliding(frame);
  return marking.length > 0 && sliding.length === objects.length ? [...marking, ...sliding] : [];
}

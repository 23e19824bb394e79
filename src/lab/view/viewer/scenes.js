// A collection as a list of scenes. A scene says what lies where, and knows nothing of how that is
// drawn. between.js adds more scenes that were recorded, and replays.js some that are worked out.
"use strict";

/**
 * @typedef {{side: Side, at: number}} Place
 * @typedef {Place & {object?: HeapObject}} Choice A selected cell.
 * @typedef {"live" | "garbage" | "unknown" | "white" | "grey" | "black" | "forwarded" | "new"} Look
 * @typedef {"rooted" | "young" | "remembered" | "promoted" | "ambiguous" | "dead" | "trial"} Mark
 *
 * @typedef {object} Piece An object, in one place.
 * @property {Side} side
 * @property {number} at
 * @property {number} cells
 * @property {Look} look
 * @property {string} label
 * @property {Mark[]} marks
 * @property {number} [count]
 * @property {HeapObject} [object]
 *
 * @typedef {{from: Place, to: Place, kind: "pointer" | "dead" | "forwarding" | "active"}} Arrow
 * @typedef {{side: Side, title: string, space: Space}} Grid
 *
 * @typedef {object} Stage
 * @property {Grid[]} grids
 * @property {Piece[]} pieces
 * @property {Arrow[]} arrows
 * @property {(Place & {name: string})[]} [cursors]
 * @property {Place[]} [focus] What the caption speaks of.
 * @property {{from: Place, to: Place}} [flight] An object that has just moved.
 * @property {boolean} [hasBand] Whether lines join each live object's old place to its new one.
 *
 * @typedef {object} Scene
 * @property {string} title It says whether the scene was recorded or is a replay.
 * @property {string} caption
 * @property {() => Stage} stage A collection has hundreds, so each is made when it is shown.
 * @property {boolean} [isBetween] It lies outside the last pause, at which roots and paths were recorded.
 * @property {number} [root] The index of the root that the caption speaks of.
 */

/**
 * @param {HeapObject} object
 * @param {Side} side
 * @returns {Place}
 */
function placeOf(object, side) {
  return { side, at: positionOf(object, side) ?? NaN };
}

/**
 * A wholly free space, such as an idle semispace, gets no grid unless it is the only one.
 * @param {Frame} frame
 * @param {Side} side
 * @returns {Grid[]}
 */
function gridsOf(frame, side, prefix = "") {
  const { spaces, used } = frame[side];
  const busy = spaces.filter(({ start, cells }) =>
    used.slice(start / frame.block, Math.ceil((start + cells) / frame.block)).some(Boolean),
  );
  const unit = frame.block > 1 ? `, ${figure(frame.block)} to a square` : "";
  return (busy.length > 0 ? busy : spaces.filter(({ cells }) => cells > 0).slice(0, 1)).map(
    (space) => ({
      side,
      space,
      title: `${prefix}${space.name}, ${counted(space.cells)}${unit}`,
    }),
  );
}

/**
 * @param {Frame} frame
 * @param {HeapObject} object
 * @param {Side} side
 * @returns {Mark[]}
 */
function marksOf(frame, object, side) {
  const isHeld = !object.live && object.value && object.to !== undefined;
  const marks = {
    rooted: isLive(object) && object.depth === 0,
    young: object.young && (side === "before" || !object.promoted),
    remembered: object.remembered && side === "before",
    promoted: object.promoted && side === "after",
    ambiguous: object.ambiguous || (isHeld && holdsOnlyByAmbiguity(frame)),
    trial: object.freedBy === "trial deletion",
  };
  return /** @type {(keyof marks)[]} */ (Object.keys(marks)).filter((mark) => marks[mark]);
}

/**
 * What is written in an object's square: a pair's first word, or a dot if that is a pointer.
 * @param {HeapObject} object
 */
function labelOf(object) {
  const { label, value } = object.former ?? object;
  return label || (value.match(/^<(\w+)/)?.[1] ?? (value && "•"));
}

/**
 * The object as the record has it on that side, but for `changes`.
 * @param {Frame} frame
 * @param {HeapObject} object
 * @param {Side} side
 * @param {Partial<Piece>} changes
 * @returns {Piece}
 */
function pieceOf(frame, object, side, changes = {}) {
  return {
    side,
    at: placeOf(object, side).at,
    object,
    cells: object.cells,
    look: object.live ? "live" : "garbage",
    label: labelOf(object),
    marks: marksOf(frame, object, side),
    count: side === "before" ? object.count : object.count_after,
    ...changes,
    ...(!object.value && { look: "unknown" }),
  };
}

/**
 * @param {Frame} frame
 * @param {Side} side
 */
function objectsOn(frame, side) {
  return everything(frame).filter((object) => positionOf(object, side) !== undefined);
}

/**
 * The pointers that these objects hold. Those from garbage to live objects would hide the rest, and
 * are left out unless `all` matter.
 * @param {HeapObject[]} objects
 * @param {Side} side
 * @returns {Arrow[]}
 */
function arrowsOf(objects, side, all = false) {
  return objects.flatMap((object) =>
    object.links
      .filter(({ target }) => all || object.live || !target.live)
      .map(({ target }) => ({
        from: placeOf(object, side),
        to: placeOf(target, side),
        kind: object.live ? "pointer" : "dead",
      })),
  );
}

/**
 * @param {Frame} frame
 * @returns {Stage}
 */
function beforeAndAfter(frame) {
  const sides = sidesOf(frame);
  const prefixes = { before: "Before: ", after: "After: " };
  /** @param {Side} side Where objects moved, nobody knows what a dead one points at afterwards. */
  const holders = (side) =>
    side === "after" && frame.moved > 0 ? frame.objects : objectsOn(frame, side);
  return {
    grids: sides.flatMap((side) => gridsOf(frame, side, prefixes[side])),
    pieces: sides.flatMap((side) =>
      objectsOn(frame, side).map((object) => pieceOf(frame, object, side)),
    ),
    arrows: sides.flatMap((side) => arrowsOf(holders(side), side, frame.traits.includes("counts"))),
    hasBand: sides.length === 2,
  };
}

/**
 * @param {Frame} frame
 * @param {Finding} finding
 * @returns {Scene}
 */
function failureScene(frame, finding) {
  const stage = () => {
    const { holder, object } = frame.pointer ?? { holder: -1, object: -1 };
    const path = [frame.objects[object] ?? [], pathTo(frame, frame.objects[holder])].flat();
    const places = path.map((each) => placeOf(each, "before"));
    const whole = beforeAndAfter(frame);
    for (const [i, from] of places.slice(1).entries()) {
      whole.arrows.push({ from, to: places[i], kind: "active" });
    }
    return { ...whole, focus: places.slice(0, 1) };
  };
  return { title: "The verifier's finding", caption: `${finding.title}.`, stage };
}

/**
 * The first scene sums the collection up, and the others go through it in order.
 * @param {Frame} frame
 * @returns {Scene[]}
 */
function scenesOf(frame) {
  if (frame.finding) {
    return [failureScene(frame, frame.finding)];
  }
  const steps =
    frame.block > 1 ? [] : [...cycleScenes(frame), ...replayOf(frame), ...sweepScenes(frame)];
  const stage = () => beforeAndAfter(frame);
  return [{ title: "Before and after", caption: tellStory(frame), stage }, ...steps];
}

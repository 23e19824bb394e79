// A collection as a list of scenes. A scene says what lies where, and knows nothing of how that is
// drawn. between.js adds more scenes that were recorded, and replays.js some that are worked out.

/**
 * @typedef {Place & {object?: HeapObject}} Choice A selected cell.
 * @typedef {"live" | "garbage" | "white" | "grey" | "black" | "forwarded" | "new" | "gap"} Look
 * @typedef {"young" | "remembered" | "promoted" | "ambiguous" | "dead"} Mark
 * @typedef {{slot: number, to: Place, isActive?: boolean}} Pointer
 * @typedef {ReturnType<typeof pieceOf>} Piece
 * @typedef {ReturnType<typeof gridsOf>[0]} Grid
 *
 * @typedef {object} Stage
 * @property {Frame} frame
 * @property {Grid[]} grids
 * @property {Piece[]} pieces
 * @property {(Place & {name: string})[]} [cursors]
 * @property {Place[]} [focus] What the caption speaks of.
 * @property {HeapObject[]} [path] A path to light up, given from its end.
 * @property {Place[]} [flight] The two places of an object that has just moved.
 * @property {boolean} [isSummary] It has the whole heap, before and after.
 *
 * @typedef {object} Scene
 * @property {string} title It says whether the scene was recorded or is a replay.
 * @property {string} caption
 * @property {() => Stage} stage A collection has hundreds, so each is made when it is shown.
 * @property {boolean} [isBetween] It lies outside the last pause, at which paths were recorded.
 */

/**
 * A wholly free space, such as an idle semispace, gets no grid unless it is the only one. Past its
 * `needed` cells a grid holds only garbage that is freed, or free cells, so it may be cut short.
 * @param {Frame} frame
 * @param {Side} side
 */
function gridsOf(frame, side, heading = "") {
  const { spaces, used } = frame[side];
  const busy = spaces.filter(({ start, cells }) =>
    used.slice(start / frame.block, Math.ceil((start + cells) / frame.block)).some(Boolean),
  );
  const notable = frame.objectsOn(side).filter(({ live, to }) => live || to >= 0);
  const shown = busy.length > 0 ? busy : spaces.filter(({ cells }) => cells > 0).slice(0, 1);
  return shown.map((space) => {
    const inside = notable.filter((object) => frame.spaceAt(object.place(side)) === space);
    const ends = inside.map((object) => object.place(side).at + object.cells - space.start);
    return { side, space, heading, needed: Math.max(1, ...ends) };
  });
}

/**
 * An object as the record has it on one side.
 * @param {Frame} frame
 * @param {HeapObject} object
 * @param {Side} side
 */
function pieceOf(frame, object, side) {
  const isBefore = side === "before";
  const marks = {
    young: object.young && (isBefore || !object.promoted),
    remembered: object.remembered && isBefore,
    promoted: object.promoted && !isBefore,
    ambiguous: object.ambiguous || (!object.live && object.to >= 0 && holdsOnlyByAmbiguity(frame)),
  };
  // The collector need not update the pointers in garbage that it has no reason to look at.
  const isCurrent = isBefore || object.live || object.moved || object.remembered;
  /** @type {Pointer[]} */
  const pointers = object.links
    .filter(({ target }) => isCurrent || !target.moved)
    .map(({ slot, target }) => ({ slot, to: target.place(side) }));
  return {
    ...object.place(side),
    object,
    cells: object.cells,
    look: /** @type {Look} */ (object.live ? "live" : "garbage"),
    marks: /** @type {Mark[]} */ (Object.entries(marks).flatMap(([mark, on]) => (on ? mark : []))),
    words: object.words,
    roots: object.roots,
    count: isBefore ? object.count : object.count_after,
    pointers,
  };
}

/**
 * All that lies on one side: each object with its changes, and a gap for each other used cell.
 * @param {Frame} frame
 * @param {Side} side
 * @param {(object: HeapObject) => Partial<Piece> | undefined} changes Undefined leaves it out.
 * @returns {Stage}
 */
function heapOn(frame, side, changes = () => ({}), heading = "") {
  const objects = frame.objectsOn(side);
  const known = new Set(objects.flatMap((object) => range(object.place(side).at, object.cells)));
  const used = frame.block === 1 ? frame[side].used : [];
  /** @type {Piece} */
  const gap = { ...pieceOf(frame, new HeapObject(), side), look: "gap" };
  const pieces = used.flatMap((isUsed, at) => (isUsed && !known.has(at) ? { ...gap, at } : []));
  for (const object of objects.filter(changes)) {
    pieces.push({ ...pieceOf(frame, object, side), ...changes(object) });
  }
  return { frame, grids: gridsOf(frame, side, heading), pieces };
}

/** @param {Frame} frame */
function beforeAndAfter(frame) {
  const halves = frame.sides.map((side, i) =>
    heapOn(frame, side, undefined, i ? "After" : "Before"),
  );
  const pieces = halves.flatMap(({ pieces }) => pieces);
  return {
    frame,
    grids: halves.flatMap(({ grids }) => grids),
    pieces,
    isSummary: halves.length > 1,
  };
}

/** @param {Frame} frame */
function failureStage(frame) {
  const { holder, object } = frame.pointer;
  const path = [frame.objects[object] ?? [], frame.pathTo(frame.objects[holder])].flat();
  return {
    ...beforeAndAfter(frame),
    path,
    focus: path.slice(0, 1).map((end) => end.place("before")),
  };
}

/**
 * The first scene sums the collection up, and the others go through it in order.
 * @param {Frame} frame
 * @returns {Scene[]}
 */
function scenesOf(frame) {
  if (frame.finding) {
    const caption = `${frame.finding.title.replace(/^./, (first) => first.toUpperCase())}.`;
    return [{ title: "", caption, stage: () => failureStage(frame) }];
  }
  const caption = joined([tellWork(frame), tellHeld(frame), tellMethod(frame)]);
  const summary = { title: "", caption, stage: () => beforeAndAfter(frame) };
  if (frame.block > 1) {
    return [summary];
  }
  const cycle = frame.has("colours") ? frame.moments.map((_, now) => cycleScene(frame, now)) : [];
  return [summary, ...cycle, ...replayOf(frame), ...sweepScenes(frame)];
}

/** @param {Frame | undefined} frame */
function whyNoScenes(frame) {
  if (!frame || frame.finding) {
    return frame ? "the collection failed" : "nothing was collected";
  }
  if (frame.block > 1) {
    return "the heap is too large; try a --heap of at most 2048";
  }
  return isReplayable(frame)
    ? "no replay both suits what the collector declares and ends as this collection did"
    : "a replay needs every root and pointer, and at most 200 live objects";
}

// The scenes in which the program runs: between the pauses of a cycle, and during a lazy sweep.
// These were recorded as they happened.
"use strict";

/** @type {Record<string, Look>} */
const COLOURS = { w: "white", g: "grey", b: "black" };
const SWEEP_PARTS = 8;

/**
 * An object's colour at a moment of an incremental collection; undefined if it had none.
 * @param {HeapObject} object
 * @param {number} moment
 * @returns {Look | undefined}
 */
function colourAt(object, moment) {
  return COLOURS[object.colours?.[moment]?.toLowerCase() ?? ""];
}

/**
 * @param {HeapObject} object
 * @param {number} moment
 */
function isDeadAt(object, moment) {
  return !/[A-Z]/.test(object.colours?.[moment] ?? "");
}

/**
 * @param {Frame} frame
 * @param {number} index
 */
function tellCycleMoment(frame, index) {
  const { pause, ended, allocated, work } = frame.moments[index];
  /** @param {(object: HeapObject) => boolean} test */
  const cells = (test) => cellsIn(everything(frame).filter(test));
  /** @param {HeapObject} object */
  const isMarked = (object) => /grey|black/.test(colourAt(object, index) ?? "");
  const census = ["black", "grey", "white"].map(
    (colour) => `${figure(cells((object) => colourAt(object, index) === colour))} ${colour}`,
  );
  const shaded = ended
    ? 0
    : cells((object) => isMarked(object) && colourAt(object, index - 1) === "white");
  const floating = cells((object) => isMarked(object) && isDeadAt(object, index));
  const name = `${pause} of ${frame.pauses}`;
  return joined([
    ended
      ? `Pause ${name} reports ${counted(work)} marked.`
      : `Before pause ${name}, the program allocates ${counted(allocated - frame.moments[index - 1].allocated)}.`,
    shaded > 0 && `A barrier or another thread marks ${counted(shaded)} meanwhile.`,
    `Cells are now ${census.join(", ")}.`,
    floating > 0 && `Marked but unreachable, and so floating: ${counted(floating)}.`,
  ]);
}

/**
 * An object that the program changed later is shown without its pointers, which are not known.
 * @param {Frame} frame
 * @param {number} index
 * @returns {Stage}
 */
function cycleStage(frame, index) {
  const present = everything(frame).filter((object) => (object.colours?.[index] ?? "-") !== "-");
  const pieces = present.map((object) => {
    const isDead = isDeadAt(object, index);
    const look = colourAt(object, index) ?? (isDead ? "garbage" : "live");
    const label = (object.same_from ?? 0) <= index ? labelOf(object) : "";
    return pieceOf(frame, object, "before", { look, label, marks: isDead ? ["dead"] : [] });
  });
  const unchanged = present.filter((object) => (object.same_from ?? 0) <= index);
  return { grids: gridsOf(frame, "before"), pieces, arrows: arrowsOf(unchanged, "before", true) };
}

/**
 * @param {Frame} frame
 * @returns {Scene[]}
 */
function cycleScenes(frame) {
  const isColoured = frame.traits.includes("colours");
  return (isColoured ? frame.moments : []).map((_, i) => ({
    title: "Recorded: the cycle",
    isBetween: true,
    caption: tellCycleMoment(frame, i),
    stage: () => cycleStage(frame, i),
  }));
}

/**
 * The runs that the program filled next, if the collector's own count shows that it swept for them
 * outside the pause, upwards from the start of the heap. One that counts references has no marks.
 * @param {Frame} frame
 */
function lazilySweptRuns({ swept, next, before, after, kept, moved, traits }) {
  const runs = next?.filled ?? [];
  const ends = runs.map(([start, cells]) => start + cells);
  const isLazy =
    swept && next?.swept && swept[0] === swept[1] && next.swept[0] - swept[1] >= (ends.at(-1) ?? 0);
  const fillsHoles = runs.every(
    ([start], i) => start >= (ends[i - 1] ?? 0) && !after.used.slice(start, ends[i]).some(Boolean),
  );
  const isOneSpace = after.spaces.length === 1 && before.used.length === after.used.length;
  const showsMarks = sum(after.used) === kept && moved === 0 && !traits.includes("counts");
  return isLazy && fillsHoles && isOneSpace && showsMarks ? runs : [];
}

/**
 * @param {Frame} frame
 * @param {number[][]} runs
 * @param {number} cursor
 * @returns {Stage}
 */
function sweepStage(frame, runs, cursor) {
  const filled = runs.flatMap(([start, cells]) => range(start, cells)).filter((at) => at < cursor);
  const later = frame.next?.before ? everything(frame.next) : [];
  const labels = new Map(later.map((object) => [object.from, labelOf(object)]));
  /** @type {(at: number) => Piece} */
  const newPiece = (at) => {
    return { side: "before", at, cells: 1, look: "new", label: labels.get(at) ?? "", marks: [] };
  };
  const survivors = objectsOn(frame, "after");
  const unswept = frame.garbage.filter(
    ({ from, to }) => to === undefined && (from ?? -1) >= cursor,
  );
  const { name, cells } = frame.after.spaces[0];
  const space = { name, start: 0, cells: Math.max(cells, sum(runs.at(-1) ?? [])) };
  const title = `${name}, ${space.cells > cells ? "which has grown" : counted(cells)}`;
  return {
    grids: [{ side: "before", space, title }],
    pieces: [
      ...survivors.map((object) =>
        pieceOf(frame, object, "before", {
          at: object.to,
          look: "black",
          marks: object.live ? [] : ["dead"],
        }),
      ),
      ...unswept.map((object) => pieceOf(frame, object, "before", { look: "white" })),
      ...filled.map(newPiece),
    ],
    arrows: [],
    cursors: [{ name: "cursor", side: "before", at: cursor }],
  };
}

/**
 * @param {Frame} frame
 * @param {number} from
 * @param {number} to
 */
function tellPassing(frame, from, to) {
  const kept = sum(frame.after.used.slice(from, to));
  const passed = [
    kept > 0 && counted(kept, "marked cell"),
    to - from > kept && `${counted(to - from - kept, "free cell")} that it does not use`,
  ];
  return to > from && `The cursor passes ${joined(passed, " and ")}.`;
}

/**
 * A long run takes several scenes, in which the program fills it from its start.
 * @param {Frame} frame
 * @returns {Scene[]}
 */
function sweepScenes(frame) {
  const runs = lazilySweptRuns(frame);
  const part = Math.max(Math.ceil(sum(runs.map(([, cells]) => cells)) / SWEEP_PARTS), 2);
  const stops = [
    {
      cursor: 0,
      caption:
        "The pause is over, and nothing has been swept. The cursor moves only when the program allocates.",
    },
  ];
  for (const [start, cells] of runs) {
    for (let at = start; at < start + cells; at += part) {
      const cursor = Math.min(at + part, start + cells);
      const passing = tellPassing(frame, stops[stops.length - 1].cursor, at);
      const filling = `The program fills ${counted(cursor - at, "unmarked cell")} from ${nameAddress(frame.after, at)}.`;
      stops.push({ cursor, caption: joined([passing, filling]) });
    }
  }
  return (runs.length > 0 ? stops : []).map(({ cursor, caption }) => ({
    title: "Recorded: the lazy sweep",
    isBetween: true,
    caption,
    stage: () => sweepStage(frame, runs, cursor),
  }));
}

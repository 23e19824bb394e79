// The scenes in which the program runs: between the pauses of a cycle, and during a lazy sweep.
// These were recorded as they happened.

/** @type {Record<string, Look | undefined>} */
const COLOURS = { w: "white", g: "grey", b: "black" };
const SWEEP_PARTS = 8;

/**
 * One moment of an incremental collection. An object that the program changed later is shown
 * without its words, which are not known.
 * @param {Frame} frame
 * @param {number} now
 * @returns {Scene}
 */
function cycleScene(frame, now) {
  const { pause, ended, running, allocated, work } = frame.moments[now];
  /** @param {HeapObject} object */
  const colourOf = (object, time = now) => COLOURS[object.colours.charAt(time).toLowerCase()];
  /** @param {HeapObject} object */
  const isDead = (object) => !/[A-Z]/.test(object.colours.charAt(now));
  const [black, grey, white] = ["black", "grey", "white"].map((colour) =>
    frame.all.filter((object) => colourOf(object) === colour),
  );
  const shaded = cellsIn([...black, ...grey].filter((one) => colourOf(one, now - 1) === "white"));
  const floating = [...black, ...grey].filter(isDead);
  const deed = work > 0 ? `does ${counted(work)} of marking` : "ends";
  const caption = joined([
    ended
      ? `Pause ${pause} of ${frame.pauses} ${now === 0 && work === 0 ? "begins the cycle" : deed}.`
      : `The program allocates ${counted(allocated - frame.moments[now - 1].allocated)}.`,
    !ended && shaded > 0 && `Meanwhile, with no pause, the collector marks ${counted(shaded)}.`,
    `Cells now: ${cellsIn(black)} black, ${cellsIn(grey)} grey, ${cellsIn(white)} white.`,
    !running && floating[0] && `Marked but unreachable: ${counted(cellsIn(floating))}.`,
  ]);
  /** @type {(object: HeapObject) => Partial<Piece>} */
  const changes = (object) => ({
    look: colourOf(object) ?? (isDead(object) ? "garbage" : "live"),
    marks: floating.includes(object) ? ["dead"] : [],
    roots: [],
    ...(object.same_from > now && { words: [], pointers: [] }),
  });
  const stage = () => {
    const heap = heapOn(frame, "before", (one) =>
      one.colours[now] === "-" ? undefined : changes(one),
    );
    return { ...heap, grids: heap.grids.map((grid) => ({ ...grid, needed: grid.space.cells })) };
  };
  return { title: "Recorded: the cycle", isBetween: true, caption, stage };
}

/**
 * The runs that the program filled next, if the collector's own count shows that it swept for them
 * outside the pause, upwards from the start of the heap. One that counts references has no marks.
 * @param {Frame} frame
 */
function lazilySweptRuns(frame) {
  const { swept, next, before, after, kept, moved } = frame;
  const runs = next?.filled ?? [];
  const ends = runs.map(sum);
  const isLazy = next && swept[0] === swept[1] && next.swept[0] - swept[1] >= (ends.at(-1) ?? 0);
  const fillsHoles = runs.every(
    ([start], i) => start >= (ends[i - 1] ?? 0) && !after.used.slice(start, ends[i]).some(Boolean),
  );
  const isOneSpace = after.spaces.length === 1 && before.used.length === after.used.length;
  const showsMarks = sum(after.used) === kept && moved === 0 && !frame.has("counts");
  const inOldHeap = runs.map(([start], i) => [start, Math.min(ends[i], after.used.length) - start]);
  return isLazy && fillsHoles && isOneSpace && showsMarks ? inOldHeap : [];
}

/**
 * The new cells are left blank, since the program may have changed them before the next record.
 * @param {Frame} frame
 * @param {number[][]} runs
 * @param {number} cursor
 * @returns {Stage}
 */
function sweepStage(frame, runs, cursor) {
  const { pieces } = heapOn(frame, "before", ({ from, to, live }) => {
    if (to >= 0) {
      return { look: "black", marks: live ? [] : ["dead"], roots: [] };
    }
    return from >= cursor ? { look: "white", pointers: [] } : undefined;
  });
  /** @type {Piece} */
  const fresh = { ...pieceOf(frame, new HeapObject(), "before"), look: "new" };
  const filled = runs.flatMap(([start, cells]) => range(start, cells)).filter((at) => at < cursor);
  const [space] = frame.after.spaces;
  return {
    frame,
    grids: [{ side: "before", space, heading: "", needed: space.cells }],
    pieces: [
      ...pieces.filter(({ look }) => look !== "gap"),
      ...filled.map((at) => ({ ...fresh, at })),
    ],
    cursors: [{ name: "sweep", side: "before", at: cursor }],
  };
}

/**
 * A long run takes several scenes, in which the program fills it from its start.
 * @param {Frame} frame
 * @returns {Scene[]}
 */
function sweepScenes(frame) {
  const runs = lazilySweptRuns(frame);
  const part = Math.max(Math.ceil(sum(runs.map(([, cells]) => cells)) / SWEEP_PARTS), 2);
  const start = "The pause is over. The sweep moves on only when the program allocates.";
  const stops = [{ cursor: 0, caption: start }];
  for (const [first, cells] of runs) {
    for (let at = first; at < first + cells; at += part) {
      const { cursor: last } = stops[stops.length - 1];
      const cursor = Math.min(at + part, first + cells);
      const marked = sum(frame.after.used.slice(last, at));
      const passed = [
        marked > 0 && counted(marked, "marked cell"),
        at - last > marked && `${counted(at - last - marked, "free cell")} that it does not use`,
      ];
      const caption = joined([
        at > last && `The sweep passes ${joined(passed, " and ")}.`,
        `The program fills ${counted(cursor - at, "unmarked cell")}.`,
      ]);
      stops.push({ cursor, caption });
    }
  }
  return (runs.length > 0 ? stops : []).map(({ cursor, caption }) => ({
    title: "Recorded: the lazy sweep",
    isBetween: true,
    caption,
    stage: () => sweepStage(frame, runs, cursor),
  }));
}

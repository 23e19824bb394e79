// The scenes in which the program runs: between the pauses of a cycle, and during a lazy sweep.
// These were recorded as they happened.

/** @type {Record<string, Look | undefined>} */
const COLOURS = { w: "white", g: "grey", b: "black" };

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
  const stage = () =>
    heapOn(frame, "before", (one) => (one.colours[now] === "-" ? undefined : changes(one)));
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
  const holes = runs.map(([start], i) => ({ start, end: Math.min(ends[i], after.used.length) }));
  const isSwept = isLazy && fillsHoles && isOneSpace && showsMarks;
  return isSwept ? holes.filter(({ start, end }) => start < end) : [];
}

/**
 * The new cells are left blank, since the program may have changed them before the next record.
 * @param {Frame} frame
 * @param {{start: number, end: number}[]} filled
 */
function sweepStage(frame, filled) {
  const at = filled.at(-1)?.end ?? 0;
  const stage = heapOn(frame, "before", ({ from, to, live }) => {
    if (to >= 0) {
      return { look: "black", marks: live ? [] : ["dead"], roots: [] };
    }
    return from >= at ? { look: "white", pointers: [] } : undefined;
  });
  const blank = pieceOf(frame, new HeapObject(), "before");
  const fresh = filled.flatMap(({ start, end }) => range(start, end - start));
  stage.pieces = stage.pieces.filter(({ look }) => look !== "gap");
  fresh.forEach((cell) => stage.pieces.push({ ...blank, at: cell, look: "new" }));
  return { ...stage, cursors: [{ name: "sweep", side: blank.side, at }] };
}

/** @param {Frame} frame A scene before the sweep, and then one for each hole that it finds. */
function sweepScenes(frame) {
  const runs = lazilySweptRuns(frame);
  const captions = runs.map(({ start, end }, i) => {
    const last = runs[i - 1]?.end ?? 0;
    const marked = sum(frame.after.used.slice(last, start));
    const passed = [
      marked > 0 && counted(marked, "marked cell"),
      start - last > marked &&
        `${counted(start - last - marked, "free cell")} that it does not use`,
    ];
    const passing = start > last && `The sweep passes ${joined(passed, " and ")}.`;
    return joined([passing, `The program fills ${counted(end - start, "unmarked cell")}.`]);
  });
  const opening = "The pause is over. The sweep moves on only when the program allocates.";
  return (runs.length > 0 ? [opening, ...captions] : []).map((caption, i) => {
    const stage = () => sweepStage(frame, runs.slice(0, i));
    return { title: "Recorded: the lazy sweep", isBetween: true, caption, stage };
  });
}

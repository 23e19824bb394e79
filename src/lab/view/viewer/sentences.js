// What the page says of a collection and of a cell. Each sentence rests on the record alone, never
// on a collector's name, and is left out when the record does not support it.

const LAST_USE = "Without --debug, a local variable is a root only until its last use.";
const figure = new Intl.NumberFormat("en").format;

/** @param {number} number */
function counted(number, noun = "cell") {
  return `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/** @param {(string | false | undefined)[]} parts Those that are not text are left out. */
function joined(parts, between = " ") {
  return parts.filter((part) => part).join(between);
}

/** @param {string} text */
function cut(text, length = 26) {
  const characters = [...text];
  return characters.length > length ? `${characters.slice(0, length - 1).join("")}…` : text;
}

/**
 * @param {Run} run
 * @param {Frame} frame
 */
function tellMoment(run, frame) {
  const when = `after ${counted(frame.allocated)} allocated`;
  if (frame.finding) {
    return frame.finding.moment ? `Failed ${frame.finding.moment}, ${when}` : "Failed";
  }
  const kind = frame.kind === "minor" ? "Minor collection" : "Major collection";
  const name = frame.has("generations") ? kind : "Collection";
  return `${name} ${figure(frame.collection)} of ${figure(run.collections)}, ${when}`;
}

/** @param {Frame} frame */
function tellWork({ live, ambiguous, occupied, kept, moved, ordered, after: { holes } }) {
  const cells = occupied >= live ? `${figure(live)} of ${counted(occupied)}` : counted(live);
  const doubt = ambiguous > 0 ? `, ${figure(ambiguous)} only through an ambiguous word` : "";
  const frees = occupied >= kept ? `frees ${counted(occupied - kept)} and ` : "";
  const none = kept === live ? "nothing" : "no live cell";
  const order = ordered ? "in their old order" : "in a new order";
  const moves = moved > 0 ? `${counted(moved, "live cell")}, ${order}` : none;
  const leaves = holes > 0 ? `, which leaves ${counted(holes, "hole")}` : "";
  return `The roots reach ${cells}${doubt}. The collector ${frees}moves ${moves}${leaves}.`;
}

/** @param {Frame} frame Its generations, its counts or its pauses. */
function tellMethod(frame) {
  const { promoted, remembered, pauses, freed_by_counts: byCounts } = frame;
  const byTrial = `frees ${figure(frame.freed_by_trial_deletion)}`;
  const trial = frame.kind === "minor" ? "does not run" : byTrial;
  const since = frame.allocated - frame.moments[0]?.allocated;
  const between = since >= 0 ? `, and the program allocates ${counted(since)} between them` : "";
  return joined([
    promoted > 0 && `It promotes ${counted(promoted, "live cell")}.`,
    remembered > 0 && `The barrier had remembered ${counted(remembered, "old object")}.`,
    byCounts >= 0 && `Counting frees ${figure(byCounts)}, and trial deletion ${trial}.`,
    (pauses > 1 || frame.has("colours")) &&
      `The cycle takes ${counted(pauses, "pause")}${between}.`,
  ]);
}

/** @param {Frame} frame */
function holdsOnlyByAmbiguity(frame) {
  const hasOtherReason = frame.kind === "minor" || frame.has("floats") || frame.has("counts");
  return frame.has("conservative") && !hasOtherReason;
}

/**
 * The reason is given only if the record shows it, or if the collector can have just one.
 * @param {Frame} frame
 */
function tellHeld(frame) {
  const { held_new: born, held_reachable: reachable, garbage_moved: moved, kind } = frame;
  const floats = [
    reachable > 0 && `${figure(reachable)} died after the cycle began`,
    born > 0 && `${figure(born)} ${born === 1 ? "was" : "were"} allocated during the cycle`,
  ];
  const why =
    joined(floats, " and ") ||
    (kind === "minor" && frame.has("counts") && "counting cannot free a cycle, or what it holds") ||
    (kind === "minor" && "a minor collection takes every old object to be alive") ||
    (holdsOnlyByAmbiguity(frame) && "an ambiguous word, in a stack or a register, leads there");
  const held = frame.kept - frame.live;
  return joined([
    held > 0 && `${joined([`It keeps ${counted(held, "dead cell")}`, why], ": ")}.`,
    moved > 0 &&
      `It even moves ${figure(moved)} of them, since dead objects that it keeps point there.`,
  ]);
}

/** @param {Frame} frame The result has a text for each heading. */
function tellFinding({ finding = {}, pointer, objects }) {
  const { path, found, place, mistake, printed } = finding;
  const target = objects[pointer.object];
  return {
    Path: joined([path || pointer.path, target && `which led to ${target.value}`], ", "),
    Found: found,
    Where: place,
    "Last printed": printed,
    "Likely mistake": mistake,
  };
}

/**
 * @param {Run} run
 * @param {Frame | undefined} frame
 */
function tellCaveats(run, frame) {
  const shown = run.frames.filter(({ finding }) => !finding).length;
  const isIdle = run.frames.length === 0 && run.collections === 0 && !run.failure;
  return joined([
    isIdle && "No collection was recorded. Try a smaller heap, or a longer program.",
    run.failure && !frame?.finding && `The run ${run.failure.replace(/\.$/, "")}.`,
    frame?.note,
    frame && frame.block > 1 && `Each square is a block of ${counted(frame.block)}.`,
    shown < run.collections &&
      `The page has ${shown} of ${counted(run.collections, "collection")}.`,
  ]);
}

/**
 * A heading and a text for each line.
 * @param {Frame} frame
 * @param {Choice} choice
 */
function tellSelection(frame, { side, at, object }) {
  const start = { side, at: at - (at % frame.block) };
  const { live, other, free } = frame.blockContents(start);
  const census = `${figure(live)} live, ${figure(other)} other used and ${figure(free)} free cells`;
  const block = { Block: frame.block > 1 && `${frame.address(start)}: ${census}` };
  if (!object) {
    return frame.block > 1 ? block : { Cell: `${frame.address(start)} holds no known object` };
  }
  const [from, to] = frame.sides.map((end) => frame.address(object.place(end)));
  const fate = object.moved ? `moved from ${from} to ${to}` : `stayed at ${to}`;
  const facts = [
    object.live && `${frame.kinds[object.kind]} of ${counted(object.cells)}`,
    object.young && "young",
    object.remembered && "remembered",
    object.count >= 0 && `count ${object.count}`,
    object.count_after >= 0 && object.count_after !== object.count && `then ${object.count_after}`,
    object.to >= 0 ? fate : `was at ${from}`,
    object.promoted && "promoted",
  ];
  return {
    ...block,
    [frame.block > 1 ? "One object" : "Value"]: object.value,
    [object.ambiguous ? "Kept only by an ambiguous word" : "Kept alive by"]:
      object.roots.join(", ") || object.path,
    Garbage: !object.live && `no path leads here from any root. ${LAST_USE}`,
    Object: joined(facts, "; "),
  };
}

// What the page says of a collection and of a cell. Each sentence rests on the record alone, never on
// a collector's name, and is left out when the record does not support it.
"use strict";

const NUMBERS = new Intl.NumberFormat("en");
const LONGEST_NAME = 26;

/** @param {number} number */
function figure(number) {
  return NUMBERS.format(number);
}

/**
 * @param {number} number
 * @param {string} noun
 */
function counted(number, noun = "cell") {
  return `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/**
 * Leaves out the parts that are not text.
 * @param {(string | number | false | undefined)[]} parts
 */
function joined(parts, between = " ") {
  return parts.filter((part) => part).join(between);
}

/**
 * @param {string} text
 * @param {number} length
 */
function cut(text, length) {
  const characters = [...text];
  return characters.length > length ? `${characters.slice(0, length - 1).join("")}…` : text;
}

/** @param {HeapObject} object */
function nameOf(object) {
  return cut(object.value, LONGEST_NAME);
}

/**
 * @param {HeapMap} map
 * @param {number} position
 */
function nameAddress(map, position) {
  const space = spaceAt(map, position);
  return `${space.name} + ${figure(position - space.start)}`;
}

/**
 * @param {Run} run
 * @param {Frame} frame
 */
function tellMoment(run, frame) {
  const when = `after ${counted(frame.allocated)} allocated`;
  if (frame.finding) {
    return `Failed ${frame.finding.moment}, ${when}`;
  }
  const hasMinors =
    frame.traits.includes("generations") || run.frames.some(({ kind }) => kind === "minor");
  const kind = frame.kind === "minor" ? "Minor collection" : "Major collection";
  const name = hasMinors && !frame.traits.includes("counts") ? kind : "Collection";
  return `${name} ${figure(frame.collection)} of ${figure(run.collections)}, ${when}`;
}

/** @param {Frame} frame */
function tellCensus({ before, ambiguous }) {
  const live = `Live: ${figure(liveCells(before))} of ${counted(sum(before.used), "used cell")}`;
  return ambiguous > 0
    ? `${live}, ${figure(ambiguous)} only through an ambiguous word.`
    : `${live}.`;
}

/** @param {Frame} frame */
function tellMovement({ moved, ordered, after: { holes } }) {
  const order = ordered ? "keeping their order" : "in a new order";
  const movement = moved > 0 ? `${counted(moved)} moved, ${order}` : "Nothing moved";
  return holes > 0 ? `${movement}, leaving ${counted(holes, "hole")}.` : `${movement}.`;
}

/** @param {Frame} frame */
function tellGenerations({ traits, promoted, remembered }) {
  const barrier =
    remembered > 0 && `The barrier had remembered ${counted(remembered, "old object")}.`;
  return (
    traits.includes("generations") &&
    joined([`Promoted: ${counted(promoted, "live cell")}.`, barrier])
  );
}

/** @param {Frame} frame */
function tellCycle({ traits, pauses, moments, allocated }) {
  if (pauses === 1) {
    return traits.includes("colours") && "The whole cycle took one pause.";
  }
  const meanwhile =
    moments[0] &&
    `, and the program allocated ${counted(allocated - moments[0].allocated)} between them`;
  return `The cycle took ${counted(pauses, "pause")}${meanwhile ?? ""}.`;
}

/** @param {Frame} frame */
function tellCounting({ freed_by_counts: byCounts, freed_by_trial_deletion: byTrial, kind }) {
  const trial =
    kind === "minor" ? "trial deletion did not run" : `trial deletion ${counted(byTrial ?? 0)}`;
  return byCounts !== undefined && `Counting freed ${counted(byCounts)}; ${trial}.`;
}

/** @param {Frame} frame */
function holdsOnlyByAmbiguity({ traits, kind }) {
  const hasOtherReason = kind === "minor" || traits.includes("floats") || traits.includes("counts");
  return traits.includes("conservative") && !hasOtherReason;
}

/**
 * Why a collector that could have kept garbage for only one reason did keep it.
 * @param {Frame} frame
 */
function reasonForHolding(frame) {
  const { traits, kind } = frame;
  if (traits.includes("counts")) {
    return kind === "minor" && "counting cannot free a cycle, nor what it points at";
  }
  if (kind === "minor") {
    return "a minor collection takes every old object to be alive";
  }
  return (
    holdsOnlyByAmbiguity(frame) &&
    "only an ambiguous word, in a stack or a register, can lead there"
  );
}

/** @param {Frame} frame */
function tellHeld(frame) {
  const { held_new: born, held_reachable: reachable } = frame;
  const held = frame.kept - liveCells(frame.before);
  const floats = [
    reachable > 0 && `${figure(reachable)} died only after the cycle began`,
    born > 0 && `${figure(born)} ${born === 1 ? "was" : "were"} allocated during the cycle`,
  ];
  const why = joined(floats, " and ") || reasonForHolding(frame);
  const what = reachable + born > 0 ? "Floating garbage" : "Garbage still held";
  return held > 0 && `${joined([`${what}: ${counted(held)}`, why], "; ")}.`;
}

/** @param {Frame} frame */
function tellStory(frame) {
  const tellers = [tellCensus, tellCounting, tellMovement, tellGenerations, tellCycle, tellHeld];
  return joined(tellers.map((tell) => tell(frame)));
}

/**
 * @param {Frame} frame
 * @param {Finding} finding
 * @returns {string[][]} A heading and a text for each line.
 */
function tellFinding({ pointer, objects }, { found, mistake }) {
  const target = pointer && objects[pointer.object];
  const path = joined([pointer?.path, target && `which led to ${target.value}`], ", ");
  const lines = [
    ["Path", path],
    ["Found", found],
    ["Likely mistake", mistake],
  ];
  return lines.filter(([, text]) => text);
}

/**
 * @param {Run} run
 * @param {Frame | undefined} frame
 */
function tellCaveats(run, frame) {
  const shown = run.frames.filter(({ after }) => after).length;
  const isIdle = run.frames.length === 0 && run.collections === 0 && !run.failure;
  return joined([
    isIdle && "No collection was recorded. Try a smaller --heap, or a longer program.",
    run.failure && !frame?.finding && `The run ${run.failure}.`,
    frame &&
      frame.block > 1 &&
      `Large heap: each square is a block of ${counted(frame.block)}, coloured by kind, and ${counted(frame.objects.length, "object")} can be selected.`,
    shown < run.collections &&
      `Long run: ${shown} of ${counted(run.collections, "collection")} were sampled.`,
  ]);
}

/**
 * @param {Frame} frame
 * @param {HeapObject} object
 */
function tellFate(frame, object) {
  if (!frame.after) {
    return `was at ${nameAddress(frame.before, object.from ?? 0)}`;
  }
  const from = object.from !== undefined && nameAddress(frame.before, object.from);
  const to = object.to !== undefined && nameAddress(frame.after, object.to);
  if (object.live) {
    const journey = object.moved ? `moved from ${from} to ${to}` : `stayed at ${to}`;
    return object.promoted ? `${journey}, and was promoted` : journey;
  }
  if (to) {
    return `still held at ${to}`;
  }
  return joined([`was at ${from}`, object.freedBy && `freed by ${object.freedBy}`], ", ");
}

/**
 * @param {Frame} frame
 * @param {HeapObject} object
 */
function tellObject(frame, object) {
  const { young, remembered, count, count_after: countAfter } = object;
  const facts = [
    isLive(object) && `${frame.kinds[object.kind]} of ${counted(object.cells)}`,
    young && "young",
    remembered && "remembered",
    count !== undefined &&
      joined([`count ${count}`, (countAfter ?? count) !== count && `then ${countAfter}`], ", "),
    tellFate(frame, object),
  ];
  const keeper = object.ambiguous ? "Kept only by an ambiguous word" : "Kept alive by";
  return [
    [frame.block > 1 ? "One object" : "Value", object.value],
    isLive(object) ? [keeper, object.path] : ["Garbage", "no path leads here from any root"],
    ["Object", joined(facts, "; ")],
  ];
}

/**
 * @param {Frame} frame
 * @param {Choice} selection
 * @returns {string[][]} A heading and a text for each line.
 */
function tellSelection(frame, { side, at, object }) {
  const lines = object ? tellObject(frame, object) : [];
  if (frame.block > 1) {
    const block = Math.floor(at / frame.block);
    const { live, garbage, free } = blockContents(frame, side, block);
    const census = `${figure(live)} live, ${figure(garbage)} garbage and ${figure(free)} free cells`;
    return [["Block", `${nameAddress(frame[side], block * frame.block)}: ${census}`], ...lines];
  }
  const address = nameAddress(frame[side], at);
  if (object && !object.value) {
    const last = object.former && `The last object here was ${object.former.value}.`;
    return [["Cell", joined([`${address} is neither live nor shown as free.`, last])]];
  }
  return object ? lines : [["Cell", `${address} holds no object of this collection`]];
}

// The legend is made from what is on the stages, so it explains all of that and nothing else.
"use strict";

/** @type {Record<Exclude<Look, "live"> | Mark, string>} */
const MEANINGS = {
  garbage: "garbage",
  unknown: "neither live nor free",
  white: "white: unmarked",
  grey: "grey: to be scanned",
  black: "black: marked",
  forwarded: "forwarding pointer",
  new: "newly allocated",
  rooted: "a root points here",
  young: "young",
  remembered: "remembered",
  promoted: "promoted",
  ambiguous: "kept only by an ambiguous word",
  dead: "unreachable",
  trial: "freed by trial deletion",
};

/**
 * @param {string} text
 * @param {Partial<Parameters<typeof drawObject>[2]>} piece
 */
function legendEntry(text, piece) {
  const sample = drawObject({ x: 0, y: 0 }, 18, { look: "live", marks: [], ...piece });
  return element("li", svg("svg", { width: 18, height: 18 }, sample), text);
}

/** @param {Palette} roots */
function rootEntries(roots) {
  const others = counted(roots.names.length - HUES.length, "other root");
  return roots.names.slice(0, HUES.length + 1).map((name) => {
    const badge = roots.letter(name);
    const text = `kept by ${badge ? cut(name, LONGEST_NAME) : others}`;
    return legendEntry(text, { fill: roots.colour(name, 0.5), badge });
  });
}

/**
 * @param {Pane[]} panes
 * @param {Options} options
 */
function legendOf(panes, { kinds, roots }) {
  const pieces = panes.flatMap(({ stage, frame }) =>
    frame?.block === 1 ? (stage?.pieces ?? []) : [],
  );
  const large = panes.flatMap(({ frame }) => (frame && frame.block > 1 ? frame : []));
  const byKind = panes.flatMap(({ frame, stage }) =>
    frame && (frame.block > 1 || (!roots && stage?.pieces.some(({ look }) => look === "live")))
      ? frame.kinds
      : [],
  );
  /** @type {Set<string>} */
  const shown = new Set([
    ...pieces.flatMap(({ look, marks }) => [look, ...marks]),
    ...large.map(() => "garbage"),
  ]);
  const entries = Object.entries(MEANINGS)
    .filter(([name]) => shown.has(name))
    .map(([name, text]) => {
      const isLook = pieces.some(({ look }) => look === name) || name === "garbage";
      const badge = BADGES[/** @type {Mark} */ (name)];
      return legendEntry(text, isLook ? { look: name } : { look: "white", marks: [name], badge });
    });
  const hasCounts = pieces.some(({ count }) => count !== undefined);
  return [
    ...[...new Set(byKind)].map((kind) =>
      legendEntry(`live ${kind}`, { fill: kinds.colour(kind, 0.5) }),
    ),
    ...(roots && shown.has("live") ? rootEntries(roots) : []),
    ...entries,
    ...(hasCounts ? [legendEntry("reference count", { look: "white", badge: "1" })] : []),
    legendEntry("free", { look: "free" }),
    ...(!roots && panes.some(({ stage }) => stage?.hasBand) && shown.has("live")
      ? [element("li", "darker: higher old address")]
      : []),
  ];
}

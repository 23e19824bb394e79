// The replay of a copying collection. replays.js says what a replay is.
"use strict";

/**
 * @param {HeapObject} holder
 * @param {Link} link
 */
function nameField(holder, link) {
  return `the ${link.field} of ${nameOf(holder)}`;
}

/** Cheney's scan. In a minor collection only young objects are copied. */
class Copying {
  /** @type {Scene[]} */
  scenes = [];
  /** @type {Map<HeapObject, number>} */
  copied = new Map();
  /** @type {Map<object, number>} The roots and links that have been brought up to date. */
  updated = new Map();
  isFaithful = true;

  /** @param {Frame} frame */
  constructor(frame) {
    this.frame = frame;
    const condemned = frame.objects.filter(({ young }) => young || frame.kind === "major");
    /** @type {Set<HeapObject>} */
    this.condemned = new Set(condemned);
    this.scan = this.top = Math.min(...condemned.map(({ to }) => to));
    this.spaces = {
      before: new Set(condemned.map(({ from }) => spaceAt(frame.before, from))),
      after: new Set(objectsOn(frame, "after").map(({ to }) => spaceAt(frame.after, to ?? 0))),
    };
  }

  replay() {
    this.add("Nothing is copied yet, so scan and top stand together.");
    this.frame.roots.forEach((root, index) => {
      this.forward(`Root ${root.name}`, root, this.frame.objects[root.object]);
      this.scenes[this.scenes.length - 1].root = index;
    });
    for (const holder of this.rememberedInOrder()) {
      for (const link of holder.links) {
        this.forward(`Remembered: ${nameField(holder, link)}`, link, link.target, holder);
      }
    }
    for (const copy of this.copied.keys()) {
      this.scanCopy(copy);
    }
    const cells = counted(cellsIn([...this.copied.keys()]));
    this.add(`Scan has met top, with ${cells} copied. What was not copied is never looked at.`);
    const isWhole = this.copied.size === this.condemned.size && this.copied.size > 0;
    const othersStay = this.frame.objects.every(
      (object) => this.condemned.has(object) || !object.moved,
    );
    const copiesNoGarbage = !this.frame.garbage.some(({ to }) => to === this.top);
    return this.isFaithful && isWhole && othersStay && copiesNoGarbage ? this.scenes : [];
  }

  /** The textbook takes them in any order, so we take the one that the addresses suggest. */
  rememberedInOrder() {
    /** @param {HeapObject} holder */
    const lastCopy = ({ links }) =>
      Math.max(-1, ...links.map(({ target }) => (target.moved ? (target.to ?? 0) : -1)));
    const holders = this.frame.objects.filter(
      (object) => object.remembered && !this.condemned.has(object),
    );
    return holders.toSorted((a, b) => lastCopy(a) - lastCopy(b));
  }

  /** @param {HeapObject} copy */
  scanCopy(copy) {
    for (const link of copy.links) {
      this.forward(`Scanning: ${nameField(copy, link)}`, link, link.target, copy);
    }
    if (copy.links.length === 0) {
      this.add(`Scanning: ${nameOf(copy)} holds no pointer.`, { focus: [placeOf(copy, "after")] });
    }
    this.scan += copy.cells;
  }

  /**
   * @param {string} subject
   * @param {object} slot
   * @param {HeapObject} target
   * @param {HeapObject} [holder]
   */
  forward(subject, slot, target, holder) {
    const [from, to] = [placeOf(target, "before"), placeOf(target, "after")];
    const found = `${subject} points at ${nameOf(target)}`;
    const holders = holder ? [placeOf(holder, "after")] : [];
    this.updated.set(slot, this.scenes.length);
    if (!this.condemned.has(target)) {
      this.add(`${found}, which is old: leave it.`, { focus: [...holders, to] }, slot);
    } else if (this.copied.has(target)) {
      const caption = `${found}: already copied, so follow its forwarding pointer.`;
      this.add(caption, { focus: [...holders, from, to] }, slot);
    } else {
      this.isFaithful &&= target.moved === true && target.to === this.top;
      this.copied.set(target, this.scenes.length);
      this.top += target.cells;
      const caption = `${found}: copy it to top, and leave a forwarding pointer behind.`;
      this.add(caption, { focus: [...holders, from, to], flight: { from, to } }, slot);
    }
  }

  /**
   * @param {string} caption
   * @param {Partial<Stage>} extras
   * @param {object} [slot]
   */
  add(caption, extras = {}, slot) {
    const now = this.scenes.length;
    /** @type {Stage["cursors"]} */
    const cursors = [
      { name: "scan", side: "after", at: this.scan },
      { name: "top", side: "after", at: this.top },
    ];
    const stage = () => ({ ...this.stage(now, slot), cursors, ...extras });
    this.scenes.push({ title: "Replay of the textbook's Cheney scan", caption, stage });
  }

  /**
   * @param {HeapObject} object
   * @param {Side} side
   * @param {number} now
   */
  piece(object, side, now) {
    const piece = pieceOf(this.frame, object, side);
    const isRooted = this.frame.roots.some(
      (root) =>
        this.frame.objects[root.object] === object && this.sideOf(root, object, now) === side,
    );
    piece.marks = piece.marks.filter((mark) => mark !== "rooted" || isRooted);
    if (side === "after" && object.remembered) {
      piece.marks.push("remembered");
    }
    if (side === "before" && hasHappened(this.copied, object, now)) {
      const to = object.to ?? 0;
      piece.look = "forwarded";
      piece.label = `→${to - spaceAt(this.frame.after, to).start}`;
    }
    return piece;
  }

  /**
   * The side on which a root or a link finds its target.
   * @param {object} slot
   * @param {HeapObject} target
   * @param {number} now
   * @returns {Side}
   */
  sideOf(slot, target, now) {
    return this.condemned.has(target) && !hasHappened(this.updated, slot, now) ? "before" : "after";
  }

  /**
   * @param {number} now
   * @param {object} [active]
   * @returns {Stage}
   */
  stage(now, active) {
    const { frame } = this;
    /** @param {HeapObject} object */
    const isWaiting = (object) =>
      this.condemned.has(object) && !hasHappened(this.copied, object, now);
    const arrived = objectsOn(frame, "after").filter((object) => !isWaiting(object));
    /** @type {Arrow[]} */
    const arrows = [];
    for (const object of frame.objects) {
      const from = placeOf(object, isWaiting(object) ? "before" : "after");
      for (const link of object.links) {
        const to = placeOf(link.target, this.sideOf(link, link.target, now));
        arrows.push({ from, to, kind: link === active ? "active" : "pointer" });
      }
      if (hasHappened(this.copied, object, now)) {
        arrows.push({ from: placeOf(object, "before"), to: from, kind: "forwarding" });
      }
    }
    return {
      grids: sidesOf(frame).flatMap((side) =>
        gridsOf(frame, side).filter(({ space }) => this.spaces[side].has(space)),
      ),
      pieces: [
        ...objectsOn(frame, "before").map((object) => this.piece(object, "before", now)),
        ...arrived.map((object) => this.piece(object, "after", now)),
      ],
      arrows,
    };
  }
}

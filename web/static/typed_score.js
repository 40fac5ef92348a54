// A score typed key by key, such as 10 or 1.5. No part of one is ever taken for a grade by itself.

const TIME_FOR_A_POINT = 600; // ms

export class TypedScore {
  typed = "";

  /** `numbers` are the scale's, as shown. `give(level, wasEarly)` takes a score, and `say` a hint. */
  constructor(numbers, { give, say, isEarly }) {
    Object.assign(this, { numbers, give, say, isEarly });
    // A point that comes too late belongs to the last score, and so do the digits after it.
    this.fractions = numbers.map((number) => number.replace(/^-?\d+/, ""));
  }

  add(key) {
    if (!this.typed) this.wasEarly = this.isEarly();
    clearTimeout(this.timer);
    this.timer = null;
    const typed = (this.typed += key === "," ? "." : key);
    const goesOn = (number) => number.startsWith(typed) && number !== typed;
    const [longer, isScore] = [this.numbers.filter(goesOn), this.numbers.includes(typed)];
    if (!longer.length && !this.fractions.some(goesOn)) return this.finish();
    if (isScore && longer.every((number) => number.startsWith(`${typed}.`))) {
      this.timer = setTimeout(() => this.finish(), TIME_FOR_A_POINT);
      this.say(`${typed}…`);
    } else this.say(`${typed}… Type on${isScore ? `, or press Enter for ${typed}` : ""}.`);
  }

  finish() {
    const { typed } = this;
    this.clear();
    if (this.numbers.includes(typed)) this.give(this.numbers.indexOf(typed), this.wasEarly);
    else if (typed.startsWith(".")) this.say(`“${typed}” came by itself, so it did not count. Check your last grade.`);
    else this.say(`The scale has no ${typed}, so that did not count.`);
  }

  /** When the person turns to something else, a score counts only if it was about to. */
  interrupt() {
    if (this.timer) this.finish();
    else this.clear();
  }

  clear() {
    clearTimeout(this.timer);
    Object.assign(this, { typed: "", timer: null });
    this.say("");
  }
}

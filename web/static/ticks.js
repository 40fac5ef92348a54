// A question's key points, in the place of its scale. Each has a key, and Enter confirms.

import { element } from "./element.js";
import { keyOf, onKeys } from "./keys.js";
import { LETTERS, SUM, shown, Widget } from "./widget.js";

const KEYS = `1234567890${LETTERS}`;
const TIME_TO_READ = 700; // ms: longer than a double press, and than a held key's first repeat
const SURE = 0.8; // the chance below which one of the model's ticks is pointed out
const IN_VIEW = 0.8; // the share of a key point that must show in a list that scrolls

const name = (number) => shown(String(Number(number.toFixed(9))));
const kbd = (key) => element("kbd", { ariaHidden: "true" }, key);

export class KeyPoints extends Widget {
  /** `rubric` is what `choices` in grades.py gives. */
  constructor(holder, rubric, choose) {
    super(holder, choose);
    Object.assign(this, { rubric, usualTime: this.timeToSee });
    this.rows = rubric.points.map((point, at) => this.#row(point, KEYS[at]));
    this.lead = element("p", { className: "small" });
    this.total = element("output");
    this.list = element("div", { className: "key-points" }, ...this.rows.map((row) => row.label));
    this.outOfView = element("p", { className: "out-of-view small", ariaHidden: "true" });
    this.watcher = new IntersectionObserver((entries) => this.#scrolled(entries), { root: this.list, threshold: IN_VIEW });
    holder.classList.add("ticks");
    holder.replaceChildren(this.lead, this.list, this.outOfView, this.#form(), this.hint);
    this.mark();
    onKeys((key, event) => holder.checkVisibility() && this.#commandFor(key, event));
    // A held Enter would go on to press whatever has the focus next.
    addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && !event.target.matches("textarea") && event.preventDefault());
  }

  clear() {
    this.hint.textContent = "";
  }

  /**
   * Sets the `ticks` of a person, whose score is `given`, or of the model, or else those that the
   * model's `chances` suggest. With `asksRest`, only the key points that `ticks` lacks can be changed.
   * An `undone` grade is set again as it was given.
   */
  mark({ given = null, ticks = null, chances = null, asksRest = false, undone = null } = {}) {
    const proposed = new Map(given === null && !undone ? (ticks?.judged.map((n) => [n, Number(ticks.made.includes(n))]) ?? chances) : []);
    this.watcher.disconnect(); // the list has its whole room again, and is measured anew
    for (const row of this.rows) {
      row.isOutOfView = false;
      this.watcher.observe(row.label);
      row.chance = proposed.get(row.number);
      row.isNew = Boolean(ticks) && !ticks.judged.includes(row.number);
      row.box.disabled = asksRest && Boolean(ticks) && !row.isNew;
      row.box.checked = (undone?.ticks ?? ticks?.made)?.includes(row.number) ?? row.chance > 0.5;
    }
    const open = this.rows.filter((row) => !row.box.disabled);
    this.only = open.length === 1 && this.rows.length > 1 ? open[0] : null;
    if (this.only) this.only.box.checked = false; // Enter says no, also after an undo
    this.field.value = (undone ? undone.score : ticks?.is_overridden && given) || "";
    this.field.setCustomValidity("");
    this.lead.className = proposed.size ? "small suggestion" : "small";
    if (proposed.size) this.lead.textContent = "These ticks are the model's until you confirm them.";
    else if (this.only) this.lead.textContent = `Press ${this.only.key.toUpperCase()} if it has the new key point, or Enter if not.`;
    else if (open.length < this.rows.length) this.lead.textContent = "Tick the new key points that it has. Its other ticks stay.";
    else this.lead.textContent = given !== null && !ticks ? `Its grade of ${shown(given)} has no ticks. Yours will replace it.` : "";
    this.#update();
    this.timeToSee = proposed.size ? TIME_TO_READ : this.usualTime;
    this.wait();
    this.#scrollToFirstOpen();
  }

  /** As `mark` takes them. */
  get ticks() {
    const { score, ticks } = this.grade;
    return { made: ticks, judged: this.rows.map((row) => row.number), is_overridden: score !== null };
  }

  /** As it is sent. A score beside the ticks overrides their sum. */
  get grade() {
    const made = this.rows.filter((row) => row.box.checked);
    const sumOf = (sign) => made.reduce((sum, { points }) => sum + Math.max(sign * points, 0), 0);
    const { full, only_deducts, stamp } = this.rubric;
    const sum = Math.max((only_deducts ? full : Math.min(sumOf(1), full)) - sumOf(-1), 0);
    const score = this.field.value.trim().replace(",", ".") || null;
    return { score, ticks: made.map((row) => row.number), rubric: stamp, [SUM]: name(sum) };
  }

  #confirm() {
    const { grade, field } = this;
    const fits = grade.score === null || (/^\d*\.?\d+$/.test(grade.score) && grade.score <= this.rubric.full + 0.005);
    field.setCustomValidity(fits ? "" : `Type a score from 0 to ${name(this.rubric.full)}, or leave this empty.`);
    if (!field.reportValidity()) return;
    if (document.activeElement === field) field.blur();
    if (this.isEarly) this.wait(); // so that no run of presses gets through, however long
    this.give(grade);
  }

  #commandFor(key, event) {
    if (key === "Enter") return !event.target.closest("a, button, summary, form") && (() => this.#confirm());
    if (key === "=") return () => (this.field.focus(), this.field.select());
    const row = this.rows.find((each) => each.key === key);
    return row && (() => this.#press(row));
  }

  #press(row) {
    if (row.box.disabled) this.hint.textContent = "That tick stays as it is here. You can change it in All answers.";
    else if (row === this.only && this.isEarly) this.give(null);
    else {
      row.box.checked = row === this.only || !row.box.checked;
      row.box.focus();
      this.#changed(row);
      if (row === this.only) this.#confirm();
    }
  }

  #changed(row) {
    row.chance = undefined;
    this.clear();
    this.#update();
  }

  #scrollToFirstOpen() {
    this.list.scrollTo(0, this.rows.find((row) => !row.box.disabled)?.label.offsetTop ?? 0);
  }

  #scrolled(entries) {
    const hadWholeRoom = !this.outOfView.hasChildNodes();
    for (const { target, intersectionRatio } of entries) this.rows.find((row) => row.label === target).isOutOfView = intersectionRatio < IN_VIEW;
    this.#update();
    if (hadWholeRoom) this.#scrollToFirstOpen(); // the line under the list may have covered a new key point
  }

  #update() {
    for (const { box, label, note, chance, isNew } of this.rows) {
      const isUnsure = Math.max(chance, 1 - chance) < SURE;
      const isModels = chance !== undefined && box.checked;
      label.classList.toggle("suggested", isModels);
      note.className = isUnsure || isNew ? "badge warning" : "badge";
      note.textContent = isNew ? "new" : isUnsure ? "model unsure" : isModels ? "model" : "";
    }
    // Enter confirms the ticks that are out of view too, so they are named under the list.
    const unseen = this.rows.filter((row) => row.isOutOfView);
    const ticked = unseen.filter((row) => row.box.checked).map((row) => element("span", {}, kbd(row.key.toUpperCase()), " ", element("bdi", {}, row.text)));
    const more = `Scroll for ${unseen.length} more.${ticked.length ? " Ticked there:" : ""}`;
    this.outOfView.replaceChildren(...(unseen.length ? [more, ...ticked] : []));
    const { score, [SUM]: sum } = this.grade;
    this.total.replaceChildren(element(score === null ? "strong" : "s", {}, sum), ` of ${name(this.rubric.full)}`);
  }

  #row({ number, text, points }, key) {
    const [box, note] = [element("input", { type: "checkbox", ariaKeyShortcuts: key }), element("span")];
    const worth = element("span", { className: "muted" }, `${points < 0 ? "−" : "+"}${name(Math.abs(points))}`);
    const label = element("label", {}, kbd(key.toUpperCase()), box, element("span", {}, element("bdi", {}, text), " ", note), worth);
    const row = { number, text, points, key, box, note, label };
    box.onchange = () => this.#changed(row);
    return row;
  }

  #form() {
    const field = element("input", { type: "text", inputMode: "decimal", autocomplete: "off", ariaKeyShortcuts: "=" });
    field.oninput = () => (field.setCustomValidity(""), this.#update());
    field.onkeydown = (event) => {
      if (keyOf(event) !== "Escape") return;
      field.value = "";
      field.oninput();
      this.rows.find((row) => !row.box.disabled)?.box.focus();
    };
    const button = element("button", { className: "button primary small" }, "Confirm", kbd("Enter"));
    const form = element("form", { noValidate: true }, this.total, element("label", { className: "small" }, "Override", kbd("="), field), button);
    form.onsubmit = (event) => (event.preventDefault(), this.#confirm());
    this.field = field;
    return form;
  }
}

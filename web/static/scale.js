// A question's scale as buttons, each with one key. Its look is in scale.css.
//
//   const scale = new ScaleButtons(holder, names, async (name) => { await post(...); scale.pause(); });
//
// `names` come from changes.py's scale_names, and pages/saving.py has the routes that save.

import { element } from "./element.js";
import { onKeys } from "./keys.js";

const DIGITS = "0123456789";
const BENEATH = "pqwertyuio"; // the key beneath each digit
const LETTERS = "qwertyuiop"; // commands keep clear of these, and of a to f
const MOST_OVER_NINE = 4; // with more such scores, people would type them as numbers anyway
const TIME_TO_SEE = 300; // ms: a press sooner than this after a new answer was meant for the last

/** One for each name, or null where the scores are better typed. */
function keysFor(names) {
  const all = (pattern) => names.every((name) => pattern.test(name));
  if (all(/^[A-F]$/i)) return names.map((name) => name.toLowerCase());
  if (all(/^(\d(\.5)?|10)$/)) {
    const ten = names.includes("5.5") ? "a" : "t";
    return names.map((name) => (name === "10" ? ten : name.length > 1 ? BENEATH[name[0]] : name));
  }
  if (names.filter((name) => name > 9).length > MOST_OVER_NINE) return null;
  const isLabels = names.some((name) => Number.isNaN(Number(name)));
  const spare = [...(isLabels ? DIGITS : ""), ...LETTERS];
  const keys = names.map((name) => (!isLabels && /^\d$/.test(name) ? name : spare.shift()));
  return keys.includes(undefined) ? null : keys;
}

/** A third reads 0.33, and not 0.3333333333. */
export const shown = (name) => (/^-?\d+\.\d{5,}$/.test(name) ? Number(name).toFixed(2) : name);

export class ScaleButtons {
  /**
   * Fills `holder` with the scale's `names`, lowest first. A choice calls `choose(name)`, and no
   * other is taken until its promise settles. Keys work while `holder` is displayed.
   */
  constructor(holder, names, choose) {
    Object.assign(this, { holder, names, choose, keys: keysFor(names), buttons: [] });
    holder.classList.add("scale");
    holder.role = "group";
    holder.ariaLabel ??= "Grade";
    holder.dataset.ready = "";
    if (this.keys) this.#addButtons();
    else this.#addField();
    this.hint = element("p", { className: "small muted", role: "status" });
    holder.append(this.hint);
    onKeys((key) => (holder.checkVisibility() ? this.#commandFor(key) : null));
  }

  /** Call this when a new answer is shown, so that a double press cannot grade it unseen. */
  pause() {
    delete this.holder.dataset.ready;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => (this.holder.dataset.ready = ""), TIME_TO_SEE);
    this.hint.textContent = "";
    if (this.field) this.field.value = "";
  }

  /** Marks, by name, the grade that a person gave, and the one that the model suggests. */
  mark({ given = null, suggested = null } = {}) {
    this.buttons.forEach((button, level) => {
      button.ariaPressed = String(this.names[level] === given);
      button.classList.toggle("suggested", this.names[level] === suggested);
    });
    if (this.field && given !== null) this.field.value = given;
  }

  async pick(level) {
    const isEarly = this.isBusy || !("ready" in this.holder.dataset);
    this.hint.textContent = isEarly ? "That came too soon after the last grade, so it did not count." : "";
    if (isEarly) return;
    this.isBusy = true;
    try {
      await this.choose(this.names[level]);
    } finally {
      this.isBusy = false;
    }
  }

  #commandFor(key) {
    if (this.keys) return this.keys.includes(key) && (() => this.pick(this.keys.indexOf(key)));
    return /^[\d-]$/.test(key) && (() => this.#startTyping(key));
  }

  #addButtons() {
    this.buttons = this.names.map((name, level) => {
      const key = this.keys[level];
      const button = element("button", { type: "button", className: "button", dir: "auto" }, shown(name));
      button.ariaKeyShortcuts = key;
      if (key !== name.toLowerCase()) button.append(element("kbd", { className: "kbd", ariaHidden: "true" }, key));
      button.onclick = (event) => {
        if (event.detail) button.blur(); // or a later Enter would press it again
        this.pick(level);
      };
      button.addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault());
      return button;
    });
    this.holder.replaceChildren(...this.buttons);
  }

  // A scale with more scores than there are keys is typed.
  #addField() {
    const range = `${this.names[0]} to ${this.names.at(-1)}`;
    const field = element("input", { type: "text", inputMode: "decimal", autocomplete: "off" });
    const button = element("button", { className: "button primary" }, "Grade");
    const form = element("form", {}, element("label", {}, `Score, ${range}`, field), button);
    field.oninput = () => field.setCustomValidity("");
    field.addEventListener("keydown", (event) => event.key === "Escape" && field.blur());
    form.onsubmit = (event) => {
      event.preventDefault();
      const typed = field.value.trim();
      const number = typed ? Number(typed.replace(",", ".")) : NaN;
      const level = this.names.findIndex((name) => name === typed || Number(shown(name)) === number);
      field.setCustomValidity(level < 0 ? `Type a score of the scale, ${range}.` : "");
      if (!field.reportValidity()) return;
      document.activeElement.blur();
      this.pick(level);
    };
    this.field = field;
    this.holder.replaceChildren(form);
  }

  #startTyping(digit) {
    this.field.setCustomValidity("");
    this.field.value = digit;
    this.field.focus();
  }
}

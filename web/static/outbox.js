// Grades on their way to the disk, in order. One that fails stays in view until the person decides.

import { post } from "./api.js";
import { element } from "./element.js";
import { shown } from "./scale.js";

const QUOTED_CHARACTERS = 70;

/** “2 for ‘the answer’”, as nodes. */
export function described({ body, card }) {
  const letters = [...card.text.replace(/\s+/g, " ").trim()];
  const start = letters.slice(0, QUOTED_CHARACTERS).join("") + (letters.length > QUOTED_CHARACTERS ? "…" : "");
  const others = body.positions.length - 1;
  const score = element("strong", {}, element("bdi", {}, shown(body.score)));
  return [score, " for “", element("bdi", {}, start), others ? `” and ${others.toLocaleString("en")} more` : "”"];
}

export class Outbox {
  unsaved = new Set();
  settled = Promise.resolve(); // once nothing is on its way

  /** A step is {card, body}, and gets the server's reply as `saved`. */
  constructor(holder, { onSettled, onDropped }) {
    Object.assign(this, { holder, onSettled, onDropped });
  }

  get hasFailed() {
    return this.holder.hasChildNodes();
  }

  get positions() {
    return [...this.unsaved].flatMap((step) => step.body.positions);
  }

  send(step) {
    this.unsaved.add(step);
    step.notice?.remove();
    this.settled = this.settled.then(() => this.#save(step));
  }

  drop(step) {
    this.unsaved.delete(step);
    step.notice.remove();
  }

  /** Where a key was pressed that cannot count until the failure is dealt with. */
  insist() {
    this.holder.querySelector("button").focus();
  }

  async #save(step) {
    try {
      step.saved = await post("save", step.body);
    } catch (error) {
      const now = error.status === 409 && (await post("look-up", step.body).catch(() => null));
      return this.#complain(step, error, now);
    }
    this.unsaved.delete(step);
    this.onSettled(step);
  }

  #complain(step, error, now) {
    const theirs = now ? now.scores.filter((score) => score !== step.body.score) : [];
    const why = theirs.length ? `Another window gave ${theirs.map(shown).join(" and ")} in the meantime.` : error.message;
    const again = button(now ? "Save mine instead" : "Try again", () => {
      if (now) Object.assign(step.body, { seen: now.seen, was: null });
      this.send(step);
    });
    const discard = button("Discard mine", () => {
      this.drop(step);
      this.onDropped(step, Boolean(now && now.scores.length));
    });
    step.notice = element(
      "div",
      { className: "error" },
      element("p", {}, element("strong", {}, "Not saved: "), ...described(step), ". ", why),
      step.body.comment ? element("p", {}, "Your comment: ", element("bdi", {}, step.body.comment)) : "",
      element("div", { className: "row" }, again, discard),
    );
    this.holder.append(step.notice);
    this.onSettled(step);
  }
}

function button(label, onclick) {
  return element("button", { type: "button", className: "button small", onclick }, label);
}

// Grades on their way to the disk, in order. One that fails stays in view until the person decides.

import { post } from "./api.js";
import { notSaved } from "./conflict.js";
import { element } from "./element.js";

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
      return this.#complain(step, error);
    }
    this.unsaved.delete(step);
    this.onSettled(step);
  }

  #complain(step, error) {
    const discard = () => {
      this.drop(step);
      this.onDropped(step, Boolean(error.body?.theirs));
    };
    const notice = notSaved(error, step.body, step.card.text, { again: () => this.send(step), discard });
    step.notice = element("div", { className: "error" }, ...notice);
    this.holder.append(step.notice);
    this.onSettled(step);
  }
}

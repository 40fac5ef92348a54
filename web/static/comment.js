// The field of templates/comment.html. What is typed is kept as its answer's `draft`.

import { post } from "./api.js";
import { element } from "./element.js";

const COMPOSING = 229; // Safari ends a composition before the Enter that confirms it

export class Comment {
  field = document.getElementById("comment");
  offers = document.getElementById("offers");
  offered = [];

  /** `leave` is called when Enter or Escape ends the typing. */
  constructor(leave) {
    this.field.oninput = () => this.#write(this.field.value);
    this.field.onkeydown = (event) => {
      const leaves = event.key === "Escape" || (event.key === "Enter" && !event.shiftKey);
      if (!leaves || event.isComposing || event.keyCode === COMPOSING) return;
      event.preventDefault();
      leave();
    };
    this.leave = leave;
  }

  show(answer) {
    this.answer = answer;
    this.own = answer.draft ?? answer.comment;
    if (this.field.value !== this.own) this.field.value = this.own;
  }

  /** Fetches the comments on similar answers. Without them, the field still works. */
  async offer(answer) {
    const reply = await post("offers", { positions: answer.positions.slice(0, 1) }).catch(() => null);
    if (!reply || answer !== this.answer) return;
    this.offered = reply;
    this.offers.hidden = !this.offered.length;
    this.offers.lastElementChild.replaceChildren(...this.offered.map((text) => this.#button(text)));
  }

  /** Goes through the offers, and then back to what the person had written. */
  takeNextOffer() {
    const now = this.offered.indexOf(this.field.value);
    if (now < 0) this.own = this.field.value;
    this.#write(this.offered[now + 1] ?? (this.offered.includes(this.own) ? "" : this.own));
  }

  #button(text) {
    const button = element("button", { type: "button", className: "button small", dir: "auto", title: text }, text);
    button.onclick = () => {
      const written = this.field.value.trim();
      const isOwn = written && !this.offered.includes(written);
      if (!written.includes(text)) this.#write(isOwn ? `${written} ${text}` : text);
      this.leave();
    };
    return button;
  }

  #write(text) {
    if (this.field.value !== text) this.field.value = text;
    this.answer.draft = text === this.answer.comment ? undefined : text;
  }
}

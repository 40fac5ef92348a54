// The order of the cards: the one on the screen, those put back, and those fetched ahead.

import { post } from "./api.js";

export const positionsOf = (card) => [card, ...card.close].flatMap((answer) => answer.positions);

export class Deck {
  current = null;
  first = []; // these keep their turn, whatever the model would ask for
  ahead = [];
  skipped = [];
  #version = 0;

  get held() {
    return [this.current, ...this.first, ...this.skipped].filter(Boolean);
  }

  /** The `parted` members of the card's group come next, each by itself. */
  advance(parted = []) {
    const alone = { close: [], reason: "", suggestion: null, seen: this.current?.seen };
    this.first.unshift(...parted.map((member) => ({ ...member, ...alone })));
    this.current = this.first.shift() ?? this.ahead.shift() ?? null;
    this.#version++;
  }

  skip() {
    this.skipped.push(this.current);
    this.advance();
  }

  returnToSkipped() {
    this.first.push(...this.skipped.splice(0));
    this.advance();
  }

  bringBack(card) {
    const own = new Set(positionsOf(card));
    const isOther = (other) => other && !positionsOf(other).some((position) => own.has(position));
    this.first = [card, ...[this.current, ...this.first].filter(isOther)];
    this.ahead = this.ahead.filter(isOther);
    this.skipped = this.skipped.filter(isOther);
    this.advance();
  }

  /** Asks anew what comes next. Null where the deck has moved on in the meantime. */
  async refill(unsaved) {
    const version = ++this.#version;
    const reply = await post("cards", { skip: [...this.held.flatMap(positionsOf), ...unsaved] });
    if (version !== this.#version) return null;
    this.ahead = reply.cards;
    return reply;
  }
}

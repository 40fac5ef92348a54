// A student's page: the model's reasons, a regrade, and then the answers like it.

import { get, post } from "./api.js";
import { notSaved } from "./conflict.js";
import { counted, element } from "./element.js";
import { gradingWidget } from "./scale.js";
import { SUM, shown } from "./widget.js";

const seen = Number(document.getElementById("answers").dataset.seen);
const NOT_EXPLAINED =
  "The model that gave this score cannot be rebuilt, because the set-up or the answers have " +
  "changed since. A newer model's reasons would not be those for this score.";
const OLDER = "The model has learned from more grades since. These are its reasons from when it gave this score.";

function wire(card) {
  const { number, position, score, scale } = card.dataset;
  const [positions, choices, ticks] = [[Number(position)], JSON.parse(scale), JSON.parse(card.dataset.ticks)];
  const [field, form] = [card.querySelector("textarea"), card.querySelector(".alike")];
  const isTyped = () => field.value !== field.defaultValue;

  const attempt = (work) => async (given) => {
    card.lastElementChild.textContent = "";
    await work(given).catch((error) => (card.lastElementChild.textContent = error.message));
  };

  /** A grade and its comment are saved together, or not at all. */
  async function send(body, text, then) {
    try {
      await post(`/q/${number}/${"score" in body ? "save" : "comment"}`, body);
    } catch (error) {
      const again = attempt(() => send(body, text, then));
      return card.lastElementChild.replaceChildren(...notSaved(error, body, text, { again, discard: () => settled() }));
    }
    return then();
  }

  function save(grade, search) {
    const body = { ...grade, positions, seen, comment: isTyped() ? field.value : null, was: field.defaultValue };
    return send(body, card.dataset.text, () => settled(search));
  }

  function settled(search) {
    field.defaultValue = field.value;
    showAgain(search);
  }

  function showAgain(search = "") {
    history.replaceState(null, "", `${location.pathname}${search}#${card.id}`);
    history.scrollRestoration = search ? "manual" : "auto"; // a regrade leads to the answers like it
    location.reload();
  }

  async function regradeAlike(event) {
    event.preventDefault();
    const ticked = [...form.querySelectorAll(":checked")];
    if (!ticked.length) throw new Error("Tick the answers that should get this score too.");
    await regradeEach([...Map.groupBy(ticked, (box) => box.dataset.offered).values()], 0);
  }

  /** The boxes of a group are offered the same grade. One that is not saved stops the rest. */
  function regradeEach([boxes, ...rest], done) {
    const [score, ticks] = JSON.parse(boxes[0].dataset.offered);
    const grade = ticks ? { score: ticks.is_overridden ? score : null, ticks: ticks.made, rubric: choices.stamp, [SUM]: score } : { score };
    const others = boxes.flatMap((box) => JSON.parse(box.dataset.positions));
    return send({ ...grade, positions: others, seen }, boxes[0].nextElementSibling.textContent, () => {
      showRegraded(boxes, done + others.length);
      return rest.length && regradeEach(rest, done + others.length);
    });
  }

  function showRegraded(boxes, count) {
    for (const box of boxes) box.closest("label").remove();
    for (const part of form.querySelectorAll("fieldset, .primary")) part.hidden = !form.querySelector("label");
    form.querySelector(".row").hidden = true;
    form.querySelector(".done").textContent = ticks ? `Regraded ${counted(count, "more student")}.` : `${counted(count, "more student")} got ${shown(score)}.`;
    form.focus();
  }

  /** Names the key points whose ticks change, since only those are offered for the answers like it. */
  function regrade(grade) {
    const changed = ticks ? choices.points.filter(({ number }) => ticks.made.includes(number) !== grade.ticks.includes(number)) : [];
    return save(grade, `?regraded=${card.id}${changed.map((point) => `&tick=${point.number}`).join("")}`);
  }

  if (card.querySelector(".buttons")) {
    const widget = gradingWidget(card.querySelector(".buttons"), choices, attempt(regrade));
    const mark = () => widget.mark({ given: (ticks ? "isGrade" : "isOwn") in card.dataset ? score : null, ticks });
    mark();
    const sayReach = async () => (card.querySelector(".reach").textContent = (await post(`/q/${number}/reach`, { positions })).sentence);
    card.querySelector(".regrade").ontoggle = attempt(({ target }) => {
      mark();
      if (target.open) target.scrollIntoView({ block: "nearest" });
      return sayReach();
    });
  }
  card.querySelector(".save-comment").onclick = attempt(() => save({}));
  addEventListener("beforeunload", (event) => isTyped() && event.preventDefault());
  if (!form) return;
  form.onsubmit = attempt(regradeAlike);
  const undo = form.querySelector(".undo");
  const undone = () => post(`/q/${number}/undo`, { action: Number(undo.dataset.action) });
  undo?.addEventListener("click", attempt(() => undone().then(() => showAgain())));
  undo?.removeAttribute("disabled"); // until now, a click would have been lost
  addEventListener("load", () => (form.focus(), form.scrollIntoView()));
}

function part(title, items, without) {
  const list = element("ul", {}, ...items.map((children) => element("li", {}, ...children)));
  const nothing = element("p", { className: "muted small" }, without);
  return element("div", {}, element("h3", { className: "label" }, title), items.length ? list : nothing);
}

function reasons({ rests_on, phrases, is_older }) {
  const quoted = (text) => element("span", { className: "answer", dir: "auto" }, text);
  const badge = (text, kind = "") => element("span", { className: `badge ${kind}` }, text);
  const graded = rests_on.map(({ text, grade, now }) => [
    badge(`Graded ${shown(grade)}${now ? `, now ${shown(now)}` : ""}`),
    quoted(text),
  ]);
  const counting = phrases.map(({ text, raises }) => [
    raises ? badge("Raises it", "good") : badge("Lowers it", "warning"),
    quoted(text),
  ]);
  return [
    part("The phrases that counted", counting, "No single phrase moved the score."),
    part("The graded answers that it rests on", graded, "No graded answer is close to it."),
    ...(is_older ? [element("p", { className: "muted small" }, OLDER)] : []),
  ];
}

// One at a time, since each may take a fit.
async function explainAll() {
  for (const holder of document.querySelectorAll(".why")) {
    const say = (text) => [element("p", { className: "notice warning small" }, text)];
    const parts = await get(holder.dataset.address).then(
      (why) => (why ? reasons(why) : say(NOT_EXPLAINED)),
      (error) => say(error.message),
    );
    holder.replaceChildren(...parts);
    holder.ariaBusy = "false";
  }
}

document.querySelectorAll(".graded").forEach(wire);
const explained = explainAll();
document.getElementById("print").onclick = () => explained.then(() => print());

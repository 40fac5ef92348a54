// The list of answers. One editor moves to the row whose grade or comment is being changed.

import { post } from "./api.js";
import { Comment } from "./comment.js";
import { byId } from "./element.js";
import { onKeys } from "./keys.js";
import { ScaleButtons, shown } from "./scale.js";

const list = byId("rows");
const editor = byId("editor");
const rows = [...(list?.querySelectorAll("li:has(.change)") ?? [])].map((item) => ({
  item,
  button: item.querySelector(".change"),
  positions: JSON.parse(item.dataset.positions),
  seen: Number(list.dataset.seen),
  comment: item.querySelector(".note").textContent,
}));
const scale = rows.length && new ScaleButtons(byId("scale"), JSON.parse(list.dataset.scale), (score) => inTurn(() => grade(score)));
const comment = new Comment(() => {
  editor.focus();
  inTurn(saveComment);
});
const steps = [];
let open = null;
let turn = Promise.resolve();

/** One change at a time. A failure leaves the editor open, with all that was typed. */
function inTurn(change) {
  turn = turn.then(change).catch((error) => (byId("error").textContent = `Not saved. ${error.message}`));
  return turn;
}

function say(text) {
  byId("toast").hidden = false;
  byId("undo").hidden = !steps.length;
  byId("status").textContent = text;
  byId("error").textContent = "";
}

function lookOf({ item }) {
  const [score, words] = [...item.querySelector(".given").children].map((part) => part.textContent);
  return { score, words, kind: item.dataset.kind, given: item.dataset.given };
}

function setLook({ item }, { score, words, kind, given }) {
  item.querySelector(".score").textContent = shown(score);
  item.querySelector(".source").textContent = words;
  item.dataset.kind = kind;
  if (given === undefined) delete item.dataset.given;
  else item.dataset.given = given;
}

function markGrade() {
  scale.mark({ given: open.item.dataset.given });
  byId("clear").hidden = open.item.dataset.kind !== "own";
}

async function toggle(row) {
  const wasOpen = row === open;
  await close();
  if (wasOpen) return;
  open = row;
  row.item.append(editor);
  row.button.ariaExpanded = "true";
  editor.hidden = false;
  if (scale.field) scale.field.value = "";
  markGrade();
  comment.show(row);
  comment.offer();
  editor.focus();
}

async function close() {
  if (!open) return;
  await saveComment();
  editor.hidden = true;
  byId("error").textContent = "";
  open.button.ariaExpanded = "false";
  open.button.focus();
  open = null;
}

async function saveComment() {
  const row = open;
  const text = row?.draft;
  if (text === undefined) return;
  const was = row.replacesAny ? null : row.comment;
  const saved = await post("comment", { positions: row.positions, text, was }).catch((error) => {
    row.replacesAny = error.status === 409;
    throw row.replacesAny ? new Error(`${error.message} Save again to replace it.`) : error;
  });
  Object.assign(row, { comment: saved.text, replacesAny: false, draft: row.draft === text ? undefined : row.draft });
  row.item.querySelector(".note").textContent = saved.text;
  say(saved.text ? "Saved the comment." : "Took the comment away.");
}

async function grade(score) {
  const row = open;
  if (!row) return;
  await saveComment();
  const saved = await post("save", { positions: row.positions, score, seen: row.seen }).catch(async (error) => {
    throw error.status === 409 ? await caughtUp(row) : error;
  });
  steps.push({ row, saved, look: lookOf(row) });
  row.seen = saved.action;
  if (score === null) setLook(row, { score: "–", words: "Grade taken away", kind: "none" });
  else setLook(row, { score, words: "Your grade", kind: "own", given: score });
  say(score === null ? "Took the grade away." : `Saved the grade ${shown(score)}.`);
  await close();
}

async function caughtUp(row) {
  const { scores, seen } = await post("look-up", { positions: row.positions });
  const score = scores.map(shown).join(" and ");
  row.seen = seen;
  setLook(row, { score, words: "From another window", kind: "own", given: scores[0] });
  markGrade();
  return new Error(`Another window gave ${score} in the meantime. Give your grade again to replace that.`);
}

async function undo() {
  await close();
  const step = steps.pop();
  if (!step) return say("Nothing to undo.");
  try {
    step.row.seen = (await post("undo", step.saved)).action;
  } catch (error) {
    if (error.status !== 409) steps.push(step);
    return say(`Not undone. ${error.message}`);
  }
  setLook(step.row, step.look);
  step.row.button.focus();
  say("Undid the grade.");
}

function move(step) {
  const now = rows.findIndex((row) => row.item.contains(document.activeElement));
  rows[now < 0 ? 0 : now + step]?.button.focus();
}

const commands = {
  j: () => inTurn(() => close().then(() => move(1))),
  k: () => inTurn(() => close().then(() => move(-1))),
  z: () => inTurn(undo),
  m: () => comment.field.focus(),
  v: () => open && comment.takeNextOffer(),
  "/": () => document.querySelector("[name=search]").select(),
  Escape: () => inTurn(close),
};
onKeys((key) => commands[key]);
for (const row of rows) {
  setLook(row, lookOf(row));
  row.button.onclick = () => inTurn(() => toggle(row));
}
byId("close").onclick = commands.Escape;
byId("undo").onclick = commands.z;
byId("clear").onclick = () => inTurn(() => grade(null));
addEventListener("beforeunload", (event) => open?.draft !== undefined && event.preventDefault());

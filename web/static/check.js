// The blind spot check. The server chooses each answer, and tells nothing of the result.

import { announce, post } from "./api.js";
import { onKeys } from "./keys.js";
import { gradingWidget } from "./scale.js";
import { SUM, shown } from "./widget.js";

const USUAL_ROUND = 20;
const byId = (id) => document.getElementById(id);
const { dataset } = byId("check");
const scale = gradingWidget(byId("scale"), JSON.parse(dataset.scale), grade);

let turn = JSON.parse(dataset.turn);
let isBusy = false;
let lastGiven = null;
// The round is in the address, so that a reload goes on with it.
const asked = new URLSearchParams(location.search);
const first = Math.min(Number(asked.get("from") ?? turn.checked) || 0, turn.checked);
const size = Number(asked.get("more")) > 0 ? Number(asked.get("more")) : USUAL_ROUND;

function show() {
  const checked = Math.min(Math.max(turn.checked - first, 0), size);
  const isDone = turn.text === null || checked === size;
  byId("count").textContent = `${checked} of ${size} checked`;
  Object.assign(byId("progress"), { max: size, value: checked });
  byId("answer").textContent = isDone ? "" : turn.text;
  byId("card").hidden = byId("scale").hidden = byId("leave").hidden = isDone;
  byId("done").hidden = !isDone;
  byId("undo").disabled = turn.can_undo === null;
  const ending = turn.text === null ? "No answer is left to check" : "This round is done";
  byId("done").querySelector("h2").textContent = ending;
  (isDone ? byId("done").querySelector("a") : byId("card")).focus({ preventScroll: true });
  scrollTo(0, 0);
  announce(isDone ? ending : turn.text);
}

async function send(path, body, status, undone) {
  if (isBusy) return;
  isBusy = true;
  try {
    turn = await post(`check/${path}`, body);
    byId("error").textContent = "";
    byId("status").textContent = status;
    show();
    scale.pause();
    scale.mark({ undone });
    lastGiven = body;
  } catch (error) {
    byId("error").textContent = error.message;
  } finally {
    isBusy = false;
  }
}

function grade(given) {
  return send("grade", { ...given, turn: turn.name }, `Saved your grade, ${shown(given.score ?? given[SUM])}.`);
}

function undo() {
  if (turn.can_undo === null) byId("status").textContent = "Only your very last grade can be undone here.";
  else send("undo", { action: turn.can_undo }, "Undone. Grade this answer again.", lastGiven);
}

byId("undo").onclick = undo;
onKeys((key) => key === "z" && undo);
show();

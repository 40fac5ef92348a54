// When to stop: its buttons, changing a grade in place, and keeping up with the model.

import { announce, post } from "./api.js";
import { gradingWidget } from "./scale.js";
import { SUM } from "./widget.js";

const root = document.getElementById("stop");
const holder = document.getElementById("scale");
const shelf = holder.parentElement; // hidden, so that no key grades until a side is chosen
const scale = gradingWidget(holder, JSON.parse(root.dataset.scale), regrade);
let isMending = false; // the pairs then stay where they are, even once they agree
let refreshes = 0;

/** Swaps in the parts of the page as they are once the model has seen every grade. */
async function refresh() {
  const own = ++refreshes;
  const response = await fetch("stop?wait").catch(() => null); // the banner tells of a lost server
  if (!response?.ok) return;
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  const isSameProject = fresh.documentElement.dataset.project === document.documentElement.dataset.project;
  if (own !== refreshes || !isSameProject) return;
  const focused = document.activeElement.id;
  for (const part of fresh.querySelectorAll("[data-part]")) {
    const old = document.getElementById(part.id);
    if (part.id === "pairs" && isMending) continue;
    part.toggleAttribute("open", old.hasAttribute("open"));
    if (old.querySelector("details[open]")) part.querySelector("details")?.setAttribute("open", "");
    if (!old.isEqualNode(part)) old.replaceWith(part);
  }
  document.getElementById(focused)?.focus({ preventScroll: true });
  delete root.dataset.behind;
}

function close() {
  const button = holder.closest(".side")?.querySelector("[data-change]");
  button?.setAttribute("aria-expanded", "false");
  button?.focus();
  shelf.append(holder);
}

function toggle(button) {
  const side = button.closest(".side");
  const wasOpen = side.contains(holder);
  close();
  if (wasOpen) return;
  isMending = true;
  side.append(holder);
  button.ariaExpanded = "true";
  button.focus();
  scale.mark({ given: side.querySelector(".grade").textContent, ticks: JSON.parse(side.dataset.ticks) });
  side.scrollIntoView({ block: "nearest" });
}

async function regrade(grade) {
  const side = holder.closest(".side");
  const { positions, seen } = side.dataset;
  try {
    const { action } = await post("save", { ...grade, positions: JSON.parse(positions), seen: Number(seen) });
    side.querySelector("[role=status]").textContent = `Saved. It was ${side.querySelector(".grade").textContent}.`;
    side.querySelector(".error").textContent = "";
    for (const same of root.querySelectorAll(`[data-positions="${positions}"]`)) {
      same.dataset.seen = action;
      same.querySelector(".grade").textContent = grade.score ?? grade[SUM];
      same.dataset.ticks = JSON.stringify(scale.ticks ?? null);
      same.querySelector(".ticked").textContent = ""; // Change shows them as they are now
    }
    close();
    refresh();
  } catch (error) {
    side.querySelector(".error").textContent = error.message;
  }
}

/** Whether it was saved or refused, the page then shows how things stand. */
async function act(button, path, body) {
  const problem = document.getElementById("stop-error");
  button.disabled = true;
  problem.textContent = "";
  try {
    const reply = await post(path, body);
    if (path === "check/start") return location.assign(`check?from=${reply.checked}&more=${button.dataset.more}`);
  } catch (error) {
    problem.textContent = error.message;
  } finally {
    button.disabled = false;
  }
  await refresh();
  scrollTo(0, 0);
  document.getElementById("next").focus();
  announce(document.getElementById("advice-title").textContent);
}

root.addEventListener("submit", (event) => {
  event.preventDefault();
  act(event.submitter, "limit", { percent: event.target.percent.valueAsNumber });
});
root.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button?.matches("[data-change]")) toggle(button);
  if (button?.matches("[data-post]")) act(button, button.dataset.post, { shown: JSON.parse(button.dataset.shown ?? null) });
});
root.addEventListener("keydown", ({ key }) => key === "Escape" && close());
if ("behind" in root.dataset) refresh();

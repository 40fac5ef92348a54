// When to stop: the spot check's buttons, changing a grade in place, and keeping up with the model.

import { announce, post } from "./api.js";
import { ScaleButtons } from "./scale.js";

const root = document.getElementById("stop");
const holder = document.getElementById("scale");
const shelf = holder.parentElement; // hidden, so that no key grades until a side is chosen
const scale = new ScaleButtons(holder, JSON.parse(root.dataset.scale), regrade);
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
  scale.mark({ given: side.querySelector(".grade").textContent });
}

async function regrade(score) {
  const side = holder.closest(".side");
  const { positions, seen } = side.dataset;
  try {
    const { action } = await post("save", { positions: JSON.parse(positions), score, seen: Number(seen) });
    side.querySelector("[role=status]").textContent = `Saved. It was ${side.querySelector(".grade").textContent}.`;
    side.querySelector(".error").textContent = "";
    for (const same of root.querySelectorAll(`[data-positions="${positions}"]`)) {
      same.dataset.seen = action;
      same.querySelector(".grade").textContent = score;
    }
    close();
    refresh();
  } catch (error) {
    side.querySelector(".error").textContent = error.message;
  }
}

async function act(button) {
  const { post: path, more } = button.dataset;
  button.disabled = true;
  try {
    const reply = await post(`check/${path}`);
    if (path === "start") location.assign(`check?from=${reply.checked}&more=${more}`);
    else if (path === "set-aside") location.reload();
    else {
      await refresh();
      document.getElementById("sign-off").focus();
      announce("Signed off.");
    }
  } catch (error) {
    document.querySelector("#check .error").textContent = error.message;
  } finally {
    button.disabled = false;
  }
}

root.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button?.matches("[data-change]")) toggle(button);
  if (button?.matches("[data-post]")) act(button);
});
root.addEventListener("keydown", ({ key }) => key === "Escape" && close());
if ("behind" in root.dataset) refresh();

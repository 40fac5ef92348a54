// Sends the gradebook, and has the server draw the form again after each answer.

import { announce, upload } from "./api.js";

const byId = (id) => document.getElementById(id);
const [input, choose, form] = ["file", "choose", "answers"].map(byId);
let latest = 0;

async function send([file]) {
  if (!file) return;
  try {
    if (file.size > Number(input.dataset.limit)) throw new Error(`${file.name} is too large for a gradebook. Download only the column that you need.`);
    announce("Reading…");
    location.assign((await upload("/finish/gradebook/upload", file)).next);
  } catch (failure) {
    byId("file-error").textContent = failure.message;
  }
  input.value = "";
}

async function redraw(event) {
  event.preventDefault();
  const turn = ++latest;
  const address = `${form.action}?${new URLSearchParams(new FormData(form))}`;
  form.ariaBusy = "true";
  const html = await fetch(address).then((response) => response.text()).catch(() => null);
  if (turn !== latest) return;
  if (html === null) {
    byId("problem").textContent = "shortscore did not answer, so the preview is out of date.";
    return;
  }
  const fresh = new DOMParser().parseFromString(html, "text/html").getElementById("answers");
  if (!fresh) return location.assign(address); // that page says what happened
  const focused = document.activeElement.id;
  for (const each of form.querySelectorAll("details[open]")) fresh.querySelector(`#${each.id}`)?.setAttribute("open", "");
  form.replaceChildren(...fresh.children);
  form.ariaBusy = null;
  history.replaceState(null, "", address);
  byId(focused)?.focus({ preventScroll: true });
  announce(byId("summary")?.textContent ?? "");
}

form?.addEventListener("change", redraw);
form?.addEventListener("submit", redraw);
if (input) {
  choose.addEventListener("click", () => input.click());
  input.addEventListener("change", () => send(input.files));
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      event.preventDefault();
      byId("drop").classList.toggle("over", type === "dragover");
      if (type === "drop") send(event.dataTransfer.files);
    });
  }
}

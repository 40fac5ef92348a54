import { announce, post, upload } from "./api.js";

const drop = document.getElementById("drop");
const input = document.getElementById("file");
const choose = document.getElementById("choose");
const existing = document.getElementById("existing");

async function open(button, request) {
  const buttons = document.querySelectorAll("main button");
  const error = button.closest("section").querySelector(".error");
  error.textContent = "";
  existing.hidden = true;
  for (const each of buttons) each.disabled = true;
  announce("Opening…");
  try {
    const reply = await request();
    if (reply.next) location.assign(reply.next);
    else existing.querySelector("bdi").textContent = reply.existing;
    existing.hidden = !reply.existing;
  } catch (failure) {
    error.textContent = failure.message;
  }
  for (const each of buttons) each.disabled = false;
  (existing.hidden ? button : existing).focus();
}

async function send([file], project = "") {
  if (!file) return;
  for (const button of existing.querySelectorAll("button")) button.onclick = () => send([file], button.value);
  choose.textContent = "Reading…";
  await open(choose, () => {
    const limit = Number(input.dataset.limit);
    if (file.size > limit) {
      throw new Error(`${file.name} has more than ${limit.toLocaleString("en")} bytes, which is the limit. Split it, for example by question.`);
    }
    return upload(`/open/file?project=${project}`, file);
  });
  choose.textContent = drop.querySelector(".error").textContent || !existing.hidden ? "Choose another file" : "Choose a file";
  input.value = "";
}

choose.addEventListener("click", () => input.click());
input.addEventListener("change", () => send(input.files));
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    event.preventDefault();
    drop.classList.toggle("over", type === "dragover");
    if (type === "drop") send(event.dataTransfer.files);
  });
}
for (const button of document.querySelectorAll("[data-post]")) {
  button.addEventListener("click", () => open(button, () => post(button.dataset.post, { key: button.dataset.key })));
}

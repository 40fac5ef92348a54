import { post, upload } from "./api.js";
import { attempt, reload, tell } from "./setup.js";

for (const part of document.querySelectorAll(".addition")) {
  const [input, told, keep, changed] = ["[type=file]", ".told", ".keep", ".changed"].map((each) => part.querySelector(each));
  const address = `/setup/${part.id}`;
  let file;

  function show(reply) {
    tell(told, reply.said ?? []);
    keep.hidden = !reply.can_keep;
    if (changed) changed.hidden = !reply.has_changed;
  }

  const send = (query) => upload(`${address}?${query}${changed?.control.checked ? "&changed=1" : ""}`, file);

  function preview() {
    keep.hidden = true;
    told.replaceChildren();
    attempt(part, async () => show(await send("")));
  }

  part.querySelector(".choose").addEventListener("click", () => input.click());
  input.addEventListener("change", () => {
    [file] = input.files;
    input.value = "";
    if (changed) changed.control.checked = false;
    show({});
    if (file) preview();
  });
  changed?.addEventListener("change", preview);
  keep.addEventListener("click", () => attempt(part, async () => reload((await send("keep=1")).said)));
  part.querySelector("#forget")?.addEventListener("click", () => {
    attempt(part, async () => reload((await post("/setup/earlier/forget")).said));
  });
}

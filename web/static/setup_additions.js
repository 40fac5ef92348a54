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

  part.querySelector(".choose").addEventListener("click", () => input.click());
  input.addEventListener("change", () => {
    [file] = input.files;
    input.value = "";
    show({});
    if (file) attempt(part, async () => show(await upload(address, file)));
  });
  keep.addEventListener("click", () => {
    const also = changed && !changed.hidden && changed.control.checked ? "&changed=1" : "";
    attempt(part, async () => reload((await upload(`${address}?keep=1${also}`, file)).said));
  });
  part.querySelector("#forget")?.addEventListener("click", () => {
    attempt(part, async () => reload((await post("/setup/earlier/forget")).said));
  });
}

import { post } from "./api.js";

const button = document.getElementById("freeze");

button?.addEventListener("click", async () => {
  button.disabled = true;
  try {
    await post(button.dataset.address);
    history.replaceState(null, "", "/finish#hand-out");
    location.reload();
  } catch (error) {
    document.getElementById("freeze-error").textContent = error.message;
    button.disabled = false;
  }
});

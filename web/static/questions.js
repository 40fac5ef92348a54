// Questions opens without waiting for a model, and is put right once each has seen every grade.

const PULSE_MS = 1500;
const main = document.getElementById("main");

while (main.querySelector("[data-behind]")) {
  await new Promise((resolve) => setTimeout(resolve, PULSE_MS));
  const response = await fetch("/questions").catch(() => null); // the banner tells of a lost server
  if (!response?.ok) break;
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  if (fresh.documentElement.dataset.project !== document.documentElement.dataset.project) break;
  if (fresh.querySelector("[data-behind]")) continue;
  const focused = document.activeElement.getAttribute("href");
  main.replaceChildren(...fresh.getElementById("main").childNodes);
  main.querySelector(`a[href="${focused}"]`)?.focus({ preventScroll: true });
}

// Talking to the server, and saying so at once when it is gone.

const project = document.documentElement.dataset.project;
const banner = document.getElementById("gone");
const SAFE = "Every grade that was confirmed is safe.";
const GONE = `The connection to shortscore is gone. ${SAFE} Run “shortscore grade” again to go on.`;
const RESTARTED = `shortscore was restarted, and its address has changed. ${SAFE} Open the last address that it printed.`;
const RELOADED = "Another copy was put in place of this project's file. The page now shows that copy.";
const PULSE_MS = 600;
const PATIENCE_MS = 8000;
const NEWS_MS = 15000;
const ownHeaders = project ? { "X-Project": project } : {};

// Each resolves to the reply's JSON, or throws an Error with the server's message, .status and .body.
export const get = (url) => request(url, "GET");
export const post = (url, body = {}) => request(url, "POST", JSON.stringify(body), "application/json");

export function upload(url, file) {
  const address = new URL(url, location);
  address.searchParams.set("name", file.name);
  return request(address, "POST", file, "application/octet-stream");
}

export function announce(text) {
  document.getElementById("announcer").replaceChildren(text);
}

async function request(url, method, body, type) {
  const headers = { Accept: "application/json", ...ownHeaders };
  if (type) headers["Content-Type"] = type;
  const response = await fetch(url, { method, body, headers }).catch(() => {
    throw Object.assign(new Error("shortscore did not answer, so this was not confirmed."), { status: 0 });
  });
  const reply = await response.json().catch(() => null);
  if (response.ok) return reply;
  const message = reply?.error ?? "That did not work. Reload the page, and try again.";
  throw Object.assign(new Error(message), { status: response.status, body: reply });
}

// What a person typed is not reloaded away: the banner asks them to do that.
const typedIn = new Set();
document.addEventListener("input", ({ target }) => typedIn.add(target));
const holdsTyping = () => [...typedIn].some((field) => field.isConnected && field.matches("textarea, .setup *") && field.value);
const news = () => (Date.now() - sessionStorage.getItem("reloaded") < NEWS_MS ? RELOADED : "");

async function trouble() {
  try {
    const response = await fetch("/alive", { headers: ownHeaders, signal: AbortSignal.timeout(PATIENCE_MS) });
    const reply = await response.json();
    if (!response.ok) return RESTARTED;
    if (reply.is_replaced && !holdsTyping()) {
      sessionStorage.setItem("reloaded", Date.now());
      location.reload();
    }
    return reply.trouble;
  } catch {
    return GONE;
  }
}

// Short requests from visible tabs only: a held connection would use up one of the browser's six.
async function watch() {
  if (!document.hidden) {
    // Leaving a page cuts a request off too, so bad news is asked for twice.
    const message = ((await trouble()) && (await trouble())) || news();
    if (banner.textContent !== message) banner.textContent = message;
    banner.hidden = !message;
  }
  setTimeout(watch, PULSE_MS);
}

// The token is spent, and the cookie has taken over.
const address = new URL(location);
if (address.searchParams.has("token")) {
  address.searchParams.delete("token");
  history.replaceState(history.state, "", address);
}
setTimeout(watch, PULSE_MS);

// Single keys as commands, on any keyboard layout, and never while somebody types.

const FIELDS = "textarea, select, input:not([type=checkbox], [type=radio]), [contenteditable]";

/** "a", "7", "?" or "Enter". Where a layout has no Latin letter or digit, the key's place counts. */
function keyOf(event) {
  if (/^[a-z0-9?]$/i.test(event.key)) return event.key.toLowerCase();
  const place = /^(?:Key|Digit)(.)$/.exec(event.code);
  return place && !event.shiftKey ? place[1].toLowerCase() : event.key;
}

function belongsElsewhere(event) {
  const isUndo = keyOf(event) === "z" && !event.shiftKey;
  if (((event.ctrlKey || event.metaKey) && !isUndo) || event.altKey || event.defaultPrevented) return true;
  if (event.target.closest(FIELDS) || document.querySelector("dialog[open]")) return true;
  return event.key === "Enter" && event.target.closest("a, button, summary") !== null;
}

/** `commandFor(key)` gives the function that a key runs, if any. A held key runs it once. */
export function onKeys(commandFor) {
  document.addEventListener("keydown", (event) => {
    const command = belongsElsewhere(event) ? null : commandFor(keyOf(event));
    if (!command) return;
    event.preventDefault();
    if (!event.repeat) command();
  });
}

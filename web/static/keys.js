// Single keys as commands, on any keyboard layout, and never while somebody types.

const FIELDS = "textarea, select, input:not([type=checkbox], [type=radio]), [contenteditable]";

/** "a", "7", "?" or "Enter". Where a layout has no Latin letter or digit, the key's place counts. */
export function keyOf(event) {
  if (/^[a-z0-9?.,]$/i.test(event.key)) return event.key.toLowerCase();
  const place = /^(?:Key|Digit)(.)$/.exec(event.code);
  return place && !event.shiftKey ? place[1].toLowerCase() : event.key;
}

function belongsElsewhere(event) {
  const isUndo = keyOf(event) === "z" && !event.shiftKey;
  if (((event.ctrlKey || event.metaKey) && !isUndo) || event.altKey || event.defaultPrevented) return true;
  return event.target.closest(FIELDS) !== null || document.querySelector("dialog[open]") !== null;
}

/** `commandFor(key, event)` gives the function that a key runs, if any. A held key runs it once. */
export function onKeys(commandFor) {
  document.addEventListener("keydown", (event) => {
    const command = belongsElsewhere(event) ? null : commandFor(keyOf(event), event);
    if (!command) return;
    event.preventDefault();
    if (!event.repeat) command();
  });
}

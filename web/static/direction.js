// An override of the direction makes a text show as another, and no style can switch that off.
// So it is dropped from whatever any page shows. Fields keep what was typed.

const OVERRIDES = /[\u202d\u202e]/g;

function clean(root) {
  const texts = document.createNodeIterator(root, NodeFilter.SHOW_TEXT);
  for (let text; (text = texts.nextNode()); ) {
    const plain = text.data.replace(OVERRIDES, "");
    if (plain !== text.data && !text.parentElement?.closest("textarea")) text.data = plain;
  }
}

clean(document);
new MutationObserver((changes) => {
  for (const { type, target, addedNodes } of changes) (type === "childList" ? addedNodes : [target]).forEach(clean);
}).observe(document, { subtree: true, childList: true, characterData: true });

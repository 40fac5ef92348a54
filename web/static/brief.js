// Says so where the question, the reference answer or the rubric goes on out of view.

function mark(part) {
  const end = [...part.querySelectorAll(".answer")].at(-1);
  part.classList.toggle("is-clipped", end.getBoundingClientRect().bottom > part.getBoundingClientRect().bottom + 2);
}

for (const part of document.querySelectorAll(".brief > div")) {
  part.onscroll = () => mark(part);
  new ResizeObserver(() => mark(part)).observe(part);
}

"use strict";
// The reader's place is a paragraph, not a distance: unseen text has only an estimated height.
const one = (selector) => document.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const BLOCKS = "p, h2, h3, li, tr";
const belowHeader = () => one("header").getBoundingClientRect().bottom;
let scrolls = 0;

function blockAtTop(view) {
  const endsBelow = (element) => element.getBoundingClientRect().bottom > belowHeader() + 1;
  // Measuring inside a far stretch would make the browser lay it out.
  const stretch = all(":scope > div, #listed > *", view).findLast(
    (each) => each.getBoundingClientRect().top <= belowHeader() && endsBelow(each));
  return (stretch && all(BLOCKS, stretch).find(endsBelow)) ?? all(BLOCKS, view).find(endsBelow);
}

function placeIn(view) {
  const block = scrollY > 0 && blockAtTop(view);
  return block ? [all(BLOCKS, view).indexOf(block), block.getBoundingClientRect().top] : [];
}

function returnTo(view, [index, top] = []) {
  const block = all(BLOCKS, view)[index];
  settle(() => (block ? scrollBy(0, block.getBoundingClientRect().top - top) : scrollTo(0, 0)));
}

// The stretches of text around a place get their true height only once they are near.
function settle(scroll, frames = 3, mine = ++scrolls) {
  if (mine !== scrolls) return;
  scroll();
  if (frames) requestAnimationFrame(() => settle(scroll, frames - 1, mine));
}

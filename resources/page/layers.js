// Where the canvases lie, and whether anything else on the page has changed.

let changed = true;
let placed = null; // each canvas and iframe, with its place
let watchedRects = [];

function noteChange() {
  changed = true;
  placed = null;
}

/** Text that changes away from every crop, such as a frame counter, need not cost a screenshot. */
function isHarmless(record) {
  const { type, target } = record;
  if (type === "attributes") return target.getAttribute(record.attributeName) === record.oldValue;
  const nodes = [...record.addedNodes, ...record.removedNodes];
  const holder = type === "characterData" ? target.parentElement : target;
  if (!watchedRects.length || !(holder instanceof Element)) return false;
  if (!document.querySelector("canvas")) return false; // the preview would show the old text
  if (nodes.some((node) => node.nodeType !== Node.TEXT_NODE)) return false;
  const { x, y, right, bottom } = holder.getBoundingClientRect();
  const touches = ([left, top, width, height]) =>
    x < left + width && right > left && y < top + height && bottom > top;
  const hasMoved = ({ element, outline }) =>
    JSON.stringify(element.getBoundingClientRect()) !== outline;
  return !watchedRects.some(touches) && !placed?.some(hasMoved);
}

const observer = new MutationObserver((records) => {
  if (changed || !records.every(isHarmless)) noteChange();
});
const EVERY_CHANGE = { subtree: true, childList: true, characterData: true, attributeOldValue: true };
observer.observe(document, EVERY_CHANGE);
watchCalls(Element.prototype, "attachShadow", (_, root) => observer.observe(root, EVERY_CHANGE));
for (const name of ["load", "scroll", "input", "focusin", "focusout", "mouseover"]) {
  document.addEventListener(name, noteChange, true);
}
document.addEventListener("timeupdate", ({ target }) => target.videoWidth && noteChange(), true);
document.fonts.addEventListener("loadingdone", noteChange);

function contentRect(element) {
  const outer = element.getBoundingClientRect();
  const style = getComputedStyle(element);
  const inset = (side) => parseFloat(style[`border${side}Width`]) + parseFloat(style[`padding${side}`]);
  const across = outer.width / element.offsetWidth, down = outer.height / element.offsetHeight;
  const x = Math.round(outer.x + inset("Left") * across), y = Math.round(outer.y + inset("Top") * down);
  const right = Math.round(outer.right - inset("Right") * across);
  const bottom = Math.round(outer.bottom - inset("Bottom") * down);
  return [x, y, right - x, bottom - y];
}

function placeOf(element) {
  const rect = contentRect(element);
  const place = { element, rect, clips: [rect], filter: "", alpha: 1, depth: 0 };
  place.outline = JSON.stringify(element.getBoundingClientRect());
  place.smooth = !/pixelated|crisp/.test(getComputedStyle(element).imageRendering);
  for (let node = element; node; node = node.parentElement) {
    const style = getComputedStyle(node);
    if (style.filter !== "none") place.filter += ` ${style.filter}`;
    place.alpha *= style.opacity;
    place.depth = parseInt(style.zIndex) || place.depth;
    const isPage = node === document.body || node === document.documentElement;
    if (style.overflow !== "visible" && !isPage) place.clips.push(contentRect(node));
  }
  return place;
}

/** A layer of an iframe, as it lies in this page. */
function lifted(layer, { element, rect: [x, y, width, height], clips, filter, alpha }) {
  const across = width / element.clientWidth, down = height / element.clientHeight;
  const moved = (rect) => [x + rect[0] * across, y + rect[1] * down, rect[2] * across, rect[3] * down];
  return {
    ...layer,
    rect: moved(layer.rect),
    clips: [...layer.clips.map(moved), ...clips],
    filter: layer.filter + filter,
    alpha: layer.alpha * alpha,
  };
}

/** From the back to the front. `inFrames` maps each iframe to its own layers. */
function layersOfPage(inFrames) {
  placed ??= [...document.querySelectorAll("canvas, iframe, frame")]
    .filter((element) => element.offsetWidth && element.offsetHeight)
    .filter((element) => element.checkVisibility({ visibilityProperty: true }))
    .map(placeOf)
    .sort((a, b) => a.depth - b.depth);
  return placed.flatMap((place) => {
    const { element, ...layer } = place;
    if (element instanceof HTMLCanvasElement) {
      return element.width && element.height ? [{ ...layer, source: element }] : [];
    }
    return (inFrames.get(element) ?? []).map((inner) => lifted(inner, place));
  });
}

// Moving its picture out of sight leaves a canvas its background and border, and every click.
const hiding = new CSSStyleSheet();
hiding.replaceSync("canvas { object-position: -99999px 0 !important; transition: none !important }");

function hideCanvases(hidden) {
  if (document.adoptedStyleSheets.includes(hiding) === hidden) return;
  const others = document.adoptedStyleSheets.filter((sheet) => sheet !== hiding);
  document.adoptedStyleSheets = hidden ? [...others, hiding] : others;
}

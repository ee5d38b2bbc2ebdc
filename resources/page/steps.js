// What Python calls: one order lets some frames pass, with keys among them, and brings back crops.

const MODIFIERS = { Shift: "shiftKey", Control: "ctrlKey", Alt: "altKey" };
const modifiers = {};
// A screenshot waits for the page to be drawn, but not for an iframe in another process.
const FRAMES_TO_THE_SCREEN = 3;

// Nothing may block the page, or open another.
window.alert = window.print = () => {};
window.confirm = () => true;
window.prompt = (_, suggestion = "") => suggestion;
window.open = () => null;

try {
  // It outlives a reload, and the browser's own clearing leaves it be.
  if (sessionStorage.pixelPupilSeed !== String(CONFIG.seed)) sessionStorage.clear();
  sessionStorage.pixelPupilSeed = CONFIG.seed;
} catch {
  // A frame without an origin has none.
}

function sendKey([, down, key, code, keyCode]) {
  if (key in MODIFIERS) modifiers[MODIFIERS[key]] = down;
  const target = document.activeElement ?? document;
  const event = { key, code, keyCode, ...modifiers, bubbles: true, cancelable: true, composed: true };
  const isWanted = target.dispatchEvent(new KeyboardEvent(down ? "keydown" : "keyup", event));
  if (down && isWanted && (key.length === 1 || key === "Enter")) {
    const charCode = key === "Enter" ? keyCode : key.charCodeAt(0);
    target.dispatchEvent(new KeyboardEvent("keypress", { ...event, keyCode: charCode, charCode }));
  }
}

async function passFrames(frames, keys, sparesDrawing) {
  for (let frame = 0; frame < frames; frame++) {
    for (const key of keys.filter(([at]) => at === frame)) {
      sendKey(key);
      await settle();
    }
    if (!freeFrame) await finishLoads();
    frameIsUnseen = sparesDrawing && !freeFrame && frame < frames - 1;
    await (freeFrame ?? passFrame());
  }
}

async function obey(order) {
  const { frames = 0, keys = [], free = false, hidden = false, wantsLayers = false } = order;
  if (free && !freeFrame) runFreely();
  hideCanvases(hidden);
  const children = childFrames();
  const focused = children.find((frame) => frame === document.activeElement);
  const [, ...answers] = await Promise.all([
    passFrames(frames, focused ? [] : keys, order.sparesDrawing),
    ...children.map((frame) =>
      askFrame(frame, { ...order, keys: frame === focused ? keys : [] })),
  ]);
  if (order.shows && window !== top) {
    for (let frame = 0; frame < FRAMES_TO_THE_SCREEN; frame++) await realFrame();
  }
  await nextTask(); // for whatever else the page has queued
  const inFrames = new Map(children.map((frame, index) => [frame, answers[index]?.layers]));
  const answer = {
    changed: changed || answers.some((child) => child?.changed ?? true),
    lacksAFrame: lacksAFrame() || answers.some((child) => child?.lacksAFrame),
    layers: wantsLayers ? layersOfPage(inFrames) : [],
  };
  changed = false;
  return answer;
}

const wantsTwo = ([, , , maxOfTwo]) => maxOfTwo;
let lastCrops = [];

/** Crops come back only if `cuts` is set, and nothing but canvases has changed since the backdrop. */
async function step({ crops = [], cuts = false, png, glimpse, ...order }) {
  if (png) await setBackdrop(png);
  if (crops.length) watchedRects = crops.map(([rect]) => rect);
  order.wantsLayers = crops.length > 0 || Boolean(glimpse);
  let before = [];
  try {
    if (cuts && backdrop && order.frames && crops.some(wantsTwo)) {
      const last = order.frames - 1;
      const earlier = await obey({ ...order, frames: last });
      const keys = (order.keys ?? []).map(([at, ...key]) => [at - last, ...key]);
      order = { ...order, frames: 1, keys };
      if (earlier.changed) noteChange();
      else before = crops.map((crop) => (wantsTwo(crop) ? paint(crop, earlier.layers) : null));
    }
  } catch {
    noteChange();
  }
  const { layers, ...news } = await obey(order);
  const answer = { ...news, frame: frameCount, canvases: layers.length, iframes: childPorts.size };
  if (news.changed) backdrop = null;
  if (!(cuts || glimpse) || !backdrop) return answer;
  try {
    if (glimpse) return { ...answer, glimpse: cutCrop(glimpse, layers) };
    const cut = crops.map((crop, index) => cutCrop(crop, layers, before[index]));
    answer.crops = cut.map((text, index) => (!png && text === lastCrops[index] ? "" : text));
    lastCrops = cut;
  } catch {
    backdrop = null; // a canvas is tainted
  }
  return answer;
}

if (window === top) {
  Object.defineProperty(window, "pixelPupilStep", { value: step });
} else {
  serveParent(obey);
}

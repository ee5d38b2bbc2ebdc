// The page's time and chance, which pass only when we say so.

const FRAME_MS = 1000 / 60;
const SHORTEST_REPEAT_MS = 4; // as in browsers, so that a chain of timers cannot stop time
const READS_OF_A_BUSY_WAIT = 100_000;
const LONGEST_REAL_FRAME_MS = window === top ? 5000 : 200; // an iframe out of sight is never drawn
const ROUNDING_MS = 0.01;
const PROMISE_LINKS = 16;
const MOST_SETTLING_ROUNDS = 8;
const EPOCH_MS = Date.UTC(2025, 0, 1) + CONFIG.seed;

const real = {
  Date,
  now: performance.now.bind(performance),
  setTimeout: setTimeout.bind(window),
  requestAnimationFrame: requestAnimationFrame.bind(window),
};

let frameCount = 60; // not 0, which games take for "never"
let nowMs = frameCount * FRAME_MS;
let reads = 0;
let lastId = 0;
let inTimer = false;
const timers = new Map();
const frameCallbacks = new Map();

function now() {
  if (++reads > READS_OF_A_BUSY_WAIT) nowMs += 0.01;
  return nowMs;
}

function setTimer(repeats, callback, delay, ...args) {
  const delayMs = Math.max(Number(delay) || 0, repeats || inTimer ? SHORTEST_REPEAT_MS : 0);
  const run = typeof callback === "function" ? callback : () => (0, eval)(String(callback));
  timers.set(++lastId, { run, args, dueMs: nowMs + delayMs, everyMs: repeats ? delayMs : 0 });
  return lastId;
}

function defineGetter(owner, name, get) {
  Object.defineProperty(owner, name, { get, configurable: true, enumerable: true });
}

window.setTimeout = (...args) => setTimer(false, ...args);
window.setInterval = (...args) => setTimer(true, ...args);
window.clearTimeout = window.clearInterval = window.cancelIdleCallback = (id) => {
  timers.delete(Number(id));
};
window.requestIdleCallback = (callback) =>
  setTimer(false, callback, 1, { didTimeout: false, timeRemaining: () => FRAME_MS });
window.requestAnimationFrame = window.webkitRequestAnimationFrame = (callback) => {
  frameCallbacks.set(++lastId, callback);
  return lastId;
};
window.cancelAnimationFrame = window.webkitCancelAnimationFrame = (id) => {
  frameCallbacks.delete(id);
};

const dateNow = () => Math.floor(EPOCH_MS + now());
window.Date = new Proxy(real.Date, {
  apply: () => new real.Date(dateNow()).toString(),
  construct: (type, args, asked) => Reflect.construct(type, args.length ? args : [dateNow()], asked),
});
real.Date.now = dateNow;
Performance.prototype.now = now;
defineGetter(Performance.prototype, "timeOrigin", () => EPOCH_MS);
for (const [type, name] of [[Event, "timeStamp"], [AnimationTimeline, "currentTime"]]) {
  defineGetter(type.prototype, name, now);
}
defineGetter(BaseAudioContext.prototype, "currentTime", () => now() / 1000);

// A Weyl sequence through MurmurHash3's finaliser.
let chance = CONFIG.seed;
function randomBits() {
  let bits = (chance = (chance + 0x9e3779b9) | 0);
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return (bits ^ (bits >>> 16)) >>> 0;
}
Math.random = () => randomBits() / 2 ** 32;

// CSS animations are paused as they appear, and moved along by hand.
const ourAnimations = new WeakSet();

function isPausedByStyle(animation) {
  const { target, pseudoElement } = animation.effect;
  const isCss = animation instanceof CSSAnimation;
  return isCss && getComputedStyle(target, pseudoElement).animationPlayState === "paused";
}

/** True if one came to its end. */
function moveAnimations() {
  let ended = false;
  for (const animation of document.getAnimations()) {
    if (animation.playState === "running") {
      ourAnimations.add(animation);
      animation.pause();
      animation.currentTime = 0;
    } else if (ourAnimations.has(animation) && !isPausedByStyle(animation)) {
      animation.currentTime += FRAME_MS * animation.playbackRate;
      if (animation.currentTime >= animation.effect.getComputedTiming().endTime - ROUNDING_MS) {
        ourAnimations.delete(animation);
        animation.finish();
        ended = true;
      }
    } else {
      continue;
    }
    noteChange();
  }
  return ended;
}

const tasks = new MessageChannel();
const postTask = tasks.port2.postMessage.bind(tasks.port2);
const waitingForTask = [];
tasks.port1.onmessage = () => waitingForTask.shift()();

function nextTask() {
  postTask(0);
  return new Promise((resolve) => waitingForTask.push(resolve));
}

let hasPosted = false;
watchCalls(MessagePort.prototype, "postMessage", () => (hasPosted = true));

/** Lets promises settle, and the messages that frameworks schedule their work with arrive. */
async function settle() {
  for (let round = 0; round < MOST_SETTLING_ROUNDS; round++) {
    for (let link = 0; link < PROMISE_LINKS; link++) await null;
    if (!hasPosted) return;
    hasPosted = false;
    await nextTask();
  }
}

function realFrame() {
  return new Promise((resolve) => {
    real.requestAnimationFrame(resolve);
    real.setTimeout(resolve, LONGEST_REAL_FRAME_MS);
  });
}

function call(callback, args) {
  try {
    callback.apply(window, args);
  } catch (error) {
    reportError(error);
  }
}

function nextTimer(untilMs) {
  let first = null;
  for (const entry of timers) {
    if (entry[1].dueMs <= untilMs && (!first || entry[1].dueMs < first[1].dueMs)) first = entry;
  }
  return first;
}

async function passFrame() {
  const endMs = ++frameCount * FRAME_MS;
  reads = 0;
  moveSounds();
  for (let entry; (entry = nextTimer(endMs)); await settle()) {
    const [id, timer] = entry;
    nowMs = Math.max(nowMs, timer.dueMs);
    if (timer.everyMs) timer.dueMs += timer.everyMs;
    else timers.delete(id);
    inTimer = true;
    call(timer.run, timer.args);
    inTimer = false;
  }
  nowMs = Math.max(nowMs, endMs);
  for (const [id, callback] of [...frameCallbacks]) {
    if (frameCallbacks.delete(id)) call(callback, [nowMs]);
  }
  await settle();
  // The browser tells of an animation's end only when it next draws.
  if (moveAnimations()) await realFrame().then(nextTask);
}

let freeFrame = null;

/** From now on, frames pass by themselves at their true pace. */
async function runFreely() {
  const lagMs = real.now() - frameCount * FRAME_MS;
  for (;;) {
    freeFrame = (async () => {
      while (real.now() - lagMs < (frameCount + 0.5) * FRAME_MS) await realFrame();
      await passFrame();
    })();
    await freeFrame;
  }
}

// Time stands still while the page loads something, so that a slow load changes no frame.

const LONGEST_LOAD_MS = 3000; // a request that takes longer is probably meant to stay open

const loads = new Set();

function trackLoad(load) {
  const late = new Promise((resolve) => real.setTimeout(resolve, LONGEST_LOAD_MS));
  const over = Promise.race([load.catch(() => {}), late]).then(() => loads.delete(over));
  loads.add(over);
}

function trackEvents(target, ...names) {
  trackLoad(new Promise((resolve) => {
    for (const name of names) target.addEventListener(name, resolve, { once: true });
  }));
}

/** Calls `after` with the object and the result, each time that a method or a setter is used. */
function watchCalls(owner, name, after) {
  const property = Object.getOwnPropertyDescriptor(owner, name);
  const part = property.set ? "set" : "value";
  const watched = new Proxy(property[part], {
    apply(original, self, args) {
      const result = Reflect.apply(original, self, args);
      after(self, result);
      return result;
    },
  });
  Object.defineProperty(owner, name, { ...property, [part]: watched });
}

for (const [owner, ...names] of [
  [window, "fetch", "createImageBitmap"],
  [Response.prototype, "arrayBuffer", "blob", "json", "text"],
  [BaseAudioContext.prototype, "decodeAudioData"],
  [HTMLImageElement.prototype, "decode"],
  [FontFace.prototype, "load"],
]) {
  for (const name of names) watchCalls(owner, name, (_, promise) => trackLoad(promise));
}
watchCalls(XMLHttpRequest.prototype, "send", (request) => {
  if (request.readyState !== XMLHttpRequest.DONE) trackEvents(request, "loadend");
});
watchCalls(HTMLImageElement.prototype, "src", (image) => {
  if (image.loading !== "lazy" && image.getAttribute("src")) trackEvents(image, "load", "error");
});

async function finishLoads() {
  const giveUpMs = real.now() + LONGEST_LOAD_MS; // one load may lead to another for ever
  while (loads.size && real.now() < giveUpMs) await Promise.all(loads).then(nextTask);
}

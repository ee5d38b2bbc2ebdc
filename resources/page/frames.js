// A page passes each order on to its iframes, whatever their origin, over channels of our own.

const GREETING = "pixel pupil frame";
const LONGEST_ANSWER_MS = 5000;

const childPorts = new Map(); // by the iframe's window
const ownCreateImageBitmap = createImageBitmap.bind(window);

addEventListener("message", (event) => {
  if (event.data !== GREETING) return;
  event.stopImmediatePropagation();
  childPorts.get(event.source)?.onmessage?.({ data: null }); // the old page will never answer
  childPorts.set(event.source, event.ports[0]);
  noteChange();
}, true);

function childFrames() {
  if (!childPorts.size) return [];
  const frames = [...document.querySelectorAll("iframe, frame")];
  return frames.filter((frame) => childPorts.has(frame.contentWindow));
}

/** Null if the frame has gone away. */
function askFrame(frame, order) {
  const child = frame.contentWindow;
  const port = childPorts.get(child);
  return new Promise((resolve) => {
    port.onmessage = (event) => resolve(event.data);
    port.postMessage(order);
    const asked = port.onmessage;
    real.setTimeout(() => {
      if (port.onmessage === asked) resolve(null);
    }, LONGEST_ANSWER_MS);
  });
}

/** `obey` gives an answer whose layers' canvases are sent on as bitmaps. */
function serveParent(obey) {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = async ({ data }) => {
    const answer = await obey(data);
    try {
      for (const layer of answer.layers) layer.source = await ownCreateImageBitmap(layer.source);
      port1.postMessage(answer, answer.layers.map((layer) => layer.source));
    } catch {
      port1.postMessage({ changed: true, layers: [] }); // pictures from elsewhere have tainted one
    }
  };
  parent.postMessage(GREETING, "*", [port2]);
}

// WebGL is drawn by the processor here, so frames that nobody will see are not drawn.

const FRAMES_OF_A_HABIT = 20;
const habits = new Map(); // of each context: how many frames running it has drawn from scratch
let frameIsUnseen = false;
let missedDrawing = false;

// Without this, a WebGL canvas is blank by the time that we read it.
HTMLCanvasElement.prototype.getContext = new Proxy(HTMLCanvasElement.prototype.getContext, {
  apply: (getContext, canvas, [kind, options]) => Reflect.apply(getContext, canvas, [
    kind,
    String(kind).includes("webgl") ? { ...options, preserveDrawingBuffer: true } : options,
  ]),
});

const isOnScreen = (gl) => !gl.getParameter(gl.FRAMEBUFFER_BINDING);

function reachesAll(gl) {
  if (!gl.isEnabled(gl.SCISSOR_TEST)) return true;
  return covers(gl.getParameter(gl.SCISSOR_BOX), [0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight]);
}

function noteClear(gl, parts) {
  if (!(parts & gl.COLOR_BUFFER_BIT) || !isOnScreen(gl) || !reachesAll(gl)) return;
  const habit = habits.get(gl) ?? { frames: 0, last: 0 };
  if (habit.last === frameCount) return;
  const frames = habit.last === frameCount - 1 ? habit.frames + 1 : 1;
  habits.set(gl, { frames, last: frameCount, skips: frameIsUnseen && frames > FRAMES_OF_A_HABIT });
}

/** A game that broke its habit, and so still shows a frame that we left out. */
function lacksAFrame() {
  return missedDrawing || [...habits.values()].some((habit) => habit.skips);
}

for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext]) {
  for (const name of Object.getOwnPropertyNames(prototype)) {
    const draws = /^(clear$|draw(Range)?(Arrays|Elements))/.test(name);
    if (!draws && !/^(readPixels|copyTex)/.test(name)) continue;
    prototype[name] = new Proxy(prototype[name], {
      apply(original, gl, args) {
        if (name === "clear") noteClear(gl, args[0]);
        const isLeftOut = habits.get(gl)?.skips && isOnScreen(gl);
        missedDrawing ||= isLeftOut && !draws;
        if (!isLeftOut || !draws) return Reflect.apply(original, gl, args);
      },
    });
  }
}

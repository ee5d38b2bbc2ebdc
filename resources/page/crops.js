// Paints the canvases over a picture of the rest of the page, and cuts crops from that.

const WEIGHTS = {
  grey: [[0.299, 0.587, 0.114]],
  red: [[1, 0, 0]],
  green: [[0, 1, 0]],
  blue: [[0, 0, 1]],
  colour: [[1, 0, 0], [0, 1, 0], [0, 0, 1]],
};

let backdrop = null;
let easel = null;

async function setBackdrop(png) {
  const bytes = Uint8Array.from(atob(png), (character) => character.charCodeAt(0));
  backdrop = await ownCreateImageBitmap(new Blob([bytes]));
  const canvas = new OffscreenCanvas(backdrop.width, backdrop.height);
  easel = canvas.getContext("2d", { willReadFrequently: true });
}

/** RGBA. Throws if a canvas is tainted. */
function paint(rect, layers) {
  easel.drawImage(backdrop, ...rect, ...rect);
  for (const layer of layers) {
    easel.save();
    for (const clip of [rect, ...layer.clips]) {
      easel.beginPath();
      easel.rect(...clip);
      easel.clip();
    }
    if (layer.filter) easel.filter = layer.filter;
    easel.globalAlpha = layer.alpha;
    easel.imageSmoothingEnabled = layer.smooth;
    easel.drawImage(layer.source, ...layer.rect);
    easel.restore();
  }
  return easel.getImageData(...rect).data;
}

/** Adds each of `count` lines of `from` into the lines of `to` that it covers, by its share. */
function spread(count, newCount, add) {
  const scale = newCount / count;
  for (let line = 0; line < count; line++) {
    const start = line * scale, end = start + scale;
    for (let to = Math.floor(start); to < Math.min(end, newCount); to++) {
      add(line, to, Math.min(end, to + 1) - Math.max(start, to));
    }
  }
}

/** Averages over areas, as the scaler in capture/crops.py does. */
function shrink(rgba, [, , width, height], [newWidth, newHeight], colours) {
  const channels = WEIGHTS[colours];
  const result = new Uint8ClampedArray(newWidth * newHeight * channels.length);
  channels.forEach(([red, green, blue], channel) => {
    const rows = new Float32Array(width * newHeight);
    spread(height, newHeight, (y, row, share) => {
      for (let from = y * width * 4, to = row * width, end = to + width; to < end; to++, from += 4) {
        rows[to] += share * (red * rgba[from] + green * rgba[from + 1] + blue * rgba[from + 2]);
      }
    });
    const cells = new Float32Array(newWidth * newHeight);
    spread(width, newWidth, (x, column, share) => {
      for (let y = 0; y < newHeight; y++) cells[y * newWidth + column] += share * rows[y * width + x];
    });
    for (let at = 0; at < cells.length; at++) result[at * channels.length + channel] = cells[at];
  });
  return result;
}

function base64(bytes) {
  let text = "";
  for (let at = 0; at < bytes.length; at += 8192) {
    text += String.fromCharCode.apply(null, bytes.subarray(at, at + 8192));
  }
  return btoa(text);
}

/** `before` is the same rectangle a frame earlier, for a crop that wants the maximum of two. */
function cutCrop([rect, size, colours], layers, before) {
  const rgba = paint(rect, layers);
  if (before) for (let at = 0; at < rgba.length; at++) rgba[at] = Math.max(rgba[at], before[at]);
  return base64(shrink(rgba, rect, size, colours));
}

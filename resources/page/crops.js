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

function covers([x, y, width, height], [left, top, across, down]) {
  return x <= left && y <= top && x + width >= left + across && y + height >= top + down;
}

const canHalve = ([width, height], [newWidth, newHeight]) =>
  width % 2 === 0 && height % 2 === 0 && width >= 2 * newWidth && height >= 2 * newHeight;

/** Throws if a canvas is tainted. */
function paint([[x, y, width, height], newSize, , maxOfTwo], layers) {
  // Smoothing to exactly half the size averages each four pixels, far faster than we could.
  const isUnscaled = ({ source, rect }) => source.width === rect[2] && source.height === rect[3];
  const halves = !maxOfTwo && canHalve([width, height], newSize) && layers.every(isUnscaled);
  const size = halves ? [width / 2, height / 2] : [width, height];
  const across = size[0] / width, down = size[1] / height;
  easel.save();
  easel.beginPath();
  easel.rect(0, 0, ...size);
  easel.clip();
  easel.setTransform(across, 0, 0, down, -x * across, -y * down);
  easel.drawImage(backdrop, 0, 0);
  for (const layer of layers) {
    easel.save();
    for (const clip of layer.clips.filter((clip) => !covers(clip, layer.rect))) {
      easel.beginPath();
      easel.rect(...clip);
      easel.clip();
    }
    if (layer.filter) easel.filter = layer.filter;
    easel.globalAlpha = layer.alpha;
    easel.imageSmoothingEnabled = layer.smooth || halves;
    easel.drawImage(layer.source, ...layer.rect);
    easel.restore();
  }
  easel.restore();
  return easel.getImageData(0, 0, ...size);
}

function addRow(sums, to, pixels, from, width, red, green, blue) {
  for (let x = 0; x < width; x++) {
    const pixel = pixels[from + x];
    sums[to + x] += red * (pixel & 255) + green * ((pixel >> 8) & 255) + blue * ((pixel >> 16) & 255);
  }
}

function addColumn(sums, column, newWidth, rows, x, width, share) {
  for (let to = column, from = x; to < sums.length; to += newWidth, from += width) {
    sums[to] += share * rows[from];
  }
}

/** Tells `add` of each old line, each new line that it falls in, and its share of that one. */
function spread(count, newCount, add) {
  const scale = newCount / count;
  for (let line = 0; line < count; line++) {
    const start = line * scale, end = start + scale;
    for (let to = Math.floor(start); to < Math.min(end, newCount); to++) {
      add(line, to, Math.min(end, to + 1) - Math.max(start, to));
    }
  }
}

function halved({ data, width, height }) {
  const pixels = new Uint32Array(data.buffer), half = new Uint32Array(pixels.length / 4);
  for (let y = 0, to = 0; y < height; y += 2) {
    for (let at = y * width, end = at + width; at < end; at += 2) {
      const a = pixels[at], b = pixels[at + 1], c = pixels[at + width], d = pixels[at + width + 1];
      const redAndBlue = (a & 0xff00ff) + (b & 0xff00ff) + (c & 0xff00ff) + (d & 0xff00ff) + 0x20002;
      const green = (a & 0xff00) + (b & 0xff00) + (c & 0xff00) + (d & 0xff00) + 0x200;
      half[to++] = ((redAndBlue >> 2) & 0xff00ff) | ((green >> 2) & 0xff00);
    }
  }
  return { data: new Uint8Array(half.buffer), width: width / 2, height: height / 2 };
}

function withoutAlpha(rgba) {
  const rgb = new Uint8Array((rgba.length / 4) * 3);
  for (let from = 0, to = 0; to < rgb.length; from += 4, to += 3) {
    rgb[to] = rgba[from];
    rgb[to + 1] = rgba[from + 1];
    rgb[to + 2] = rgba[from + 2];
  }
  return rgb;
}

/** Halves, then averages over areas, as the scaler in capture/crops.py does. */
function shrink(image, [newWidth, newHeight], colours) {
  while (canHalve([image.width, image.height], [newWidth, newHeight])) image = halved(image);
  const { data: rgba, width, height } = image;
  if (colours === "colour" && width === newWidth && height === newHeight) return withoutAlpha(rgba);
  const channels = WEIGHTS[colours], pixels = new Int32Array(rgba.buffer);
  const result = new Uint8Array(newWidth * newHeight * channels.length);
  channels.forEach(([red, green, blue], channel) => {
    const rows = new Float32Array(width * newHeight), cells = new Float32Array(newWidth * newHeight);
    spread(height, newHeight, (y, row, share) =>
      addRow(rows, row * width, pixels, y * width, width, red * share, green * share, blue * share));
    spread(width, newWidth, (x, column, share) =>
      addColumn(cells, column, newWidth, rows, x, width, share));
    for (let at = 0; at < cells.length; at++) result[at * channels.length + channel] = cells[at] + 0.5;
  });
  return result;
}

function base64(bytes) {
  if (bytes.toBase64) return bytes.toBase64();
  let text = "";
  for (let at = 0; at < bytes.length; at += 8192) {
    text += String.fromCharCode.apply(null, bytes.subarray(at, at + 8192));
  }
  return btoa(text);
}

/** `before` is the same rectangle a frame earlier, for a crop that wants the maximum of two. */
function cutCrop(crop, layers, before) {
  const [, size, colours] = crop, image = paint(crop, layers), now = image.data, then = before?.data;
  if (then) for (let at = 0; at < now.length; at++) now[at] = Math.max(now[at], then[at]);
  return base64(shrink(image, size, colours));
}

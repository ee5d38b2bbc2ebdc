// Audio elements play by our clock, in silence. Games often wait for a jingle to end.

const playheads = new WeakMap(); // in seconds
const playingSounds = new Set();

function tellLater(sound, ...names) {
  setTimer(false, () => names.forEach((name) => sound.dispatchEvent(new Event(name))), 0);
}

HTMLAudioElement.prototype.play = async function () {
  if (playingSounds.has(this)) return;
  if (this.ended) this.currentTime = 0;
  if (!this.readyState && !this.error && (this.src || this.querySelector("source"))) {
    this.preload = "metadata";
    trackEvents(this, "loadedmetadata", "error");
  }
  playingSounds.add(this);
  tellLater(this, "play", "playing");
};

HTMLAudioElement.prototype.pause = function () {
  if (playingSounds.delete(this)) tellLater(this, "pause");
};

Object.defineProperties(HTMLAudioElement.prototype, {
  paused: { get() { return !playingSounds.has(this); } },
  ended: { get() { return !this.loop && this.currentTime >= this.duration; } },
  currentTime: {
    get() { return playheads.get(this) ?? 0; },
    set(seconds) {
      playheads.set(this, Number(seconds));
      tellLater(this, "seeked");
    },
  },
});

function moveSounds() {
  for (const sound of playingSounds) {
    const seconds = sound.currentTime + (FRAME_MS / 1000) * sound.playbackRate;
    const end = sound.duration || Infinity;
    playheads.set(sound, sound.loop ? seconds % end : Math.min(seconds, end));
    if (sound.ended) {
      playingSounds.delete(sound);
      tellLater(sound, "timeupdate", "pause", "ended");
    }
  }
}

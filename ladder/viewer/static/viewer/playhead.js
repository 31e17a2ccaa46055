// Where in the match we are, and the timer that moves us on.

export const SPEEDS = [0.5, 1, 2, 4, 8];

export class Playhead {
  index = 0;
  speed = 1;
  #timer = null;
  #changed;

  /** `changed(duration)` is called on every change; `duration` is the time to animate it in. */
  constructor(frames, changed) {
    this.frames = frames;
    this.#changed = changed;
  }

  get frame() {
    return this.frames[this.index];
  }

  get last() {
    return this.frames.length - 1;
  }

  get playing() {
    return this.#timer !== null;
  }

  /** Stop, and show a frame. Only a single step forward is animated. */
  go(index) {
    this.#stop();
    this.#show(Math.max(0, Math.min(this.last, index)));
  }

  /** Go to the nearest frame in a direction (1 or -1) that passes a test, else to that end. */
  seek(direction, wanted) {
    let index = this.index + direction;
    while (this.frames[index] && !wanted(this.frames[index])) index += direction;
    this.go(index);
  }

  /** Turns are entered at their last step, which shows what came of them. */
  turn(direction) {
    this.seek(direction, (frame) => this.frames[frame.index + 1]?.opens);
  }

  toggle() {
    if (this.playing) this.go(this.index);
    else this.#play(this.index === this.last ? 0 : this.index + 1);
  }

  #play(index) {
    this.#stop();
    if (index < this.last) this.#timer = setTimeout(() => this.#play(index + 1), this.#beat(index));
    this.#show(index);
  }

  #stop() {
    clearTimeout(this.#timer);
    this.#timer = null;
  }

  #show(index) {
    const forward = index === this.index + 1;
    this.index = index;
    this.#changed(forward ? Math.min(this.#beat(index) * 0.6, 1700) : 0);
  }

  /** How long a frame stays, in milliseconds: by how much there is to read, and to watch. */
  #beat(index) {
    const { words, marks, chapter } = this.frames[index];
    const brisk = chapter === this.frames[0].chapter ? 0.4 : 1;
    return (brisk * (350 + 17 * words.length + (marks.length ? 700 : 0))) / this.speed;
  }
}

// The recorded frames, read at any time between them. Offsets into a frame come from the scene.
"use strict";

const { Vector3, Quaternion, Matrix4 } = THREE;
const X = new Vector3(1, 0, 0), Y = new Vector3(0, 1, 0), Z = new Vector3(0, 0, 1);

/** Readers of an orientation, as the turn from the thing's own axes to the world's. */
const ORIENTATIONS = {
  // The rows of R are the frame's axes.
  frame(numbers, R) {
    const axes = [0, 3, 6].map((row) => new Vector3().fromArray(numbers, R + row));
    return new Quaternion().setFromRotationMatrix(new Matrix4().makeBasis(...axes));
  },
  Vec3: () => new Quaternion(),
  Rigid2: (numbers, r) => new Quaternion().setFromAxisAngle(Z, numbers[r + 2]),
  Rigid3: (numbers, r) => new Quaternion().fromArray(numbers, r + 3),
};

class Motion {
  constructor(frames) {
    this.frames = frames;
    this.times = Array.from(frames.elements, (data) => parseFloat(data.text));
    this.first = frames.get(0);
    this.gain = 1; // magnifies every departure from the first frame
    this.seek(this.times[0]);
  }

  seek(time) {
    const index = indexAt(this.times, time), next = Math.min(index + 1, this.times.length - 1);
    this.before = this.frames.get(index);
    this.after = this.frames.get(next);
    const span = this.times[next] - this.times[index];
    this.share = span > 0 ? Math.max(0, time - this.times[index]) / span : 0;
  }

  /** Calls `visit` at no more than `count` frames, evenly spread. */
  survey(count, visit) {
    const last = this.times.length - 1, steps = Math.min(count - 1, last);
    for (let step = 0; step <= steps; step++) {
      this.seek(this.times[step && Math.round((step * last) / steps)]);
      visit(step);
    }
  }

  number(offset) {
    return this.before[offset] + this.share * (this.after[offset] - this.before[offset]);
  }

  coordinate(offset) {
    return this.first[offset] + this.gain * (this.number(offset) - this.first[offset]);
  }

  position(r, template) {
    return new Vector3(this.coordinate(r), this.coordinate(r + 1), template === "Rigid2" ? 0 : this.coordinate(r + 2));
  }

  orientation(offset, template = "frame") {
    const read = ORIENTATIONS[template];
    const now = read(this.before, offset).slerp(read(this.after, offset), this.share);
    return this.gain === 1 ? now : read(this.first, offset).slerp(now, this.gain).normalize();
  }
}

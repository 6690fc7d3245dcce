// Turns the scene's shapes into pieces: unit solids, each with a function that places it at the motion's present time.
"use strict";

const COLORS = {
  body: 0x5b93cf, joint: 0xe0a030, structure: 0x8893a1, driver: 0x39424e, spring: 0x2f9e7a, load: 0xd6453d,
};

/** A helix of unit height about y, whose wire is round when it is five times as long as wide. */
function coil() {
  const path = new THREE.Curve();
  path.getPoint = (u) => {
    const radius = 0.5 * Math.min(1, 12 * u, 12 * (1 - u)), angle = 16 * Math.PI * u;
    return new Vector3(radius * Math.cos(angle), 5 * (u - 0.5), radius * Math.sin(angle));
  };
  return new THREE.TubeBufferGeometry(path, 160, 0.07, 6).scale(1, 0.2, 1);
}

/** Each fills the unit cube about the origin, and has its axis along y. */
const SOLIDS = {
  box: new THREE.BoxBufferGeometry(),
  cylinder: new THREE.CylinderBufferGeometry(0.5, 0.5, 1, 24),
  cone: new THREE.ConeBufferGeometry(0.5, 1, 16),
  sphere: new THREE.SphereBufferGeometry(0.5, 16, 12),
  centre: new THREE.SphereBufferGeometry(0.5, 24, 16), // of mass: quartered, so that its turning shows
  coil: coil(),
};

/** Sets of more points than this are drawn as dots. */
const MOST_SOLID_POINTS = 600;

const ORIGIN = new Vector3();
const vector = (list) => new Vector3().fromArray(list);

/** Places a solid from one point to another. A zero size would leave it without normals. */
function between(from, to, width, height = width) {
  const span = to.clone().sub(from), length = span.length();
  const turn = new Quaternion().setFromUnitVectors(Y, length > 0 ? span.divideScalar(length) : Y);
  const size = length > 0 ? new Vector3(width, length, height) : new Vector3();
  return new Matrix4().compose(from.clone().lerp(to, 0.5), turn, size.addScalar(1e-12));
}

function around(centre, size, turn = new Quaternion()) {
  return new Matrix4().compose(centre, turn, new Vector3().setScalar(size + 1e-12));
}

/** Places a solid about the origin, along an axis. */
function along(axis, length, width) {
  const end = vector(axis).setLength(length / 2);
  return between(end.clone().negate(), end, width);
}

/** Places a box from the origin to `span`, with its width as near to `across` as can be. */
function beam({ span, across, width, height }) {
  const length = vector(span), unit = length.clone().normalize();
  const third = [vector(across), unit.x === 0 ? X : Y, Z]
    .map((direction) => direction.clone().cross(unit))
    .find((normal) => normal.length() > 1e-9);
  if (!third) return around(ORIGIN, 0);
  const side = unit.cross(third.normalize()).multiplyScalar(width + 1e-12);
  return new Matrix4().makeBasis(side, length, third.multiplyScalar(height + 1e-12)).setPosition(length.divideScalar(2));
}

/**
 * One method for each kind of shape. Things that have no size of their own are measured in `unit`,
 * which the stage sets once it has seen the whole motion.
 */
class Pieces {
  constructor(shapes, motion) {
    Object.assign(this, { motion, list: [], clouds: [], planes: [], loads: [], unit: 0, reach: 0 });
    this.heaviest = shapes.reduce((most, shape) => Math.max(most, shape.m ?? 0), Number.MIN_VALUE);
    this.peaks = { force: Number.MIN_VALUE, torque: Number.MIN_VALUE };
    for (const shape of shapes) {
      this.shape = shape;
      this[shape.kind](shape);
    }
  }

  add(solid, role, place, isLoad = false) {
    this.list.push({ solid, color: this.shape.color ?? COLORS[role], place, isLoad });
  }

  /** Adds a solid that is placed in a moving frame's own axes. */
  carry({ r, R }, solid, role, place) {
    const { motion } = this;
    this.add(solid, role, () => around(motion.position(r), 1, motion.orientation(R)).multiply(place()));
  }

  /** Adds a solid along the line between two moving points, or the share of it from `start` to `end`. */
  join({ a, b }, solid, role, width, start = 0, end = 1) {
    this.add(solid, role, () => {
      const from = this.motion.position(a), to = this.motion.position(b);
      return between(from.clone().lerp(to, start), from.lerp(to, end), width * this.unit);
    });
  }

  mark(r, solid, role, size) {
    this.add(solid, role, () => around(this.motion.position(r), size * this.unit));
  }

  /** Adds an arrow, with a second head for a torque. */
  point(tail, span, heads) {
    const part = (solid, width, ends) => this.add(solid, "load", () => {
      const from = tail(), whole = span(), length = whole.length(), head = Math.min(2.2 * this.unit, length / 3);
      const [a, b] = ends(length, head).map((distance) => from.clone().addScaledVector(whole, distance / (length || 1)));
      return between(a, b, width * head);
    }, true);
    part("cylinder", 0.16, (length, head) => [0, length - head]);
    for (let i = 0; i < heads; i++) part("cone", 0.55, (length, head) => [length - (i + 1) * head, length - i * head]);
  }

  /** Adds an arrow whose greatest length in the run, among those of its kind, is `reach`. */
  load({ kind, r, R, inputs }, heads) {
    const { motion } = this;
    const value = () => vector(inputs.map((offset) => motion.number(offset)));
    this.loads.push(() => (this.peaks[kind] = Math.max(this.peaks[kind], value().length())));
    this.point(() => motion.position(r), () => {
      const span = value().multiplyScalar(this.reach).divideScalar(Math.max(this.peaks[kind], 1e-300));
      return R === undefined ? span : span.applyQuaternion(motion.orientation(R));
    }, heads);
  }

  girth(m) { return this.unit * (2 + 3 * Math.cbrt(m / this.heaviest)); }

  anchor({ r }) { this.mark(r, "box", "structure", 1.8); }
  driver({ r }) { this.mark(r, "box", "driver", 2.6); }
  ball({ r }) { this.mark(r, "sphere", "joint", 2); }
  particle({ r, m }) { this.add("sphere", "body", () => around(this.motion.position(r), this.girth(m))); }

  body({ pose, centre, m }) {
    this.carry(pose, "cylinder", "body", () => between(ORIGIN, vector(centre), 0.8 * this.unit));
    this.carry(pose, "centre", "body", () => around(vector(centre), this.girth(m)));
  }

  link({ pose, span, centre, m }) {
    this.carry(pose, "cylinder", "body", () => between(ORIGIN, vector(span), 1.3 * this.unit));
    this.carry(pose, "centre", "body", () => around(vector(centre), 0.7 * this.girth(m)));
  }

  box(shape) {
    const place = beam(shape);
    this.carry(shape.pose, "box", "body", () => place);
  }

  cylinder({ pose, span, width }) {
    const place = between(ORIGIN, vector(span), width);
    this.carry(pose, "cylinder", "body", () => place);
  }

  hinge({ pose, axis }) { this.carry(pose, "cylinder", "joint", () => along(axis, 3.2 * this.unit, 1.7 * this.unit)); }
  puck({ pose, axis }) { this.carry(pose, "cylinder", "joint", () => along(axis, 0.5 * this.unit, 4 * this.unit)); }

  slide({ a, pose, axis }) {
    this.join({ a, b: pose.r }, "cylinder", "structure", 0.5);
    this.carry(pose, "box", "joint", () => along(axis, 2.6 * this.unit, 1.5 * this.unit));
  }

  rod(ends) { this.join(ends, "cylinder", "structure", 0.7); }
  cable(ends) { this.join(ends, "cylinder", "spring", 0.45); }
  spring(ends) { this.join(ends, "coil", "spring", 2.6); }

  damper(ends) {
    this.join(ends, "cylinder", "structure", 0.4);
    this.join(ends, "cylinder", "driver", 1.3, 0.2, 0.6);
  }

  force(shape) { this.load(shape, 1); }
  torque(shape) { this.load(shape, 2); }
  arrow({ r, template, span }) { this.point(() => this.motion.position(r, template), () => vector(span), 1); }
  plane(shape) { this.planes.push(shape); }
  edges({ set, edges, color }) { this.clouds.push({ set, edges, color: color ?? COLORS.spring }); }

  points({ set, color }) {
    const { motion } = this, { template } = set;
    if (set.size > MOST_SOLID_POINTS) {
      this.clouds.push({ set, color: color ?? COLORS.body });
      return;
    }
    const [solid, size] = template === "Vec3" ? ["sphere", Math.min(3, 6 / Math.cbrt(set.size))] : ["box", 3];
    for (let r = set.r; r < set.r + set.size * set.stride; r += set.stride) {
      this.add(solid, "body", () => around(motion.position(r, template), size * this.unit, motion.orientation(r, template)));
    }
  }
}

// The things in the 3D view: the pieces, point clouds, planes and a floor, all sized from the motion itself.
"use strict";

const CORNERS = [0, 1, 2, 3, 4, 5, 6, 7].map((i) => new Vector3(i & 1, (i >> 1) & 1, i >> 2).subScalar(0.5));

/** A white texture with some rectangles shaded, each as [x, y, width, height] out of 256. */
function shaded(rectangles) {
  const canvas = element("canvas", { width: 256, height: 256 }), pen = canvas.getContext("2d");
  pen.fillStyle = "white";
  pen.fillRect(0, 0, 256, 256);
  pen.fillStyle = "#9a9a9a";
  for (const rectangle of rectangles) pen.fillRect(...rectangle);
  return new THREE.CanvasTexture(canvas);
}

const TEXTURES = {
  box: shaded([[0, 0, 256, 2], [0, 254, 256, 2], [0, 0, 2, 256], [254, 0, 2, 256]]),
  centre: shaded([[0, 0, 64, 128], [64, 128, 64, 128], [128, 0, 64, 128], [192, 128, 64, 128]]),
};

/** A material's settings for a colour, which is a number or { red, green, blue, opacity }. */
function paint(color) {
  if (!Array.isArray(color)) return { color };
  const [red, green, blue, opacity = 1] = color;
  return { color: new THREE.Color(red, green, blue), opacity, transparent: opacity < 1 };
}

class Stage {
  constructor({ shapes, down }, motion) {
    this.motion = motion;
    this.up = vector(down).normalize().negate();
    this.pieces = new Pieces(shapes, motion);
    this.scene = new THREE.Scene();
    this.updates = [];
    this.measure();
    this.addPieces();
    for (const cloud of this.pieces.clouds) this.addCloud(cloud);
  }

  /** Points that outline what is shown now. */
  outline(withLoads) {
    const points = [];
    for (const { place, isLoad } of this.pieces.list) {
      if (isLoad && !withLoads) continue;
      const matrix = place();
      for (const corner of CORNERS) points.push(corner.clone().applyMatrix4(matrix));
    }
    for (const { set } of this.pieces.clouds) {
      const skip = Math.ceil(set.size / 2000);
      for (let i = 0; i < set.size; i += skip) points.push(this.motion.position(set.r + i * set.stride, set.template));
    }
    return points;
  }

  /** The box that holds the whole motion, and the largest that one instant needs. */
  extent(withLoads) {
    const whole = new THREE.Box3(), instant = new Vector3();
    let start, travel = 0;
    this.motion.survey(Math.max(3, Math.min(150, Math.round(2e4 / (this.pieces.list.length + 100)))), () => {
      const points = this.outline(withLoads), box = new THREE.Box3().setFromPoints(points);
      start ??= points;
      points.forEach((point, i) => (travel = Math.max(travel, point.distanceTo(start[i]))));
      whole.union(box);
      instant.max(box.getSize(new Vector3()));
    });
    return { whole, instant, travel };
  }

  /** Sizes the markers and arrows, and finds how much a motion too small to see should be magnified. */
  measure() {
    const { pieces, motion } = this, { whole, instant, travel } = this.extent(false);
    const sizes = [instant.length(), whole.getSize(new Vector3()).length()];
    const size = sizes.find((length) => length > 1e-9) ?? 1;
    const crowding = Math.max(1, Math.sqrt(pieces.list.length / 30));
    Object.assign(pieces, { unit: (0.024 * size) / crowding, reach: 0.3 * size });
    if (pieces.loads.length > 0) motion.survey(Infinity, () => pieces.loads.forEach((note) => note()));
    this.gain = travel > 1e-6 * size && travel < 0.02 * size ? roundDown((0.1 * size) / travel) : 1;
  }

  /** One draw call for all the pieces of one solid and colour. */
  addPieces() {
    const batches = new Map();
    for (const piece of this.pieces.list) {
      const key = `${piece.solid} ${piece.color}`;
      if (!batches.has(key)) batches.set(key, []);
      batches.get(key).push(piece);
    }
    for (const batch of batches.values()) {
      const { solid, color } = batch[0];
      const material = new THREE.MeshPhongMaterial({ ...paint(color), map: TEXTURES[solid] ?? null });
      const mesh = new THREE.InstancedMesh(SOLIDS[solid].clone(), material, batch.length);
      this.show(mesh, () => {
        batch.forEach((piece, i) => mesh.setMatrixAt(i, piece.place()));
        mesh.instanceMatrix.needsUpdate = true;
      });
    }
  }

  addCloud({ set, edges, color }) {
    const positions = new THREE.BufferAttribute(new Float32Array(3 * set.size), 3);
    const geometry = new THREE.BufferGeometry().setAttribute("position", positions);
    if (edges) geometry.setIndex(edges);
    const axes = set.template === "Rigid2" ? 2 : 3;
    const cloud = edges
      ? new THREE.LineSegments(geometry, new THREE.LineBasicMaterial(paint(color)))
      : new THREE.Points(geometry, new THREE.PointsMaterial({ ...paint(color), size: 2, sizeAttenuation: false }));
    this.show(cloud, () => {
      for (let i = 0; i < set.size; i++) {
        for (let k = 0; k < axes; k++) positions.array[3 * i + k] = this.motion.coordinate(set.r + i * set.stride + k);
      }
      positions.needsUpdate = true;
    });
  }

  show(object, update) {
    object.frustumCulled = false; // its bounds change at every frame
    this.scene.add(object);
    this.updates.push(update);
  }

  /** Lays a grid under a box, and the model's planes through it. Returns the grid's spacing. */
  furnish(box) {
    const centre = box.getCenter(new Vector3()), size = box.getSize(new Vector3()), width = size.length();
    const spacing = roundDown(width / 8), cells = 2 * Math.ceil((0.6 * width) / spacing);
    const grid = new THREE.GridHelper(cells * spacing, cells, 0xc9d0da, 0xc9d0da);
    const depth = size.multiply(this.up).toArray().reduce((sum, part) => sum + Math.abs(part) / 2, 0);
    grid.position.copy(centre).addScaledVector(this.up, -depth);
    grid.quaternion.setFromUnitVectors(Y, this.up);

    this.scene.remove(this.furniture);
    this.furniture = new THREE.Group().add(grid);
    for (const { axis, d, color } of this.pieces.planes) {
      const look = { ...paint(color ?? COLORS.structure), opacity: 0.3, transparent: true, side: THREE.DoubleSide };
      const plane = new THREE.Mesh(new THREE.PlaneBufferGeometry(width, width), new THREE.MeshBasicMaterial(look));
      new THREE.Plane(vector(axis), -d).projectPoint(centre, plane.position);
      plane.quaternion.setFromUnitVectors(Z, vector(axis));
      this.furniture.add(plane);
    }
    this.scene.add(this.furniture);
    return spacing;
  }

  seek(time) {
    this.motion.seek(time);
    for (const update of this.updates) update();
  }
}

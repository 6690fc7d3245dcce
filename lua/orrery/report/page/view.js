// The 3D view: its camera, lights and captions. It draws only when something has changed.
"use strict";

class View {
  constructor(stage, container) {
    const canvas = container.querySelector("canvas");
    this.stage = stage;
    this.time = stage.motion.times[0];
    this.renderer = new THREE.WebGLRenderer({ canvas, antialias: true, alpha: true, preserveDrawingBuffer: true });
    this.renderer.setPixelRatio(devicePixelRatio);

    this.camera = new THREE.PerspectiveCamera(28);
    this.camera.up.copy(stage.up);
    const lamp = new THREE.DirectionalLight(0xffffff, 0.55);
    lamp.position.set(-0.4, 0.8, 1);
    this.camera.add(lamp, lamp.target);
    stage.scene.add(this.camera, new THREE.AmbientLight(0xffffff, 0.6));

    this.controls = new THREE.OrbitControls(this.camera, canvas);
    this.controls.enableKeys = false;
    this.controls.addEventListener("change", () => this.draw());
    this.resize(container);
    new ResizeObserver(() => this.resize(container)).observe(container);
  }

  resize({ clientWidth, clientHeight }) {
    this.renderer.setSize(clientWidth, clientHeight, false);
    this.camera.aspect = clientWidth / clientHeight;
    this.draw();
  }

  /** Takes in the motion at a magnification. Returns whether it ranges so far that the camera had better follow. */
  magnify(gain) {
    this.stage.motion.gain = gain;
    this.extent = this.stage.extent(true);
    const { whole, instant } = this.extent, spacing = this.stage.furnish(whole);
    byId("caption").textContent = (gain > 1 ? `motion magnified ${gain} times · ` : "") + `grid ${format(spacing)} m`;
    return whole.getSize(new Vector3()).length() > 6 * instant.length() && this.stage.pieces.list.length > 2;
  }

  /** From a little above, and a little aside of the level axis along which the scene is thinnest. */
  direction(size) {
    const { up } = this.stage;
    const level = [Z, X, Y].filter((axis) => Math.abs(axis.dot(up)) < 0.8);
    const facing = level.reduce((best, axis) => (axis.dot(size) < 0.5 * best.dot(size) ? axis : best));
    return facing.clone().projectOnPlane(up).normalize().applyAxisAngle(up, 0.45).addScaledVector(up, 0.32).normalize();
  }

  centre() {
    return new THREE.Box3().setFromPoints(this.stage.outline(false)).getCenter(new Vector3());
  }

  /** Frames the whole motion or, when following, the mechanism where it is now. */
  fit(following) {
    const { camera, controls, extent } = this;
    const size = following ? extent.instant : extent.whole.getSize(new Vector3()), direction = this.direction(size);
    const toCamera = new Matrix4().lookAt(direction, ORIGIN, camera.up).transpose();
    const slope = Math.tan((camera.fov * Math.PI) / 360);
    const distances = CORNERS.map((corner) => {
      const { x, y, z } = corner.clone().multiply(size).applyMatrix4(toCamera);
      return z + (1.12 * Math.max(Math.abs(x) / camera.aspect, Math.abs(y))) / slope;
    });
    this.stage.seek(this.time);
    this.followed = following ? this.centre() : null;
    controls.target.copy(this.followed ?? extent.whole.getCenter(new Vector3()));
    camera.position.copy(controls.target).addScaledVector(direction, Math.max(...distances));
    controls.update();
    this.draw();
  }

  seek(time) {
    this.time = time;
    this.stage.seek(time);
    if (this.followed) {
      const shift = this.centre().sub(this.followed);
      for (const point of [this.followed, this.controls.target, this.camera.position]) point.add(shift);
    }
    this.draw();
  }

  draw() {
    const { camera } = this, distance = camera.position.distanceTo(this.controls.target) || 1;
    Object.assign(camera, { near: distance / 50, far: distance * 50 }).updateProjectionMatrix();
    this.renderer.render(this.stage.scene, camera);
    [X, Y, Z].forEach((axis, i) => {
      const { x, y } = axis.clone().transformDirection(camera.matrixWorldInverse);
      const [line, label] = byId("axes").children[i].children;
      line.setAttribute("x2", 24 * x);
      line.setAttribute("y2", -24 * y);
      label.setAttribute("transform", `translate(${32 * x} ${-32 * y})`);
    });
  }
}

// Ties the animation, its controls and the plots to one clock.
"use strict";

class Player {
  constructor(times) {
    Object.assign(this, { start: times[0], duration: times.at(-1) - times[0], time: times[0], followers: [] });
    this.request = null; // for the next frame, while playing
  }

  seek(time) {
    this.time = time;
    byId("scrub").value = (time - this.start) / (this.duration || 1);
    const decimals = Math.min(12, Math.max(0, 3 - Math.floor(Math.log10(this.duration || 1))));
    byId("clock").value = `${time.toFixed(decimals)} s`;
    for (const follower of this.followers) follower.seek(time);
  }

  toggle() {
    const playing = this.request === null;
    byId("play").textContent = playing ? "Pause" : "Play";
    cancelAnimationFrame(this.request);
    this.request = null;
    let before;
    const advance = (now) => {
      const passed = ((now - (before ?? now)) / 1000) * byId("speed").value;
      before = now;
      this.seek(this.start + ((this.time - this.start + passed) % (this.duration || Number.MIN_VALUE)));
      this.request = requestAnimationFrame(advance);
    };
    if (playing) this.request = requestAnimationFrame(advance);
  }
}

/** Fills a menu with factors, and chooses one. */
function offer(menu, factors, chosen) {
  for (const factor of [...new Set([...factors, chosen])].sort((a, b) => a - b)) {
    menu.add(new Option(`${format(factor)}×`, factor, false, factor === chosen));
  }
}

function animate(scene, player) {
  byId("animation").hidden = false;
  const stage = new Stage(scene, new Motion(new Store("frame"))), view = new View(stage, byId("view"));
  const fit = () => view.fit(byId("follow").checked);
  player.followers.push(view);

  // Real time, unless that would be over too soon or take too long.
  const speed = player.duration > 0 && (player.duration < 2 || player.duration > 40) ? roundDown(player.duration / 6) : 1;
  offer(byId("speed"), [1, ...[0.1, 0.2, 0.5, 2, 5].map((factor) => Number(format(factor * speed)))], speed);
  offer(byId("magnify"), [1, 2, 5, 10, 20, 50, 100], stage.gain);
  byId("follow").checked = view.magnify(stage.gain);
  fit();

  byId("play").onclick = () => player.toggle();
  byId("scrub").oninput = ({ target }) => player.seek(player.start + target.value * player.duration);
  byId("follow").onchange = byId("fit").onclick = fit;
  byId("magnify").onchange = ({ target }) => {
    view.magnify(Number(target.value));
    fit();
  };
}

/** Why there can be no animation, if there cannot. */
function obstacle(scene) {
  if (!scene) return "No poses were recorded. For an animation, start with animation = true, or use orrery run -o FILE.html.";
  if (scene.shapes.every((shape) => shape.kind === "plane")) return "This model has nothing to draw.";
  if (!element("canvas").getContext("webgl")) return "The animation needs WebGL, which this browser has turned off.";
  return null;
}

function main() {
  const manifest = JSON.parse(byId("manifest").text), columns = new Store("column");
  if (columns.get(0).length === 0) {
    byId("graphs").hidden = true;
    return;
  }
  const player = new Player(columns.get(0)), why = obstacle(manifest.scene);
  if (why) Object.assign(byId("no-animation"), { hidden: false, textContent: why });
  else animate(manifest.scene, player);
  player.followers.push(new Plots(manifest, columns, (time) => player.seek(time)));
  player.seek(player.start);
}

main();

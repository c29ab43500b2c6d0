// Draws the border with a depth buffer on a plain canvas, so that it needs neither WebGL nor a network.
const decode = (text, Type) => new Type(Uint8Array.from(atob(text), (c) => c.charCodeAt(0)).buffer);
const [canvas, choice, slider, readout] = ["surface", "sweep", "level", "betti"].map((id) => document.getElementById(id));
const context = canvas.getContext("2d");
const centres = decode(surface.centres, Float32Array);
const normals = decode(surface.normals, Int8Array);
const [low, high] = surface.bounds;
const middle = low.map((value, axis) => (value + high[axis]) / 2);
const size = low.map((value, axis) => high[axis] - value);
const stretch = Math.min(2.5, (2.2 * size[1]) / Math.max(size[0], 1)); // time is drawn longer
const zoom = Math.min(canvas.height / (1.1 * size[1] + 0.25 * stretch * size[0]), canvas.width / (1.15 * Math.hypot(stretch * size[0], size[2])));
const view = { yaw: 0.6, pitch: 0.25 };

for (const sweep of surface.sweeps) {
  sweep.levels = decode(sweep.levels, Uint16Array);
  choice.add(new Option(sweep.name));
}

function turn(t, y, x) {
  const across = x * Math.cos(view.yaw) + t * Math.sin(view.yaw);
  const deep = t * Math.cos(view.yaw) - x * Math.sin(view.yaw);
  return [across, y * Math.cos(view.pitch) - deep * Math.sin(view.pitch), deep * Math.cos(view.pitch) + y * Math.sin(view.pitch)];
}

function project(t, y, x) {
  const [across, down, deep] = turn((t - middle[0]) * stretch, y - middle[1], x - middle[2]);
  return [canvas.width / 2 + zoom * across, canvas.height / 2 + zoom * down, deep];
}

function drawFaces(sweep, share) {
  const image = context.createImageData(canvas.width, canvas.height);
  const depths = new Float32Array(canvas.width * canvas.height).fill(Infinity);
  const [wide, tall] = [Math.ceil(zoom * Math.max(stretch, 1)), Math.ceil(zoom * 1.3)];
  sweep.levels.forEach((level, face) => {
    const [x, y, deep] = project(...centres.subarray(3 * face, 3 * face + 3));
    const [a, b, c] = turn(...normals.subarray(3 * face, 3 * face + 3));
    const light = 0.45 + (0.55 * Math.abs(0.3 * a + 0.6 * b + 0.74 * c)) / 127;
    const swept = level <= Math.round(share * 65535);
    const depth = swept ? deep : deep + 1e4; // what is yet to come never hides what is there
    const colour = [125 * light, 170 * light, 200 * light, swept ? 255 : 45];
    const [left, top] = [Math.round(x - wide / 2), Math.round(y - tall / 2)];
    for (let row = Math.max(top, 0); row < Math.min(top + tall, canvas.height); row++) {
      for (let column = Math.max(left, 0); column < Math.min(left + wide, canvas.width); column++) {
        const pixel = row * canvas.width + column;
        if (depth < depths[pixel]) {
          depths[pixel] = depth;
          image.data.set(colour, 4 * pixel);
        }
      }
    }
  });
  context.putImageData(image, 0, 0);
}

function drawPlane(direction, value) {
  const corner = (bits) => [0, 1, 2].map((axis) => (bits >> axis & 1 ? high : low)[axis]);
  const height = (point) => point.reduce((sum, part, axis) => sum + part * direction[axis], -value);
  const points = [];
  for (let bits = 0; bits < 8; bits++) {
    for (const step of [1, 2, 4].filter((bit) => !(bits & bit))) {
      const [from, to] = [corner(bits), corner(bits | step)];
      const along = height(from) / (height(from) - height(to));
      if (along >= 0 && along <= 1) points.push(project(...from.map((part, axis) => part + along * (to[axis] - part))));
    }
  }
  const mean = [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);
  const angle = (point) => Math.atan2(point[1] - mean[1], point[0] - mean[0]);
  context.beginPath();
  points.sort((one, other) => angle(one) - angle(other)).forEach(([x, y]) => context.lineTo(x, y));
  context.closePath();
  Object.assign(context, { fillStyle: "#00000012", strokeStyle: "#555" });
  context.fill();
  context.stroke();
}

function draw() {
  const sweep = surface.sweeps[choice.selectedIndex];
  const share = slider.value / slider.max;
  const value = sweep.low + share * sweep.span;
  drawFaces(sweep, share);
  if (sweep.direction) drawPlane(sweep.direction, value);
  const [components, tunnels] = sweep.bars.map((bars, dimension) => {
    const alive = bars.filter(([birth, death]) => birth <= value && value < death);
    context.fillStyle = ["#003f88", "#d55e00"][dimension];
    for (const [x, y] of alive.map((bar) => project(...bar.slice(2)))) {
      context.beginPath();
      context.arc(x, y, 3, 0, 2 * Math.PI);
      context.fill();
    }
    return alive.length;
  });
  readout.value = `at ${value.toFixed(1)}: components ${components}, tunnels ${tunnels}`;
}

choice.oninput = slider.oninput = draw;
canvas.onpointermove = (event) => {
  if (!event.buttons) return;
  view.yaw += event.movementX / 150;
  view.pitch += event.movementY / 150;
  draw();
};
draw();

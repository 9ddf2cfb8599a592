R"page(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{{name}} · isograd</title>
<style>
  body { margin: 0; height: 100vh; display: grid; grid-template: auto minmax(0, 1fr) / minmax(0, 1fr) min(36rem, 45vw);
         font: 14px/1.4 system-ui, sans-serif; color: #101828; background: white; }
  h1, h2, h3 { margin: .5rem 0 .2rem; font-size: 1rem; overflow-wrap: anywhere; }
  p, dl { margin: .2rem 0; overflow-wrap: anywhere; }
  nav { grid-column: 1 / 3; display: flex; flex-wrap: wrap; gap: .3rem .8rem; align-items: center; padding: .4rem .8rem;
        border-bottom: 1px solid #d0d5dd; }
  nav h1 { margin: 0; }
  #scale { margin-left: auto; padding: 0 .4rem; word-spacing: 3rem; border: 1px solid #d0d5dd;
           background: linear-gradient(to right, #fff, #ffd9a5 25%, #ff694b); }
  main { overflow: auto; background: #f2f4f7; cursor: grab; user-select: none; }
  main svg { display: block; margin: auto; }
  .graph > polygon { fill: none; }
  .node { cursor: pointer; }
  .node.chosen path, .edge.chosen path, .edge.chosen polygon { stroke: #1552d8; stroke-width: 3; }
  .node.unmatched { opacity: .2; }
  aside { display: flex; flex-direction: column; border-left: 1px solid #d0d5dd; }
  #search { margin: .5rem .8rem; padding: .3rem; font: inherit; }
  #rows { flex: 0 1 auto; max-height: 28%; overflow: auto; border-bottom: 1px solid #d0d5dd; }
  #rows a:not([hidden]) { display: flex; justify-content: space-between; gap: 1rem; padding: .1rem .8rem .1rem .4rem;
                          border-left: .5rem solid; color: inherit; text-decoration: none; white-space: nowrap; }
  #rows a:hover, #rows a.chosen { background: #e3ecff; }
  #details { flex: 1 1 0; overflow: auto; padding: 0 .8rem; }
  dd { margin-left: 1.2rem; color: #475467; }
  pre { margin: 0; padding: .4rem; overflow-x: auto; background: #f2f4f7; font-size: 12px; }
</style>
<nav>
  <h1>{{name}}</h1>
  <span>{{summary}}</span>
  <span id="scale">quick slowest</span>
  <span>
    <button id="out" aria-label="Zoom out">−</button>
    <button id="in" aria-label="Zoom in">+</button>
    <button id="fit">Fit</button>
  </span>
</nav>
<main tabindex="0">{{drawing}}</main>
<aside>
  <input id="search" type="search" placeholder="Find a node, an operator, a tensor or a source line" aria-label="Find">
  <div id="rows">{{rows}}</div>
  <div id="details"></div>
</aside>
{{details}}
<script>
"use strict";
const byId = id => document.getElementById(id);
const view = document.querySelector("main");
const drawing = view.querySelector("svg");
const {width, height} = drawing.viewBox.baseVal;
const kernels = new Map([...byId("rows").children].map(row => {
  const index = row.hash.slice(1), details = byId("details" + index).content;
  const text = [...details.querySelectorAll("header, dl")].map(part => part.textContent).join().toLowerCase();
  return [index, {row, details, text, box: byId("k" + index)}];
}));
let scale = 1;

// Keeps what lies at (x, y) of the window in its place.
function zoom(wanted, x = view.clientWidth / 2, y = view.offsetTop + view.clientHeight / 2) {
  const before = drawing.getBoundingClientRect();
  scale = Math.min(4, Math.max(wanted, Math.min(0.5, fitted())));
  drawing.setAttribute("width", width * scale);
  drawing.setAttribute("height", height * scale);
  const after = drawing.getBoundingClientRect();
  view.scrollBy(after.left + (x - before.left) * after.width / before.width - x,
                after.top + (y - before.top) * after.height / before.height - y);
}

function fitted() { return 0.98 * Math.min(view.clientWidth / width, view.clientHeight / height); }

function reveal(box) {
  if (scale < 0.45) zoom(1.2);
  const inner = box.getBoundingClientRect(), outer = view.getBoundingClientRect();
  if (inner.left < outer.left || inner.right > outer.right || inner.top < outer.top || inner.bottom > outer.bottom) {
    box.scrollIntoView({block: "center", inline: "center"});
  }
}

// The address names the chosen kernel, so links and the Back button work.
function showChosen() {
  const index = kernels.has(location.hash.slice(1)) ? location.hash.slice(1) : kernels.keys().next().value;
  if (index === undefined) return;
  const {row, details, box} = kernels.get(index);
  for (const old of document.querySelectorAll(".chosen")) old.classList.remove("chosen");
  const arrows = drawing.querySelectorAll(`.edge[id^="e${index}_"], .edge[id$="_${index}"]`);
  for (const element of [row, box, ...arrows]) element.classList.add("chosen");
  byId("details").replaceChildren(details.cloneNode(true));
  byId("details").scrollTop = 0;
  const code = byId("details").querySelector(".code"), shared = /^; the code of kernel (\d+)$/m.exec(code.textContent);
  if (shared) code.append(kernels.get(shared[1]).details.querySelector(".code").textContent);
  row.scrollIntoView({block: "nearest"});
  reveal(box);
}

byId("search").oninput = event => {
  const wanted = event.target.value.trim().toLowerCase();
  for (const {row, text, box} of kernels.values()) {
    row.hidden = !text.includes(wanted);
    box.classList.toggle("unmatched", row.hidden);
  }
};
byId("search").onkeydown = event => {
  if (event.key === "Enter") byId("rows").querySelector("a:not([hidden])")?.click();
};
byId("in").onclick = () => zoom(scale * 1.5);
byId("out").onclick = () => zoom(scale / 1.5);
byId("fit").onclick = () => zoom(fitted());
view.addEventListener("wheel", event => {
  if (!event.ctrlKey) return;
  event.preventDefault();
  zoom(scale * (event.deltaY < 0 ? 1.2 : 1 / 1.2), event.clientX, event.clientY);
}, {passive: false});

let dragged = 0;
view.onmousedown = () => { dragged = 0; };
view.onmousemove = event => {
  if (event.buttons !== 1) return;
  dragged += Math.abs(event.movementX) + Math.abs(event.movementY);
  view.scrollBy(-event.movementX, -event.movementY);
};
view.onclick = event => {
  const box = event.target.closest(".node");
  if (box && dragged < 5) location.hash = box.id.slice(1);
};

for (const title of drawing.querySelectorAll("title")) title.remove();
window.onhashchange = showChosen;
zoom(Math.min(1.3, fitted()));
showChosen();
</script>
)page"

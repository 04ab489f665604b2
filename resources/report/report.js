// Folds and zooms the tree. The cards come ready drawn; this places them and joins them with ribbons.
'use strict';
(() => {
  const viewer = document.getElementById('viewer');
  const svg = viewer.querySelector('svg');
  const stage = svg.querySelector('g');
  // Parents come before their children.
  const nodes = JSON.parse(document.getElementById('nodes').textContent);
  const [GAP, BEND, FOOT, FIRST_LEAVES] = [18, 40, 24, 10];
  const view = {x: 0, y: 0, zoom: 1};
  let bounds;

  nodes.forEach((node, index) => {
    Object.assign(node, {index, children: [], x: 0, y: 0, up: nodes[node.parent]});
    node.level = node.up ? node.up.level + 1 : 0;
    node.up?.children.push(node);
  });
  const shownChildren = node => node.folded ? [] : node.children;

  // Packs subtrees by their extents on each level, which are kept deepest first so that a parent only adds its own.
  function pack(node) {
    let row = null;
    const children = shownChildren(node);
    for (const child of children) {
      let added = child.extents;
      child.x = 0;
      if (row) {
        const common = Math.min(row.levels.length, added.levels.length);
        const side = (list, back, end) => list.levels.at(-back)[end] + list.shift;
        for (let back = 1; back <= common; ++back)
          child.x = Math.max(child.x, side(row, back, 1) - side(added, back, 0) + GAP);
        added.shift += child.x;
        const deeper = row.levels.length >= added.levels.length ? row : added;
        for (let back = 1; back <= common; ++back)
          deeper.levels[deeper.levels.length - back] = [side(row, back, 0) - deeper.shift, side(added, back, 1) - deeper.shift];
        added = deeper;
      }
      row = added;
    }
    const middle = row ? children.at(-1).x / 2 : 0;
    children.forEach(child => child.x -= middle);
    node.extents = row ?? {levels: [], shift: 0};
    node.extents.shift -= middle;
    node.extents.levels.push([-node.room / 2 - node.extents.shift, node.room / 2 - node.extents.shift]);
  }

  function place(shown) {
    [...shown].reverse().forEach(pack);
    const levels = [];
    for (const node of shown) {
      const level = levels[node.level] ??= {label: 0, card: 0, span: 0};
      level.label = Math.max(level.label, node.label);
      level.card = Math.max(level.card, node.height + (node.folded ? FOOT : 0));
      level.span = Math.max(level.span, node.up ? Math.abs(node.x) : 0);
      node.x = node.up ? node.up.x + node.x : 0;
    }
    bounds = {left: 0, right: 0, bottom: 0};
    levels.forEach((level, depth) => {
      level.top = bounds.bottom + (depth ? Math.max(BEND, level.span / 8) : 0) + level.label;
      bounds.bottom = level.top + level.card;
    });
    for (const node of shown) {
      node.y = levels[node.level].top;
      bounds.left = Math.min(bounds.left, node.x - node.room / 2);
      bounds.right = Math.max(bounds.right, node.x + node.room / 2);
    }
  }

  function ribbon(node) {
    const [x1, y1, x2, y2] = [node.up.x + node.start, node.up.y + node.up.height, node.x, node.y];
    const end = y2 - Math.max(node.label - 14, 0);
    const slant = Math.max(-1, Math.min(1, (x2 - x1) / (2 * (end - y1)))) * Math.min(1, 0.55 * (end - y1) / node.ribbon);
    const turn = offset => (y1 + end) / 2 - slant * offset;
    if (node.ribbon < 1.8)
      return `<path d="M${x1},${y1}C${x1},${turn(0)} ${x2},${turn(0)} ${x2},${end}V${y2}" fill="none" stroke="#98a2b3"/>`;
    let low = -node.ribbon / 2;
    return node.stripes.map(([color, share]) => {
      const [a, b] = [low, Math.min(low + share * node.ribbon + 0.5, node.ribbon / 2)];
      low += share * node.ribbon;
      return `<path fill="${color}" d="M${x1 + a},${y1}C${x1 + a},${turn(a)} ${x2 + a},${turn(a)} ${x2 + a},${end}V${y2}` +
             `H${x2 + b}V${end}C${x2 + b},${turn(b)} ${x1 + b},${turn(b)} ${x1 + b},${y1}Z"/>`;
    }).join('');
  }

  function card(node) {
    const button = node.children.length ? ` role="button" tabindex="0" aria-expanded="${!node.folded}"` : '';
    const foot = node.folded ? `<text y="${node.height + 16}" text-anchor="middle" font-size="11" fill="#2b7849">${node.foot}</text>` : '';
    return `<g data-node="${node.index}" transform="translate(${node.x},${node.y})"${button}>${node.svg}${foot}</g>`;
  }

  function draw() {
    const shown = nodes.filter(node => node.shown = !node.up || (node.up.shown && !node.up.folded));
    place(shown);
    stage.innerHTML = shown.slice(1).map(ribbon).join('') + shown.map(card).join('');
  }

  function aim(x, y, zoom) {
    Object.assign(view, {x, y, zoom});
    stage.setAttribute('transform', `translate(${x},${y}) scale(${zoom})`);
  }

  function fit() {
    const {width, height} = svg.getBoundingClientRect();
    const zoom = Math.min(1.1, (width - 32) / (bounds.right - bounds.left), (height - 32) / bounds.bottom);
    aim(width / 2 - zoom * (bounds.left + bounds.right) / 2, (height - zoom * bounds.bottom) / 2, zoom);
  }

  function zoomBy(factor, x = svg.clientWidth / 2, y = svg.clientHeight / 2) {
    factor = Math.min(factor, 4 / view.zoom);
    aim(x - (x - view.x) * factor, y - (y - view.y) * factor, view.zoom * factor);
  }

  // The node stays where it is on the screen.
  function toggle(element) {
    const node = nodes[element?.closest('[role=button]')?.dataset.node];
    if (!node)
      return;
    const {x, y} = node;
    node.folded = !node.folded;
    draw();
    aim(view.x + (x - node.x) * view.zoom, view.y + (y - node.y) * view.zoom, view.zoom);
    stage.querySelector(`[data-node="${node.index}"]`).focus({preventScroll: true});
  }

  // Opens the nodes with the most rows until the tree fills the frame.
  function overview() {
    nodes.forEach(node => node.folded = node.children.length > 0);
    const tips = [nodes[0]];
    for (;;) {
      const next = tips.filter(node => node.folded && node.level < 4).sort((a, b) => b.ribbon - a.ribbon)[0];
      if (!next || (next.up && tips.length + next.children.length - 1 > FIRST_LEAVES))
        break;
      next.folded = false;
      tips.splice(tips.indexOf(next), 1, ...next.children);
    }
  }

  const refit = change => () => { change(); draw(); fit(); };
  const tools = {
    overview: refit(overview),
    unfold: refit(() => nodes.forEach(node => node.folded = false)),
    out: () => zoomBy(1 / 1.4),
    fit,
    in: () => zoomBy(1.4),
  };
  viewer.querySelectorAll('button').forEach(button => button.onclick = tools[button.name]);

  let drag = null;
  svg.onpointerdown = event => {
    drag = event.button === 0 ? {x: event.clientX, y: event.clientY, target: event.target, moved: false} : null;
    svg.setPointerCapture(event.pointerId);
  };
  svg.onpointermove = event => {
    if (!drag || (!drag.moved && Math.hypot(event.clientX - drag.x, event.clientY - drag.y) < 5))
      return;
    aim(view.x + event.clientX - drag.x, view.y + event.clientY - drag.y, view.zoom);
    drag = {x: event.clientX, y: event.clientY, moved: true};
  };
  svg.onpointerup = svg.onpointercancel = () => {
    toggle(drag?.target);
    drag = null;
  };
  svg.onkeydown = event => {
    if (event.key === 'Enter' || event.key === ' ') {
      event.preventDefault();
      toggle(event.target);
    }
  };
  // The wheel alone scrolls the page.
  svg.addEventListener('wheel', event => {
    if (!event.ctrlKey && !event.metaKey)
      return;
    event.preventDefault();
    const frame = svg.getBoundingClientRect();
    zoomBy(2 ** (-Math.max(-40, Math.min(40, event.deltaY)) / 120), event.clientX - frame.left, event.clientY - frame.top);
  }, {passive: false});

  viewer.hidden = false;
  new ResizeObserver(fit).observe(svg);
  matchMedia('print').onchange = fit;
  (nodes.length <= 25 ? tools.unfold : tools.overview)();
})();

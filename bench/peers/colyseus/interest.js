// Colyseus leaves it to the game to say who sees what. This does so with a grid, and touches a
// StateView only for what has entered or left it.

const cellCm = 10_000;

/**
 * The result refreshes every view. The players are the first of the actors.
 * @param {import("../../js/replay.js").Replay} replay
 * @param {import("./state.js").Actor[]} actors
 * @param {{add(actor: object): unknown, remove(actor: object): unknown}[]} views
 */
export function trackViews({ sideCm, rangeCm }, actors, views) {
  const width = Math.floor(sideCm / cellCm) + 1;
  /** @param {number} cm */
  const cellAt = (cm) => Math.max(0, Math.min(width - 1, (cm / cellCm) | 0));
  const column = () => new Int32Array(actors.length);
  const [cells, bodies, xs, ys, found] = [column(), column(), column(), column(), column()];
  const starts = new Int32Array(width * width + 1);
  const missing = new Uint8Array(actors.length);
  const members = views.map(() => /** @type {number[]} */ ([]));

  // A counting sort, after which the neighbours in a row of cells lie together.
  function fillGrid() {
    starts.fill(0);
    for (let body = 0; body < actors.length; body++) {
      cells[body] = cellAt(actors[body].y) * width + cellAt(actors[body].x);
      starts[cells[body]]++;
    }
    for (let cell = 1; cell < starts.length; cell++) starts[cell] += starts[cell - 1];
    for (let body = actors.length - 1; body >= 0; body--) {
      const place = --starts[cells[body]];
      bodies[place] = body;
      xs[place] = actors[body].x;
      ys[place] = actors[body].y;
    }
  }

  /** Fills `found`, and gives how many. @param {number} x @param {number} y */
  function findAround(x, y) {
    const [left, right] = [cellAt(x - rangeCm), cellAt(x + rangeCm)];
    let count = 0;
    for (let row = cellAt(y - rangeCm); row <= cellAt(y + rangeCm); row++) {
      const end = starts[row * width + right + 1];
      for (let place = starts[row * width + left]; place < end; place++) {
        const dx = xs[place] - x;
        const dy = ys[place] - y;
        if (dx * dx + dy * dy <= rangeCm * rangeCm) found[count++] = bodies[place];
      }
    }
    return count;
  }

  /** @param {number} player */
  function refresh(player) {
    const [view, seen] = [views[player], members[player]];
    const count = findAround(actors[player].x, actors[player].y);
    for (const body of seen) missing[body] = 1;
    for (let i = 0; i < count; i++) {
      if (!missing[found[i]]) view.add(actors[found[i]]);
      missing[found[i]] = 0;
    }
    for (const body of seen) {
      if (missing[body]) view.remove(actors[body]);
      missing[body] = 0;
    }
    for (let i = 0; i < count; i++) seen[i] = found[i];
    seen.length = count;
  }

  return () => {
    fillGrid();
    for (let player = 0; player < views.length; player++) refresh(player);
  };
}

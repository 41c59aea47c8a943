// The rules. They run on the server, so no player can give themselves a point.
import { arenaRadius, gemRadius, playerRadius } from "../shared/arena.js";

function somewhere() {
  const angle = Math.random() * 2 * Math.PI;
  const distance = Math.sqrt(Math.random()) * (arenaRadius - 1);
  return { x: Math.cos(angle) * distance, y: Math.sin(angle) * distance, z: 0 };
}

const gems = Array.from({ length: Number(ambit.getResourceConfig().gems) }, () =>
  ambit.create("gem", { pos: somewhere() }),
);

let joined = ambit.Player.count;
ambit.on("playerConnect", (player) => {
  player.hue = (190 + 137 * joined++) % 360;
  ambit.log(`players: ${ambit.Player.count}`);
});

ambit.everyTick(() => {
  for (const player of ambit.Player.all) {
    for (const [index, gem] of gems.entries()) {
      if (player.pos.distanceTo(gem.pos) > playerRadius + gemRadius) continue;
      player.score += 1;
      gem.destroy();
      gems[index] = ambit.create("gem", { pos: somewhere() });
    }
  }
});

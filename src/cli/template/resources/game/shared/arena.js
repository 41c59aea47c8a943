/** The arena is a disc around the origin. */
export const arenaRadius = 20;
export const playerRadius = 0.7;
export const gemRadius = 0.45;

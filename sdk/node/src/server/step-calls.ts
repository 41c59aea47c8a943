// The core's open step. Its values cross as four numbers each, as the addon lays them out.
import {
  Quaternion,
  Vector3,
  type QuaternionLike,
  type RawValue,
  type StepCalls,
  type StepField,
  type ValueInfo,
} from "@ambit/client/shared";
import { kinds } from "./fields.js";
import { Kind } from "./native.js";
import type { Player } from "./player.js";
import type { EntityState } from "./state.js";
import type { World } from "./world.js";

/** The numbers of a step that come before its input. */
const headSize = 5;

export interface TakenStep {
  player: Player;
  tick: number;
  viewTime: number;
  seconds: number;
  missing: boolean;
  inputs: RawValue[];
}

export function valueAt(numbers: Float64Array, at: number, { type }: ValueInfo): RawValue {
  switch (type) {
    case "bool":
      return numbers[at] !== 0;
    case "vector3":
      return new Vector3(numbers[at], numbers[at + 1], numbers[at + 2]);
    case "quaternion":
      return new Quaternion(numbers[at], numbers[at + 1], numbers[at + 2], numbers[at + 3]);
    default:
      return numbers[at];
  }
}

export class NativeSteps implements StepCalls {
  readonly #numbers: Float64Array;
  #player!: EntityState;

  constructor(
    private readonly world: World,
    private readonly inputs: readonly ValueInfo[],
  ) {
    this.#numbers = new Float64Array(headSize + 4 * inputs.length);
  }

  /** Null once each player has had its turn. */
  next(): TakenStep | null {
    const numbers = this.#numbers;
    this.world.core.next_step(numbers);
    if (numbers[0] === 0) return null;
    this.#player = this.world.stateOf(numbers[0]) as EntityState;
    return {
      player: this.#player.object as Player,
      tick: numbers[1],
      viewTime: numbers[2] / 1000,
      seconds: numbers[3],
      missing: numbers[4] !== 0,
      inputs: this.inputs.map((info, i) => valueAt(numbers, headSize + 4 * i, info)),
    };
  }

  get(field: StepField): RawValue {
    const { core } = this.world;
    const kind = kinds[field.type];
    if (kind === undefined || kind > Kind.quat) return core.step_get(field.id);
    core.step_read(field.id, this.#numbers);
    return valueAt(this.#numbers, 0, field);
  }

  set(field: StepField, value: RawValue): void {
    const numbers = this.#numbers;
    if (typeof value === "object") {
      const { x, y, z, w = 0 } = value as QuaternionLike;
      numbers[0] = x;
      numbers[1] = y;
      numbers[2] = z;
      numbers[3] = w;
    } else {
      numbers[0] = Number(value);
    }
    this.world.core.step_write(field.id, kinds[field.type] as number, numbers);
    this.world.players.forget(this.#player);
  }
}

// What a step function gets, which is the same on both ends. See docs/prediction.md.
import type { EntityTable } from "./codec.js";
import { AmbitError } from "./errors.js";
import type { Classes } from "./index.js";
import type { Quaternion, QuaternionLike, Vector3, Vector3Like } from "./math.js";
import type { ValueInfo } from "./schema.js";
import { leafFromScript, leafToScript, type RawValue } from "./values.js";

/** By `ambit_step_kind`. */
export const stepKinds = ["fresh", "replay", "preview"] as const;
export type StepKind = (typeof stepKinds)[number];

/** One part of the generated types of the class that has an input. */
type Declared<E, Part extends "input" | "state"> =
  Extract<Classes<E>[keyof Classes<E>], Record<Part, unknown>> extends infer Class
    ? [Class] extends [never]
      ? Record<string, unknown>
      : Class[Part & keyof Class]
    : never;

export type Input = Declared<unknown, "input">;

type Like<T> = T extends Quaternion ? QuaternionLike : T extends Vector3 ? Vector3Like : T;

/** New values for some members of the input. */
export type InputChanges = { [Name in keyof Input]?: Like<Input[Name]> };

/** One tick of one player. `E` is the entity type of the end that runs it, and `P` the player's. */
export interface Step<E = unknown, P = E> {
  readonly input: Readonly<Input>;
  /** The player's fields, of which the predicted can be assigned. It lasts only for this step. */
  readonly state: Declared<E, "state">;
  readonly player: P;
  readonly tick: number;
  /** The length of a tick. */
  readonly seconds: number;
  /** Always "fresh" on the server. Sounds and shots belong to that kind. */
  readonly kind: StepKind;
  /** On the server: no input came in time, and an earlier one stands in. */
  readonly missing: boolean;
  /** The `renderTime` at which the client made the input. The server has clamped it. */
  readonly viewTime: number;
}

export interface StepField extends ValueInfo {
  readonly id: number;
  readonly predicted: boolean;
}

/** One end's `_step_get` and `_step_set`. */
export interface StepCalls {
  get(field: StepField): RawValue;
  set(field: StepField, value: RawValue): void;
}

/** Makes the `input` and the `state` of the steps of one class. */
export class StepParts<E> {
  readonly #State: new () => object;
  /** The state of the open step. One that a script has kept must not reach a later step. */
  #open: object | null = null;

  constructor(
    private readonly inputs: readonly ValueInfo[],
    fields: readonly StepField[],
    private readonly entities: EntityTable<E>,
    calls: StepCalls,
  ) {
    const checkOpen = (state: object) => {
      if (state !== this.#open) throw new AmbitError("not_allowed", "the step is over");
    };
    // eslint-disable-next-line @typescript-eslint/no-extraneous-class
    this.#State = class State {};
    for (const field of fields) {
      Object.defineProperty(this.#State.prototype, field.name, {
        enumerable: true,
        get() {
          checkOpen(this);
          return leafToScript(field, calls.get(field), entities);
        },
        set(value) {
          checkOpen(this);
          if (!field.predicted) {
            throw new AmbitError("not_allowed", `a step cannot write ${field.name}: not predicted`);
          }
          calls.set(field, leafFromScript(field, value, entities));
        },
      });
    }
  }

  /** From one raw value for each member. */
  input(raw: readonly RawValue[]): Input {
    const input: Input = {};
    this.inputs.forEach(
      (info, i) => (input[info.name] = leafToScript(info, raw[i], this.entities)),
    );
    return input;
  }

  /** Gives the state of a new step, on which a misspelt field cannot be assigned. */
  open(): Step["state"] {
    return (this.#open = Object.preventExtensions(new this.#State())) as Step["state"];
  }

  close(): void {
    this.#open = null;
  }
}

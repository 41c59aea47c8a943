// The player's input, and the steps that predict it.
import { Emitter } from "../shared/emitter.js";
import { AmbitError, wrongType } from "../shared/errors.js";
import type { ClassInfo } from "../shared/schema.js";
import type { Handler, Scope } from "../shared/scope.js";
import { stepKinds, StepParts, type Step } from "../shared/steps.js";
import { leafFromScript } from "../shared/values.js";
import { ambit_input_value, ambit_step, ambit_value } from "../wasm/abi.js";
import { core } from "../wasm/core.js";
import { check, f32At, heap, i64At, out, stage, u32At, u8At } from "../wasm/memory.js";
import { putValue, settled, valueAt, valuesAt } from "../wasm/values.js";
import { stateOf, type Entity } from "./entities.js";
import type { Replica } from "./replica.js";
import type { Session } from "./session.js";
import type { World } from "./world.js";

export class Play {
  readonly #handlers = new Emitter();
  /** By class. */
  readonly #parts: StepParts<Entity>[] = [];
  /** Once it predicts, a replica follows the server only through steps, with handlers or without. */
  #predicting: Replica | null = null;
  #stepping = false;

  constructor(private readonly world: World) {}

  onStep(scope: Scope, handler: Handler): () => void {
    return this.#handlers.on(scope, "step", handler);
  }

  setInput(session: Session, changes: object): void {
    const { world } = this;
    if (typeof changes !== "object" || changes === null) {
      wrongType("the input", "an object", changes);
    }
    // Each change would ask for another preview, without end.
    if (this.#stepping) throw new AmbitError("not_allowed", "a step cannot set the input");
    const { inputs } = stateOf(world.player as Entity).info;
    const given = Object.entries(changes).map(([name, value]) => {
      const member = inputs.findIndex((info) => info.name === name);
      if (member < 0) throw new AmbitError("unknown_field", `the input has no member "${name}"`);
      const info = inputs[member];
      return { member, info, raw: settled(info, leafFromScript(info, value, world)) };
    });
    // The input's view is then the picture that this frame draws.
    world.prepareToDraw();
    const list = stage(given.length * ambit_input_value.sizeof);
    given.forEach(({ member, info, raw }, i) => {
      const at = list + i * ambit_input_value.sizeof;
      heap().setUint32(at + ambit_input_value.member, member, true);
      putValue(at + ambit_input_value.value, info, raw);
    });
    check(core.ambit_client_set_input(world.replica.handle, list, given.length));
    session.predict();
  }

  /** Runs the steps that are due, and says whether there were any. */
  takeSteps(session: Session): boolean {
    const { replica } = session;
    if (this.#handlers.has("step")) this.#predicting = replica;
    if (this.#predicting !== replica) return false;
    let any = false;
    this.#stepping = true;
    try {
      while (!session.over && this.#takeStep(replica)) any = true;
    } finally {
      this.#stepping = false;
    }
    return any;
  }

  #takeStep(replica: Replica): boolean {
    check(core.ambit_client_next_step(replica.handle, out));
    const player = this.world.entityOf(i64At(out + ambit_step.player));
    if (!player) return false;
    const { info } = stateOf(player);
    const parts = (this.#parts[info.id] ??= this.#partsOf(info));
    const step: Step<Entity> = {
      input: parts.input(valuesAt(out + ambit_step.inputs)),
      state: parts.open(),
      player,
      tick: i64At(out + ambit_step.tick),
      seconds: f32At(out + ambit_step.seconds),
      kind: stepKinds[u32At(out + ambit_step.kind)],
      missing: u8At(out + ambit_step.missing) !== 0,
      viewTime: i64At(out + ambit_step.view_time) / 1000,
    };
    this.#handlers.emit("step", step);
    parts.close();
    return true;
  }

  #partsOf({ inputs, fields }: ClassInfo): StepParts<Entity> {
    const { world } = this;
    return new StepParts(inputs, fields, world, {
      get(field) {
        check(core.ambit_client_step_get(world.replica.handle, field.id, out));
        return valueAt(out);
      },
      set(field, given) {
        const raw = settled(field, given);
        const value = putValue(stage(ambit_value.sizeof), field, raw);
        check(core.ambit_client_step_set(world.replica.handle, field.id, value));
      },
    });
  }
}

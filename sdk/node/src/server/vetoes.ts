import {
  AmbitError,
  checkFunction,
  isThenable,
  toScript,
  type RawValue,
  type Scope,
} from "@ambit/client/shared";
import type { EntityOfType } from "./api.js";
import type { Entity } from "./entity.js";
import { native, type Hook } from "./native.js";
import type { World } from "./world.js";

/** Asked about each field that a client changes, collections apart. False vetoes that field. */
export type VetoHook = (
  player: EntityOfType<"player">,
  entity: Entity,
  field: string,
  value: unknown,
) => unknown;

/** The core's one veto hook, which serves every resource's hook and every frozen entity. */
export class Vetoes {
  readonly #world: World;
  readonly #hooks = new Map<Scope, { allow: VetoHook; release: () => void }>();
  readonly #frozen = new Set<number>();
  readonly #hook: Hook;
  #isInstalled = false;

  readonly #ask = (player: number, entity: number, field: number, values: RawValue[]) => {
    const world = this.#world;
    // Earlier updates of this poll have been applied, and this one is about to be.
    ++world.clientClock.now;
    try {
      return this.#allows(player, entity, field, values);
    } finally {
      world.writes.flush();
      ++world.clientClock.now;
    }
  };

  constructor(world: World) {
    this.#world = world;
    this.#hook = native.make_hook(this.#ask);
  }

  /** A resource has one hook, and null removes it. */
  set(scope: Scope, allow: VetoHook | null): void {
    if (allow !== null) checkFunction("the veto hook", allow);
    this.#hooks.get(scope)?.release();
    this.#hooks.delete(scope);
    if (allow === null) return;
    this.#hooks.set(scope, { allow, release: scope.own(() => this.#hooks.delete(scope)) });
  }

  setFrozen(entity: number, frozen: boolean): void {
    if (frozen) this.#frozen.add(entity);
    else this.#frozen.delete(entity);
  }

  /** Call it before packets are taken in. While nothing can veto, updates cost no JavaScript. */
  install(): void {
    const isNeeded = this.#hooks.size > 0 || this.#frozen.size > 0;
    if (isNeeded !== this.#isInstalled) this.#world.core.set_veto_hook(this.#hook, isNeeded);
    this.#isInstalled = isNeeded;
  }

  #allows(playerId: number, entityId: number, fieldId: number, values: RawValue[]): boolean {
    const world = this.#world;
    const player = world.entityOf(playerId) as EntityOfType<"player"> | null;
    const entity = world.stateOf(entityId);
    if (!player || !entity) return false;
    const { fields, position, rotation } = entity.table;
    const field = fields[fieldId & 0xffff];
    if ((field === position || field === rotation) && this.#frozen.has(entityId)) return false;

    for (const [scope, { allow }] of this.#hooks) {
      const { info } = field;
      let allowed = false;
      scope.run(() => {
        const verdict = allow(player, entity.object, info.name, toScript(info, values, world));
        if (isThenable(verdict)) {
          Promise.resolve(verdict).catch(scope.report);
          throw new AmbitError("wrong_type", "a veto hook must answer at once, not with a promise");
        }
        allowed = verdict !== false;
      });
      if (!allowed) return false;
    }
    return true;
  }
}

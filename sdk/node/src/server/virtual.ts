import { BaseObjectType } from "@ambit/client/shared";
import type { EntityOfType } from "./api.js";
import { Fixture, retire } from "./base-object.js";
import { Entity } from "./entity.js";
import type { GroupInfo } from "./native.js";
import { state } from "./state.js";
import type { World } from "./world.js";

export class VirtualEntity extends Entity {
  get groupId(): number {
    return this[state].reads.virtual_entity(this.id).group;
  }

  get group(): VirtualEntityGroup {
    return this[state].world.groups.get(this.groupId) as VirtualEntityGroup;
  }
}

export class VirtualEntityGroup extends Fixture {
  readonly #info: GroupInfo;

  constructor(world: World, maker: Set<unknown>, info: GroupInfo) {
    super(world, maker, world.core.create_group([info]));
    this.#info = world.core.group(this.id);
    world.groups.set(this.id, this);
    world.members.set(this.id, new Set());
  }

  get type(): BaseObjectType {
    return BaseObjectType.VirtualEntityGroup;
  }

  /** The most members that one client streams. The nearest are kept. */
  get maxEntitiesInStream(): number {
    return this.#info.maxEntitiesInStream;
  }

  /** How far away a member is seen, unless it has a smaller radius of its own. */
  get maxStreamingDistance(): number {
    return this.#info.maxStreamingDistance;
  }

  get entities(): EntityOfType<"virtualEntity">[] {
    return [...(this[state].world.members.get(this.id) ?? [])].map(
      (member) => member.object as EntityOfType<"virtualEntity">,
    );
  }

  /** Destroys its members too. */
  destroy(): void {
    const { world, phase } = this[state];
    if (phase !== "live") return;
    world.change(() => {
      world.removing([...(world.members.get(this.id) ?? [])], (core) =>
        core.destroy_group(this.id),
      );
      world.members.delete(this.id);
      retire(this, () => world.groups.delete(this.id));
    });
  }
}

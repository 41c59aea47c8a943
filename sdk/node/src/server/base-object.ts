import { inspect } from "node:util";
import {
  AmbitError,
  metaMethods,
  type BaseObjectType,
  type MetaMethods,
  type MetaStore,
} from "@ambit/client/shared";
import { state } from "./state.js";
import type { World } from "./world.js";

/** What entities, groups and colshapes have in common. */
export interface BaseObject extends MetaMethods<""> {
  readonly id: number;
  readonly type: BaseObjectType;
  /** True until the handlers of its `baseObjectRemove` have run. */
  readonly valid: boolean;
  destroy(): void;
}

/** The root of the objects that scripts get. `Methods` are assigned to a subclass's prototype. */
export const ScriptObject = class {
  [inspect.custom](this: BaseObject): string {
    return `${this.constructor.name}(${this.id})`;
  }
} as new <Methods>() => Methods;

export interface FixtureState {
  readonly world: World;
  /** What the resource that made it has made. */
  readonly maker: Set<unknown>;
  readonly metadata: Map<string, Uint8Array>;
  phase: "live" | "removing" | "gone";
}

/** A base object that is no entity. */
export abstract class Fixture extends ScriptObject<MetaMethods<"">> implements BaseObject {
  readonly [state]: FixtureState;
  readonly #id: number;

  protected constructor(world: World, maker: Set<unknown>, id: number) {
    super();
    this[state] = { world, maker, metadata: new Map(), phase: "live" };
    this.#id = id;
    maker.add(this);
  }

  abstract get type(): BaseObjectType;
  abstract destroy(): void;

  get id(): number {
    return this.#id;
  }

  get valid(): boolean {
    return this[state].phase !== "gone";
  }
}

/** Raises `baseObjectRemove` after the events that the core has for it, and then `forget`s it. */
export function retire(fixture: Fixture, forget: () => void): void {
  const own = fixture[state];
  const { events } = own.world;
  own.phase = "removing";
  own.maker.delete(fixture);
  events.collect();
  events.later(() => {
    events.local.emit("baseObjectRemove", fixture);
    own.phase = "gone";
    forget();
  });
}

function stateOf(fixture: Fixture): FixtureState {
  if (fixture.valid) return fixture[state];
  throw new AmbitError("unknown_id", `${inspect(fixture)} has been destroyed`);
}

/** Gives whether that changed anything. */
function put(fixture: Fixture, key: string, value: Uint8Array | undefined): boolean {
  const { world, metadata } = stateOf(fixture);
  const old = metadata.get(key);
  if (old && value ? Buffer.compare(old, value) === 0 : old === value) return false;
  if (value) metadata.set(key, value);
  else metadata.delete(key);
  const values = [value, old].map((bytes) => bytes && world.codec.decode(bytes));
  world.change(() => world.events.raise("metaChange", fixture, key, ...values));
  return true;
}

/** The core has no metadata for these objects, so the same kind of values is kept here. */
const ownMetadata: MetaStore<Fixture> = {
  get(fixture, _, key) {
    const { world, metadata } = stateOf(fixture);
    const bytes = metadata.get(key);
    return bytes && world.codec.decode(bytes);
  },
  keys: (fixture) => [...stateOf(fixture).metadata.keys()].sort(),
  set(fixture, _, values) {
    const { codec } = stateOf(fixture).world;
    const packed = values.map(([key, value]) => [key, codec.encode(value)] as const);
    for (const [key, bytes] of packed) put(fixture, key, bytes);
  },
  delete: (fixture, _, key) => put(fixture, key, undefined),
};

Object.assign(Fixture.prototype, metaMethods("", ownMetadata));

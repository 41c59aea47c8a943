// What scripts on the server and on the client have in common.
export * from "./basics.js";
export * from "./codec.js";
export * from "./collection.js";
export * from "./constants.js";
export * from "./emitter.js";
export * from "./errors.js";
export * from "./math.js";
export * from "./metadata.js";
export * from "./rpc.js";
export * from "./schema.js";
export * from "./scope.js";
export * from "./steps.js";
export * from "./timers.js";
export * from "./values.js";

/**
 * The game's classes, which the output of `ambit schema gen --lang ts` adds here for both ends.
 * `E` is the entity type of the end that reads them.
 *
 *     declare module "@ambit/client/shared" {
 *       interface Classes<E> {
 *         car: { type: "vehicle"; fields: { fuel: number; towing: E | null } };
 *       }
 *     }
 *
 * A class with an input also has `input` and `state`, as its steps do.
 */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type, @typescript-eslint/no-unused-vars
export interface Classes<E> {}

export type TypeName = "player" | "vehicle" | "ped" | "object" | "virtualEntity";

type Declared = keyof Classes<unknown>;

/** Any string, until generated types are present. */
export type ClassName = [Declared] extends [never] ? string : Declared;

/** The fields of the class `C`. */
export type FieldsOf<C extends string, E> = C extends keyof Classes<E>
  ? Classes<E>[C] extends { fields: infer Fields }
    ? Fields
    : never
  : Record<string, unknown>;

/** The names of the classes of one type. */
export type ClassesOfType<T extends TypeName> = [Declared] extends [never]
  ? string
  : { [C in Declared]: Classes<unknown>[C] extends { type: T } ? C : never }[Declared];

import { BaseObjectType, defaultDimension, EntityType, globalDimension } from "./constants.js";
import { AmbitError } from "./errors.js";
import { Quaternion, Vector3 } from "./math.js";

/** The classes and constants that every `ambit` object has, on both ends. */
export const basics = {
  Vector3,
  Quaternion,
  AmbitError,
  BaseObjectType,
  EntityType,
  defaultDimension,
  globalDimension,
};

export type Basics = Readonly<typeof basics>;

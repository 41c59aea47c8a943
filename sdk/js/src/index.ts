export {
  AmbitError,
  BaseObjectType,
  Collection,
  defaultDimension,
  EntityType,
  globalDimension,
  Quaternion,
  Vector3,
} from "./shared/index.js";
export type { ErrorCode, QuaternionLike, Vector3Like } from "./shared/index.js";
export * from "./bunch/index.js";

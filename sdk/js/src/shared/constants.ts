/** The numbering of an object's `type`. */
export const BaseObjectType = {
  Player: 0,
  Vehicle: 1,
  Ped: 2,
  Object: 3,
  Colshape: 7,
  VirtualEntity: 20,
  VirtualEntityGroup: 21,
} as const;
export type BaseObjectType = (typeof BaseObjectType)[keyof typeof BaseObjectType];

/** The numbering of `entityType` in stream events, which is `ambit_entity_type`. */
export const EntityType = { Player: 0, Vehicle: 1, Ped: 2, Object: 3, VirtualEntity: 9 } as const;
export type EntityType = (typeof EntityType)[keyof typeof EntityType];

export function baseObjectTypeOf(type: EntityType): BaseObjectType {
  return type === EntityType.VirtualEntity ? BaseObjectType.VirtualEntity : type;
}

export const defaultDimension = 0;
/** What is in it is seen from every dimension. */
export const globalDimension = -2147483648;

export const onFoot = 0;
export const driverSeat = 1;

export interface Vector3Like {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

export interface QuaternionLike extends Vector3Like {
  readonly w: number;
}

/**
 * A value: every method gives a new one. An entity hands out copies, so to move it, assign its
 * `pos`. In events and metadata it arrives as a plain `{x, y, z}`.
 */
export class Vector3 implements Vector3Like {
  constructor(
    readonly x = 0,
    readonly y = 0,
    readonly z = 0,
  ) {}

  static from({ x, y, z }: Vector3Like): Vector3 {
    return new Vector3(x, y, z);
  }

  get length(): number {
    return Math.sqrt(this.dot(this));
  }

  add({ x, y, z }: Vector3Like): Vector3 {
    return new Vector3(this.x + x, this.y + y, this.z + z);
  }

  sub({ x, y, z }: Vector3Like): Vector3 {
    return new Vector3(this.x - x, this.y - y, this.z - z);
  }

  mul(factor: number): Vector3 {
    return new Vector3(this.x * factor, this.y * factor, this.z * factor);
  }

  dot({ x, y, z }: Vector3Like): number {
    return this.x * x + this.y * y + this.z * z;
  }

  cross({ x, y, z }: Vector3Like): Vector3 {
    return new Vector3(this.y * z - this.z * y, this.z * x - this.x * z, this.x * y - this.y * x);
  }

  distanceTo(other: Vector3Like): number {
    return this.sub(other).length;
  }

  /** Zero stays zero. */
  normalize(): Vector3 {
    return this.mul(1 / (this.length || 1));
  }

  lerp(to: Vector3Like, fraction: number): Vector3 {
    return this.sub(this.sub(to).mul(fraction));
  }
}

/** A rotation, and a value as `Vector3` is. Angles are in radians. */
export class Quaternion implements QuaternionLike {
  constructor(
    readonly x = 0,
    readonly y = 0,
    readonly z = 0,
    readonly w = 1,
  ) {}

  static from({ x, y, z, w }: QuaternionLike): Quaternion {
    return new Quaternion(x, y, z, w);
  }

  static fromAxisAngle(axis: Vector3Like, angle: number): Quaternion {
    const { x, y, z } = Vector3.from(axis)
      .normalize()
      .mul(Math.sin(angle / 2));
    return new Quaternion(x, y, z, Math.cos(angle / 2));
  }

  /** A turn about z, from x towards y. */
  static fromYaw(yaw: number): Quaternion {
    return new Quaternion(0, 0, Math.sin(yaw / 2), Math.cos(yaw / 2));
  }

  /** The turn about z, from -π to π. */
  get yaw(): number {
    const { x, y, z, w } = this;
    return Math.atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z));
  }

  /** The rotation `first`, and then this one. */
  mul(first: QuaternionLike): Quaternion {
    const axis = Vector3.from(this);
    const { x, y, z } = axis
      .mul(first.w)
      .add(Vector3.from(first).mul(this.w))
      .add(axis.cross(first));
    return new Quaternion(x, y, z, this.w * first.w - axis.dot(first));
  }

  rotate(vector: Vector3Like): Vector3 {
    const axis = Vector3.from(this);
    const twice = axis.cross(vector).mul(2);
    return twice.mul(this.w).add(axis.cross(twice)).add(vector);
  }
}

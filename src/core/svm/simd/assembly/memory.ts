// Arrays in the heap. Nothing here is ever freed: heap.ts owns the memory and resets it like a stack.

/** Takes bytes from the heap. They hold whatever was there before. */
@external('env', 'allocate')
export declare function allocate(bytes: usize): usize

export function allocateZeroed(bytes: usize): usize {
  const address = allocate(bytes)
  memory.fill(address, 0, bytes)
  return address
}

/** An array that is nothing but its address. It has no length, and no index is checked. */
@unmanaged
export class List<T> {
  @inline get address(): usize {
    return changetype<usize>(this)
  }

  @inline @operator('[]') get(index: usize): T {
    return load<T>(changetype<usize>(this) + index * sizeof<T>())
  }

  @inline @operator('[]=') set(index: usize, value: T): void {
    store<T>(changetype<usize>(this) + index * sizeof<T>(), value)
  }
}

export type Numbers = List<f64>
export type Words = List<usize>
export type Bytes = List<u8>

/** Allocates a list of zeros, with room for vector code to run past the end by up to a panel. */
export function allocateList<T>(length: usize): List<T> {
  return changetype<List<T>>(allocateZeroed((length + 16) * sizeof<T>()))
}

/** Allocates an instance of an unmanaged class, with every field 0. */
@inline
export function allocateStruct<Struct>(): Struct {
  return changetype<Struct>(allocateZeroed(offsetof<Struct>()))
}

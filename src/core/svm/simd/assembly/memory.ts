// Arrays in the heap. Nothing here is ever freed: heap.ts owns the memory and resets it like a stack.

/** The bytes hold whatever was there before. */
@external('env', 'allocate')
export declare function allocate(bytes: usize): usize

export function zeroed(bytes: usize): usize {
  const address = allocate(bytes)
  memory.fill(address, 0, bytes)
  return address
}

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

/** Zeros, with room for vector code to run past the end by up to a panel. */
export function list<T>(length: usize): List<T> {
  return changetype<List<T>>(zeroed((length + 16) * sizeof<T>()))
}

@inline
export function create<Struct>(): Struct {
  return changetype<Struct>(zeroed(offsetof<Struct>()))
}

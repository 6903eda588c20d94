// Resizes the typed arrays that hold a column while its file is being read.

type ColumnArray = Float64Array<ArrayBuffer> | Int32Array<ArrayBuffer> | Uint8Array<ArrayBuffer>

/** A buffer is reused if its unused space is below either of these limits. */
const TOLERATED_SPARE_BYTES = 1024
const TOLERATED_SPARE_SHARE = 0.15

/** Returns a buffer for `length` items. Transferring frees the old memory at once, which lowers peak memory use. */
export function resizeBuffer(array: ColumnArray, length: number): ArrayBuffer {
  const { buffer } = array
  const bytes = length * array.BYTES_PER_ELEMENT
  const spare = buffer.byteLength - bytes
  const tolerated = Math.max(TOLERATED_SPARE_BYTES, TOLERATED_SPARE_SHARE * buffer.byteLength)
  return spare >= 0 && spare < tolerated ? buffer : buffer.transferToFixedLength(bytes)
}

const GROWTH_WITHOUT_ESTIMATE = 2
const MIN_GROWTH = 1.25
const MAX_GROWTH = 100
const ROOM_BEYOND_ESTIMATE = 1.05

/**
 * Returns the number of rows to allocate. Allocation is slow, so a column grows directly to the file's estimated row
 * count. `expectedRows` is 0 if there is no estimate.
 */
export function capacityFor(neededRows: number, expectedRows: number): number {
  if (!(expectedRows > 0)) return GROWTH_WITHOUT_ESTIMATE * neededRows
  const estimate = Math.min(ROOM_BEYOND_ESTIMATE * expectedRows, MAX_GROWTH * neededRows)
  return Math.ceil(Math.max(MIN_GROWTH * neededRows, estimate))
}

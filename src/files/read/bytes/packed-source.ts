import { MarginError } from '#core/errors'
import { quoted } from '#core/phrases'
import type { Source } from './source'

export interface Chunk {
  bytes: Uint8Array
  /** How much of the stored bytes has been read, from 0 to 1. */
  fraction: number
}

/** A source whose bytes may be compressed. */
export interface PackedSource extends Source {
  packing: 'none' | 'gzip' | 'deflate'
  /** The uncompressed size and CRC-32 from the zip archive's directory. */
  expected?: { size: number; checksum: number }
}

export function damagedError(name: string): MarginError {
  return new MarginError(
    'damaged-file',
    `${quoted(name)} is damaged or cut short. Download or save it again.`
  )
}

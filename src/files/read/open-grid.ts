import type { ReadOptions } from '#core/table/read-options'
import type { Grid } from './grid'
import type { Source } from './source'
import { firstBytes } from './source'
import { openText } from './text-grid'

/** Tells the container by its first bytes, whatever the file is called. */
export async function openGrid(source: Source, options: ReadOptions): Promise<Grid> {
  const signature = (await firstBytes(source.stream(), 4)).toString('hex')
  const gzip = signature.startsWith('1f8b')
  const packed = { name: source.name, size: source.size, stream: () => source.stream() }
  const text = await openText({ ...packed, packing: gzip ? 'gzip' : 'none' }, options)
  return { ...text, format: gzip ? 'gzip' : 'text', sheets: [], sheet: null }
}

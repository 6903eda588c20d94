// How the training file was read, in version 3 of the model file.
import { z } from 'zod'
import * as version2 from './version-2-reading'

const source2 = version2.source.unwrap()
const options2 = source2.shape.options

export const dash = z.enum(['zero', 'missing']).optional()
export const timeZones = z.enum(['local', 'utc']).optional()

export const options = options2.omit({ edition: true }).extend({
  dash,
  timeZones,
  columns: z.array(options2.shape.columns.unwrap().element.extend({ dash, timeZones })).optional()
})

export const source = source2.extend({ options }).optional()

/** Version 2 could name an edition of the rules for reading. There is one set of rules, so the upgrade drops it. */
export function upgradeSource(older: z.output<typeof version2.source>): z.output<typeof source> {
  if (!older) return undefined
  const { edition, ...options } = older.options
  return { ...older, options }
}

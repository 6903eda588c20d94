// How the training file was read, in version 2 of the model file.
import { z } from 'zod'
import * as version1 from './version-1'

const source1 = version1.document.shape.source.unwrap()
const options1 = source1.shape.options
const firstYear = z.number().int().min(1900).max(2000).optional()

const options = options1.extend({
  firstYear,
  width: z.number().int().min(1).max(20_000).optional(),
  columns: z.array(options1.shape.columns.unwrap().element.extend({ firstYear })).optional(),
  renames: z.array(z.strictObject({ from: z.string(), to: z.string().min(1) })).optional(),
  edition: z.literal([1, 2]).optional()
})

export const source = source1.extend({ options, joined: z.boolean().optional() }).optional()

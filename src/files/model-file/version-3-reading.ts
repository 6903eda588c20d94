// How the training file was read, in version 3 of the model file.
import { z } from 'zod'
import * as version2 from './version-2-reading'

const source2 = version2.source.unwrap()
const options2 = source2.shape.options

export const dash = z.enum(['zero', 'missing']).optional()

const options = options2.extend({
  dash,
  columns: z.array(options2.shape.columns.unwrap().element.extend({ dash })).optional(),
  edition: z.literal([1, 2, 3]).optional()
})

export const source = source2.extend({ options }).optional()

// The machines of version 3 of the model file. A linear model may be stored without its support vectors, and a
// kernel may be learnt.
import { z } from 'zod'
import * as version2 from './version-2-svm'

const machine2 = version2.svm.shape.machines.element
const integers = machine2.shape.vectors
const doubles = machine2.shape.coefficients
const count = z.number().int().nonnegative()

const machine = machine2.extend({
  sparseWeights: z
    .object({ indexes: integers, values: doubles, typicalTextScores: z.array(z.number()) })
    .optional(),
  multipliers: z.object({ rows: integers, values: doubles }).optional()
})

const withheld = z.object({
  supportVectors: count,
  vectorsByCase: z.object({ on: count, inside: count, wrong: count }),
  rowKeySum: z.int32().optional()
})

const weights = z.array(z.number().nonnegative())
const radialTerm = z.object({ height: z.number().nonnegative(), weights })

export const kernel = z.discriminatedUnion('kind', [
  ...version2.kernel.options,
  z.object({
    kind: z.literal('learnt'),
    smooth: radialTerm,
    rough: radialTerm,
    manhattan: radialTerm,
    linear: weights,
    curves: weights,
    centre: z.array(z.number())
  })
])

export const svm = version2.svm
  .omit({ solverReason: true })
  .extend({ kernel, machines: z.array(machine).min(1), withheld: withheld.optional() })

// The machines of version 2 of the model file.
import { z } from 'zod'
import * as version1 from './version-1'

const positive = z.number().positive()
const svm1 = version1.model.shape.svm
const machine1 = svm1.shape.machines.element

export const kernel = z.discriminatedUnion('kind', [
  ...svm1.shape.kernel.options,
  z.object({ kind: z.literal('laplace'), gamma: positive })
])

export const solver = z.enum([...machine1.shape.solver.options, 'coordinate', 'basis'])
const equivalent = z.object({ cost: positive, epsilon: z.number().nonnegative() })

const integers = svm1.shape.vectorRows

/** Floats are stored as the 32-bit integers that have the same bytes. */
const floats = z.codec(integers, z.custom<Float32Array>(), {
  decode: (words) => new Float32Array(words.buffer, words.byteOffset, words.length),
  encode: (values) => new Int32Array(values.buffer, values.byteOffset, values.length)
})

const sparse = z.object({
  columns: z.number().int().nonnegative(),
  starts: integers,
  indexes: integers,
  values: floats
})

export const svm = svm1.extend({
  kernel,
  machines: z.array(machine1.extend({ solver, equivalent: equivalent.optional() })).min(1),
  vectors: svm1.shape.vectors.extend({ sparse: sparse.optional() })
})

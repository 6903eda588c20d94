import { z } from 'zod'
import type { Model } from '#core/model/model'
import { fitSettingsSchema, fitWarningSchema, scalings } from '#core/model/settings'

const count = z.number().int().nonnegative()
const positive = z.number().positive()

/** JSON has no infinity, which an unfinished hard margin's objective can be. */
const unbounded = z.codec(z.number().nullable(), z.custom<number>(), {
  decode: (value) => value ?? Infinity,
  encode: (value) => (Number.isFinite(value) ? value : null)
})

interface ArrayType<Values> {
  new (buffer: ArrayBuffer): Values
  BYTES_PER_ELEMENT: number
}

/** Long arrays are base64 of their little-endian bytes: exact, and a third of the size of digits. */
function packed<Values extends ArrayBufferView>(
  Type: ArrayType<Values>
): z.ZodCodec<z.ZodString, z.ZodCustom<Values, Values>> {
  return z.codec(z.string(), z.custom<Values>(), {
    decode: (text) => {
      const bytes = Buffer.from(text, 'base64')
      return new Type(
        new Uint8Array(bytes.subarray(0, bytes.length - (bytes.length % Type.BYTES_PER_ELEMENT))).buffer
      )
    },
    encode: (values) => Buffer.from(values.buffer, values.byteOffset, values.byteLength).toString('base64')
  })
}

const doubles = packed<Float64Array>(Float64Array)
const integers = packed<Int32Array>(Int32Array)

const feature = z.discriminatedUnion('type', [
  z.object({
    type: z.enum(['number', 'date']),
    name: z.string(),
    start: count,
    gaps: z.array(z.string()).optional(),
    median: z.number(),
    shift: z.number(),
    scale: positive,
    deciles: z.array(z.number()).length(11),
    deviation: z.number(),
    gapShare: z.number(),
    decimalMark: z.enum(['.', ',']).optional(),
    dateOrder: z.enum(['dmy', 'mdy', 'ymd']).optional(),
    hasTime: z.boolean().optional()
  }),
  z.object({
    type: z.literal('category'),
    name: z.string(),
    start: count,
    gaps: z.array(z.string()).optional(),
    levels: z.array(z.string().nullable()),
    pooled: z.array(z.string()),
    shares: z.array(z.number())
  })
])

const outcome = z.discriminatedUnion('task', [
  z.object({
    task: z.literal('classify'),
    name: z.string(),
    classes: z.array(z.string()).min(2),
    counts: z.array(count),
    weights: z.array(positive)
  }),
  z.object({ task: z.literal('regress'), name: z.string(), shift: z.number(), scale: positive })
])

const kernel = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('linear') }),
  z.object({
    kind: z.literal('polynomial'),
    gamma: positive,
    coef0: z.number(),
    degree: fitSettingsSchema.shape.degree
  }),
  z.object({ kind: z.literal('rbf'), gamma: positive }),
  z.object({ kind: z.literal('sigmoid'), gamma: positive, coef0: z.number() })
])

const certificate = z.object({
  verdict: z.enum(['optimal', 'converged', 'unfinished']),
  primalObjective: unbounded,
  dualObjective: unbounded,
  gap: unbounded,
  residuals: z.object({ stationarity: unbounded, feasibility: unbounded, slackness: unbounded }),
  rowsByCase: z.object({ clear: count, on: count, inside: count, wrong: count }),
  weightNorm: unbounded
})

const machine = z.object({
  pair: z.tuple([count, count]).nullable(),
  bias: z.number(),
  weights: z
    .codec(z.array(z.number()), z.custom<Float64Array>(), {
      decode: (list) => Float64Array.from(list),
      encode: (values) => [...values]
    })
    .nullable(),
  solver: z.enum(['dual', 'primal']),
  steps: count,
  exit: z.enum(['converged', 'stopped', 'time-limit', 'stalled']),
  certificate,
  vectors: integers,
  coefficients: doubles,
  cases: packed<Uint8Array>(Uint8Array)
})

/** Reads a model from its JSON, and writes it back. docs/model-file.md describes each field. */
export const modelSchema = z.object({
  settings: fitSettingsSchema,
  outcome,
  threshold: z.number(),
  calibration: z.array(z.object({ slope: z.number().nonnegative(), intercept: z.number() })).nullable(),
  fitSeconds: z.number(),
  warnings: z.array(fitWarningSchema),
  preparation: z.object({ scaling: z.enum(scalings), columns: count, features: z.array(feature).min(1) }),
  data: z.object({
    name: z.string(),
    fingerprint: z.string(),
    rowCount: count,
    trainingRows: integers,
    holdoutRows: integers
  }),
  svm: z.object({
    kernel,
    solverReason: z.string(),
    machines: z.array(machine).min(1),
    vectorRows: integers,
    vectors: z.object({
      rows: count,
      columns: count,
      oneHotBlocks: z.array(z.object({ start: count, width: count })),
      values: doubles
    })
  })
}) satisfies z.ZodType<Model>

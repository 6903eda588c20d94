// Version 1 of the model file. It is released, so this file never changes and imports none of Margin.
import { z } from 'zod'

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

const task = z.enum(['classify', 'regress'])
const kernelKind = z.enum(['linear', 'polynomial', 'rbf', 'sigmoid'])
const degree = z.number().int().min(1).max(20)
const scaling = z.enum(['standard', 'minmax', 'none'])
const metric = z.enum([
  'accuracy',
  'balancedAccuracy',
  'f1',
  'mcc',
  'rocAuc',
  'averagePrecision',
  'logLoss',
  'rmse',
  'mae',
  'r2'
])

const candidate = z.object({
  kernel: kernelKind,
  cost: positive,
  gamma: positive.nullable(),
  degree,
  epsilon: z.number().min(0)
})

export const settings = z.object({
  target: z.string(),
  features: z.array(z.string()),
  select: z
    .object({ method: z.enum(['top', 'eliminate']), count: count.min(1), charted: z.boolean().optional() })
    .nullable(),
  task: task.nullable(),
  positive: z.string().nullable(),
  kernel: kernelKind,
  cost: z.union([z.literal('hard'), positive]),
  gamma: positive.nullable(),
  degree,
  coef0: z.number().nullable(),
  epsilon: z.number().min(0),
  classWeights: z.union([
    z.enum(['equal', 'balanced']),
    z.array(z.object({ name: z.string(), weight: positive }))
  ]),
  probability: z.boolean(),
  threshold: z.number().nullable(),
  scale: scaling,
  solver: z.enum(['auto', 'dual', 'primal']),
  tolerance: positive.max(1),
  timeLimitSeconds: positive.nullable(),
  sampleRows: count.min(2).max(1e9).nullable(),
  holdout: z.number().min(0).max(0.9),
  folds: count.max(100).refine((folds) => folds !== 1),
  refit: z.boolean(),
  seed: count.max(2 ** 32 - 1),
  split: z.discriminatedUnion('by', [
    z.object({ by: z.literal('random') }),
    z.object({ by: z.enum(['group', 'time']), column: z.string() })
  ]),
  tuned: z
    .object({
      metric,
      searchScore: z.number(),
      candidates: count.min(1),
      chosen: candidate,
      nested: z.array(candidate).nullable(),
      rows: z.object({
        target: z.string(),
        task: task.nullable(),
        holdout: z.number(),
        seed: z.number(),
        split: z.string(),
        folds: z.number(),
        sampleRows: z.number().nullable(),
        data: z.string().nullable()
      })
    })
    .nullable()
})

export const warning = z.object({
  code: z.string(),
  message: z.string(),
  remedies: z.array(z.object({ label: z.string(), change: settings.partial() })).optional()
})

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
    degree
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

export const model = z.object({
  settings,
  outcome,
  threshold: z.number(),
  calibration: z.array(z.object({ slope: z.number().nonnegative(), intercept: z.number() })).nullable(),
  fitSeconds: z.number(),
  warnings: z.array(warning),
  preparation: z.object({ scaling, columns: count, features: z.array(feature).min(1) }),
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
})

const interval = z.tuple([z.number(), z.number()])
const metricFields = Object.fromEntries(
  metric.options.map((name) => [name, z.number().optional()])
) as Record<z.infer<typeof metric>, z.ZodOptional<z.ZodNumber>>

export const evaluation = z.object({
  task,
  rows: count,
  ...metricFields,
  estimate: z.enum(['unseen', 'nested', 'optimistic']),
  beforeRefit: z.boolean(),
  intervals: z.partialRecord(metric, interval),
  baseline: z.partialRecord(metric, z.number()),
  baselinePrediction: z.union([z.string(), z.number()]),
  beatsBaseline: z.boolean(),
  classes: z.array(
    z.object({
      name: z.string(),
      rows: count,
      predicted: count,
      correct: count,
      precision: z.number(),
      recall: z.number(),
      f1: z.number(),
      recallInterval: interval
    })
  ),
  confusion: z.array(z.array(count)),
  folds: z
    .array(
      z.object({ fold: count, rows: count, trainingRows: count, converged: z.boolean(), ...metricFields })
    )
    .optional(),
  notes: z.array(warning)
})

const markers = z.array(z.string().regex(/^[^=]{0,200}$/)).max(100)
const cellChoices = {
  decimalMark: z.enum(['.', ',']).optional(),
  dateOrder: z.enum(['dmy', 'mdy', 'ymd']).optional(),
  gaps: markers.optional(),
  notGaps: markers.optional(),
  mergeLevels: z.boolean().optional()
}
const choice = z.boolean().optional()

const readOptions = z.strictObject({
  ...cellChoices,
  sheet: z.string().optional(),
  encoding: z.string().max(40).optional(),
  separator: z
    .string()
    .regex(/^(?:[^"\r\n\ufeff]?| {2})$/)
    .optional(),
  quote: z.enum(['"', "'", 'none']).optional(),
  multiline: choice,
  skipLines: count.optional(),
  header: choice,
  keepTotals: choice,
  keepNotes: choice,
  keepEmptyRows: choice,
  keepEmptyColumns: choice,
  keepLongRows: choice,
  columns: z
    .array(
      z.strictObject({
        ...cellChoices,
        name: z.string(),
        type: z.enum(['number', 'category', 'date', 'text']).optional()
      })
    )
    .optional()
})

export const document = z.object({
  name: z.string(),
  notes: z.string(),
  source: z.object({ fileName: z.string(), options: readOptions, subset: z.boolean() }).optional(),
  scores: z.object({ holdout: evaluation.nullable(), crossValidation: evaluation.nullable() }).optional(),
  model
})

/** A model in brief, as a library keeps it beside the model's file. */
export const summary = z.object({
  ...model.pick({ settings: true, outcome: true, threshold: true, fitSeconds: true, warnings: true }).shape,
  kernel,
  features: z.array(z.object({ name: z.string(), type: z.enum(['number', 'date', 'category']) })),
  hasProbabilities: z.boolean(),
  status: z.object({
    verdict: certificate.shape.verdict,
    gap: z.number().nullable(),
    exit: machine.shape.exit,
    steps: count,
    solvers: z.array(machine.shape.solver),
    machines: count
  }),
  supportVectors: count,
  vectorsByCase: z.object({ on: count, inside: count, wrong: count }),
  dataName: z.string(),
  fingerprint: z.string(),
  trainingRows: count,
  holdoutRows: count,
  warmStarted: z.boolean()
})

// The transforms and formulas of version 2 of the model file: both as settings and in their fitted form.
import { z } from 'zod'
import * as version1 from './version-1'

const positive = z.number().positive()
const scaled = { shift: z.number(), scale: positive }
const knots = z.array(z.number()).min(2)
const levels = z.array(z.string()).min(2)
const column = z.string()

export const transform = z.discriminatedUnion('kind', [
  z.object({
    column,
    kind: z.enum([
      'value',
      'log',
      'clip',
      'rank',
      'gaps',
      'trend',
      'weekday',
      'month',
      'hour',
      'levels',
      'means',
      'words',
      'pairs',
      'letters'
    ])
  }),
  z.object({ column, kind: z.literal('ramps'), knots: z.number().int().min(2).max(100) }),
  z.object({ column, kind: z.literal('merge'), groups: z.array(levels).min(1) }),
  z.object({ column, kind: z.literal('order'), levels })
])

const valueTransform = z.discriminatedUnion('kind', [
  z.object({ kind: z.enum(['value', 'gaps', 'weekday', 'month', 'hour']) }),
  z.object({ kind: z.literal('log'), floor: positive, ...scaled }),
  z.object({ kind: z.literal('signedLog'), unit: positive, ...scaled }),
  z.object({ kind: z.literal('clip'), mean: z.number(), deviation: positive, ...scaled }),
  z.object({ kind: z.literal('rank'), knots, ranks: knots, ...scaled }),
  z.object({ kind: z.literal('ramps'), knots })
])

const targetMeans = z.object({
  name: z.string(),
  prior: z.number(),
  smoothing: positive,
  means: z.array(z.number()),
  ...scaled
})

const levelTransform = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('levels') }),
  z.object({ kind: z.literal('merge'), groups: z.array(levels).min(1) }),
  z.object({ kind: z.literal('order'), levels, median: z.number(), ...scaled }),
  z.object({ kind: z.literal('means'), responses: z.array(targetMeans).min(1) })
])

const preparation1 = version1.model.shape.preparation
const [value, category] = preparation1.shape.features.element.options

const text = category.pick({ name: true, start: true, gaps: true }).extend({
  type: z.literal('text'),
  trainingRows: z.number().int().positive(),
  vocabularies: z
    .array(
      z.object({
        kind: z.enum(['words', 'pairs', 'letters']),
        terms: z.array(z.string()),
        rows: version1.model.shape.data.shape.trainingRows
      })
    )
    .min(1)
})

const scales = z.array(positive).optional()

const feature = z.discriminatedUnion('type', [
  value.extend({ scales, transforms: z.array(valueTransform).min(1).optional() }),
  category.extend({ scales, transforms: z.array(levelTransform).min(1).optional() }),
  text.extend({ scales })
])

const input = z.discriminatedUnion('type', [
  value.omit({ start: true, shift: true, scale: true, deviation: true }),
  category.omit({ start: true })
])

export const formulas = z
  .array(z.object({ name: z.string(), text: z.string() }))
  .max(200)
  .optional()

export const preparation = preparation1.extend({
  features: z.array(feature).min(1),
  formulas,
  inputs: z.array(input).optional()
})
